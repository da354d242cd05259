why: numbers keep their spelling, and a new key touches no other line
name: a.json
text: |
  {
    "id": 9007199254740993,
    "url": "a\/b}",
    "cache": {
  	"mb":512,
  	"old": [1,
  	  2],
  	"dir": "/cache"
    },
    "last": 1e3
  }
merge: {cache: {mb: 2097152, old: null, ratio: 1.10}, last: null}
want: |
  {
    "id": 9007199254740993,
    "url": "a\/b}",
    "cache": {
  	"ratio": 1.10,
  	"mb":2097152,
  	"dir": "/cache"
    }
  }
---
why: YAML's spellings become JSON's
name: dpdk.conf
text: '{"enabled":false,"a":1,"b":2}'
merge: {enabled: yes, a: null, b: null, hex: 0x10, text: "<a>\"\n", list: [{z: ~, a: 1}], date: 2024-01-01}
want: '{"enabled":true,"hex":16,"text":"<a>\"\n","list":[{"z":null,"a":1}],"date":"2024-01-01"}'
---
{why: no extension, name: bridges, text: "{}", merge: {br-ex: eth1}, want: '{"br-ex":"eth1"}'}
---
{why: an empty file, name: a.json, text: "", merge: {a: 1}, want: "{\"a\":1}\n"}
---
{why: JSON named as YAML, name: a.yaml, text: '{"a": 1}', merge: {a: b}, want: '{"a": "b"}'}
---
{why: CRLF and a byte order mark, name: a.json, text: "\ufeff{\r\n \"a\": 1\r\n}", merge: {b: 2}, want: "\ufeff{\r\n \"b\": 2,\r\n \"a\": 1\r\n}"}
---
{why: an infinity, name: a.json, text: "{}", merge: {a: .inf}, refused: infinity}
---
{why: broken, name: a.json, text: "{\n\"a\": hunter2}", merge: {a: 1}, refused: line 2 is not valid JSON}
---
{why: a list, name: a.conf, text: '["hunter2"]', merge: {a: 1}, refused: a map would erase}
---
{why: a key twice, name: a.json, text: '{"a": 1, "a": "hunter2"}', merge: {a: 1}, refused: given twice}
---
{why: compact JSON stays compact, name: a, text: '{"a":"b: c"}', merge: {d: {e: [1, 2]}}, want: '{"a":"b: c","d":{"e":[1,2]}}'}
---
{why: the file's own spacing is kept, name: a, text: '{"a" : 1,"b" : 2}', merge: {c: [1, 2]}, want: '{"a" : 1,"b" : 2,"c" : [1,2]}'}
---
{why: a file of null takes what JSON and YAML both read, name: a, text: "null\n", merge: {a: 1}, want: "{\"a\":1}\n"}
---
{why: a replaced map has its nulls written, name: a, text: '{"a":{"b":1},"c":1}', merge: {a: {$patch: replace, d: null}}, want: '{"a":{"d":null},"c":1}'}
---
{why: elements are appended, name: a.json, text: "{\n  \"a\": [\n    1\n  ],\n  \"b\": [1]\n}\n", merge: {a: {$append: [2]}, b: {$append: [{c: 1}]}}, want: "{\n  \"a\": [\n    1,\n    2\n  ],\n  \"b\": [1, {\"c\": 1}]\n}\n"}
