{why: an edit, name: fluent-bit.conf, text: "[INPUT]\n    Limit 5MB\n", merge: {$edit: [{find: 5MB, with: 50MB}]}, want: "[INPUT]\n    Limit 50MB\n"}
---
{why: edits apply in turn, name: a, text: "a b", merge: {$edit: [{find: a, with: c}, {find: c b, with: ""}]}, want: ""}
---
{why: an edit takes the file's line ends, name: a.sh, text: "a\r\nb\r\n", merge: {$edit: [{find: "a\nb", with: "a\nx\nb"}]}, want: "a\r\nx\r\nb\r\n"}
---
{why: text that is not there, name: a, text: "a", merge: {$edit: [{find: hunter2, with: b}]}, refused: does not stand in}
---
{why: text that is there twice, name: a, text: "hunter2 hunter2", merge: {$edit: [{find: hunter2, with: b}]}, refused: stands 2 times}
---
{why: text that overlaps itself, name: a, text: "aaa", merge: {$edit: [{find: aa, with: b}]}, refused: stands 2 times}
---
{why: an edit with no new text, name: a, text: "a", merge: {$edit: [{find: a}]}, refused: "$edit[0].with"}
---
{why: an edit with nothing to find, name: a, text: "a", merge: {$edit: [{find: "", with: a}]}, refused: "$edit[0].find"}
---
{why: an edit with a misspelt key, name: a, text: "a", merge: {$edit: [{find: a, width: b}]}, refused: 'did you mean "with"'}
---
{why: an edit that is no list, name: a, text: "a", merge: {$edit: {find: a, with: b}}, refused: must be a list}
---
{why: an edit that breaks the syntax, name: a.json, text: '{"a":1}', merge: {$edit: [{find: "1", with: "1,"}]}, want: '{"a":1,}', warns: [conf-breaks-syntax conf]}
---
{why: appended lines, name: rules, text: "a\r\n", merge: {$append: "b\n"}, want: "a\r\nb\r\n"}
---
{why: appended text starts a line, name: rules.txt, text: "a", merge: {$append: "b"}, want: "a\nb"}
---
{why: a value of one line is extended, name: JAVA_OPTS, text: "-a", merge: {$append: " -b"}, want: "-a -b"}
---
{why: a map for a whole file, name: a.yaml, text: "- a\n", merge: {$append: {b: 1}}, refused: must be text}
---
{why: the parts apply in one order, name: a.yaml, text: "", merge: {$append: "c: 3\n", $edit: [{find: "b: 2", with: "b: 4"}], b: 2, $create: "a: 1\n"}, want: "a: 1\nb: 4\nc: 3\n"}
---
{why: a directive for a file inside it, name: a.yaml, text: "a: b\n", merge: {a: {$edit: []}}, refused: is for a whole file}
---
{why: $patch takes only replace, name: a.yaml, text: "a: {b: 1}\n", merge: {a: {$patch: delete}}, refused: can only be replace}
---
{why: $patch in a list, name: a.yaml, text: "a: [1]\n", merge: {a: [{$patch: replace}, 2]}, refused: has no effect}
---
{why: $append in a replaced map, name: a.yaml, text: "a: [1]\n", merge: {$patch: replace, a: {$append: [2]}}, refused: has no effect}
---
{why: $append beside a setting, name: a.yaml, text: "a: [1]\n", merge: {a: {$append: [2], b: 1}}, refused: no other key}
---
{why: a strategic merge directive, name: a.yaml, text: "a: [1]\n", merge: {$setElementOrder/a: [1]}, refused: strategic merge}
---
{why: a misspelt directive, name: a.yaml, text: "a: [1]\n", merge: {a: {$apend: [2]}}, refused: "did you mean $append?"}
---
{why: other keys may start with a dollar, name: a.json, text: "{}", merge: {$schema: a, $path: b, $id: c}, want: '{"$schema":"a","$path":"b","$id":"c"}'}
---
{why: a fraction as a whole value under kustomize, name: VERSION, text: "1.9", merge: 1.1, kustomize: true, want: "1.1", warns: [conf-number-respelled conf]}
---
{why: JSON is known by its content too, name: 10-net.conflist, text: '{"a":1}', merge: {$append: "x"}, want: "{\"a\":1}\nx", warns: [conf-breaks-syntax conf]}
---
{why: a number is not taken for JSON, name: SIZE, text: "1", merge: {$append: "Gi"}, want: "1Gi"}
