{why: a script by name, name: a.sh, text: "A=hunter2\n", merge: {A: 2}, refused: .sh}
---
{why: a script by its first line, name: run, text: "#!/bin/sh\nA=hunter2\n", merge: {A: 2}, refused: script}
---
{why: a script by its commands, name: run, text: "A=1\nexport B=hunter2\n", merge: {A: 2}, refused: line 2 is not INI}
---
{why: XML, name: a.conf, text: "<a b=\"hunter2\"/>\n", merge: {a: 2}, refused: XML}
---
{why: nginx, name: nginx.conf, text: "listen 0.0.0.0:80;\n", merge: {a: 2}, refused: not INI}
---
{why: a word, name: token, text: hunter2, merge: {a: 2}, refused: not INI}
---
{why: a URL, name: DB_CONNECTION, text: "mysql://u:hunter2@db/x", merge: {a: 2}, refused: not INI}
---
{why: base64, name: key, text: "hunter2==", merge: {a: 2}, refused: not INI}
---
{why: a password with a colon, name: auth, text: "admin:hunter2", merge: {a: 2}, refused: not INI}
---
{why: binary, name: a.conf, text: "a = \0", merge: {a: 2}, refused: not UTF-8}
---
{why: continued lines, name: a.properties, text: "a = hunter2\\\n  b = 1\n", merge: {b: 2}, refused: backslash}
---
{why: nothing to go by, name: extra, text: "", merge: {a: {b: 2}}, refused: does not tell its format}
