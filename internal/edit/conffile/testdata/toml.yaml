{why: a value keeps its comment, name: a.toml, text: "[a]\n  b = 1  # why\n", merge: {a: {b: x}}, want: "[a]\n  b = \"x\"  # why\n"}
---
{why: a new key follows the last, name: a.toml, text: "[a]\n  b = 1\n\n# c\n[c]\n", merge: {a: {d.e: [1, x]}, c: {f: true}}, want: "[a]\n  b = 1\n  \"d.e\" = [1, \"x\"]\n\n# c\n[c]\nf = true\n"}
---
{why: a top key goes before the first table and its comment, name: a.toml, text: "# top\n\n# a\n[a]\n", merge: {b: 1}, want: "# top\n\nb = 1\n# a\n[a]\n"}
---
{why: a new table, name: a.toml, text: "a=1", merge: {b: {c: {d: 1}}, e: 2, f: {}}, want: "a=1\ne=2\n[b.c]\nd=1\n[f]\n"}
---
{why: a table that only its children name, name: a.toml, text: "[a.b]\nc = 1\n[d]\n", merge: {a: {e: 1}}, want: "[a.b]\nc = 1\n[a]\ne = 1\n[d]\n"}
---
{why: dotted keys, name: a.toml, text: "[s]\na.b = 1\nz = 1\n", merge: {s: {a: {b: 2, c: {d: 1}}}}, want: "[s]\na.b = 2\na.c = {d = 1}\nz = 1\n"}
---
{why: an inline table, name: a.toml, text: "a = { b = 0x1,  c.d = 2 } # e\n", merge: {a: {c: {d: 3}, f: 4}}, want: "a = { b = 0x1,  c.d = 3, f = 4 } # e\n"}
---
{why: a key leaves an inline table, name: a.toml, text: "a = {b = 0x1, c = 2}\n", merge: {a: {c: null}}, want: "a = {b = 0x1}\n"}
---
{why: a table goes with those below it, name: a.toml, text: "[a]\nb = [\n 1,\n]\n# keep\n[c]\n[a.d]\ne = 1\n", merge: {a: null}, want: "# keep\n[c]\n"}
---
{why: a value becomes a table, name: a.toml, text: "[a]\n[b]\nc = 1\n", merge: {a: 1, b: {c: {d: 1}}}, want: "a = 1\n[b]\nc = {d = 1}\n"}
---
{why: a map merges into the one table of an array, name: telegraf.conf, text: "[[inputs.cpu]]\n  a = 1\n  b = 1\n[[inputs.mem]]\n", merge: {inputs: {cpu: {a: 2, tags: {c: d}}}}, want: "[[inputs.cpu]]\n  a = 2\n  b = 1\n[inputs.cpu.tags]\nc = \"d\"\n[[inputs.mem]]\n"}
---
{why: a map does not say which of several, name: a.toml, text: "[[a]]\n[[a]]\n", merge: {a: {b: hunter2}}, refused: does not say which}
---
{why: a list replaces an array of tables, name: a.toml, text: "[[a]]\nb = 1\n[c]\n[[a]]\nb = 2\n", merge: {a: [{d: 1}]}, want: "[[a]]\nd = 1\n[c]\n"}
---
{why: a table is appended, name: a.toml, text: "[[a]]\n[a.b]\n\n[c]\n", merge: {a: {$append: [{d: 1}]}}, want: "[[a]]\n[a.b]\n\n[[a]]\nd = 1\n\n[c]\n"}
---
{why: elements are appended, name: a.toml, text: "a = [1]\nb = [\n  1 # c\n]\nd = [\n  1,\n]\n", merge: {a: {$append: [2]}, b: {$append: [2, 3]}, d: {$append: [2]}}, want: "a = [1, 2]\nb = [\n  1, # c\n  2,\n  3\n]\nd = [\n  1,\n  2,\n]\n"}
---
{why: a replaced table, name: a.toml, text: "[a]\nb = 1 # stays\nc = 2\n", merge: {a: {$patch: replace, b: 1, d: 3}}, want: "[a]\nb = 1 # stays\nd = 3\n"}
---
{why: TOML has no null, name: a.toml, text: "[a]\n", merge: {a: {$patch: replace, b: null}}, refused: TOML has no null}
---
{why: a null that removes nothing, name: a.toml, text: "[a]\n", merge: {a: {b: null}}, want: "[a]\n", warns: [conf-null-removes-nothing conf.a.b]}
---
{why: spellings, name: a.toml, text: "", merge: {a: 1.10, b: .5, c: 0644, d: 0x1F, e: -.inf, f: 3., g: "1", h: 2024-01-02}, want: "a = 1.10\nb = 0.5\nc = 420\nd = 0x1F\ne = -inf\nf = 3.0\ng = \"1\"\nh = 2024-01-02\n"}
---
{why: text stays text, name: a.toml, text: "a = 'x'\nb = 'x'\n", merge: {a: 'c:\d', b: "'\n[e]\u0001"}, want: "a = 'c:\\d'\nb = \"'\\n[e]\\u0001\"\n"}
---
{why: CRLF and a byte order mark stay, name: a.toml, text: "\ufeff[a]\r\nb = \"\"\"\r\nx\"\"\"\r\n", merge: {a: {c: 1}}, want: "\ufeff[a]\r\nb = \"\"\"\r\nx\"\"\"\r\nc = 1\r\n"}
---
{why: a float stays one under kustomize, name: a.toml, text: "a = 0.5\nb = 0.5\n", merge: {a: 3, b: 0.25}, kustomize: true, want: "a = 3.0\nb = 0.25\n"}
---
{why: TOML by its arrays, name: a.conf, text: "[agent]\nurls = [\"a\"]\n", merge: {agent: {urls: [b]}}, want: "[agent]\nurls = [\"b\"]\n"}
---
{why: TOML by the depth of the change, name: crio.conf, text: "[crio.runtime]\na = \"b\"\n", merge: {crio: {runtime: {a: c}}}, want: "[crio.runtime]\na = \"c\"\n"}
---
{why: a syntax error, name: a.toml, text: "a = 1\nb = hunter2\n", merge: {a: 2}, refused: line 2 is not valid TOML}
---
{why: a key given twice, name: a.toml, text: "hunter2 = 1\nhunter2 = 1\n", merge: {a: 2}, refused: not valid TOML}
---
{why: a number past 64 bits, name: a.toml, text: "", merge: {a: 18446744073709551615}, refused: cannot be written}
---
{why: TOML by the name of its reader, name: telegraf.conf, text: "[agent]\na = \"b\"\n", merge: {agent: {urls: [b], c d: 1}}, want: "[agent]\na = \"b\"\nurls = [\"b\"]\n\"c d\" = 1\n"}
---
{why: and with no string to go by, name: telegraf.conf, text: "[agent]\n", merge: {agent: {a: b}}, want: "[agent]\na = \"b\"\n"}
---
{why: a file that may be TOML stops being so, name: a.conf, text: "[agent]\na = \"b\"\n", merge: {agent: {c d: 1}}, want: "[agent]\na = \"b\"\nc d = 1\n", warns: [conf-breaks-syntax conf]}
---
{why: TOML by a dotted header, name: a.conf, text: "[a.b]\nc = \"d\"\n[e]\n", merge: {a: {b: null}}, want: "[e]\n[a]\n"}
---
{why: a null adds no table to what may be INI, name: telegraf.conf, text: "[a]\nb = \"c\"\n", merge: {d: {e: null}}, want: "[a]\nb = \"c\"\n", warns: [conf-null-removes-nothing conf.d.e]}
---
{why: a first line like a script's is a comment, name: a.toml, text: "#!/usr/bin/env tool\na = 1\n", merge: {a: 2}, want: "#!/usr/bin/env tool\na = 2\n"}
---
{why: and so is one that names no program, name: a.conf, text: "#! generated\n[[a]]\n", merge: {a: {b: 2}}, want: "#! generated\n[[a]]\nb = 2\n"}
