{why: other capitals, name: a.yaml, text: "logLevel: 1\n", merge: {loglevel: 2}, want: "logLevel: 1\nloglevel: 2\n", warns: [conf-lookalike-setting conf.loglevel]}
---
{why: another separator, name: a.toml, text: "[a]\nb_c = 1\n", merge: {a: {b-c: 2}}, want: "[a]\nb_c = 1\nb-c = 2\n", warns: [conf-lookalike-setting conf.a.b-c]}
---
{why: dots for nested maps, name: a.yaml, text: "a: {b: 1}\n", merge: {a.b: 2}, want: "a: {b: 1}\na.b: 2\n", warns: ['conf-lookalike-setting conf["a.b"]']}
---
{why: nested maps for dots, name: a.yaml, text: "a.b.c: 1\n", merge: {a: {b: {c: 2}}}, want: "a.b.c: 1\na:\n  b:\n    c: 2\n", warns: [conf-lookalike-setting conf.a]}
---
{why: other capitals in INI, name: a.ini, text: "[a]\nDebug = 1\n", merge: {a: {debug: 2}}, want: "[a]\nDebug = 1\ndebug = 2\n", warns: [conf-lookalike-setting conf.a.debug]}
---
{why: a new setting with dots, name: a.yaml, text: "a: {b: 1}\n", merge: {a.c: 2}, want: "a: {b: 1}\na.c: 2\n"}
---
{why: the old spelling is removed, name: a.yaml, text: "x: 0\nlogLevel: 1\n", merge: {loglevel: 2, logLevel: null}, want: "x: 0\nloglevel: 2\n"}
---
{why: both spellings are set in INI, name: a.ini, text: "[a]\nB = 1\n", merge: {a: {b: 2, B: 2}}, want: "[a]\nB = 2\nb = 2\n"}
---
{why: another section, name: a.ini, text: "[a]\nB = 1\n[c]\n", merge: {c: {b: 2}}, want: "[a]\nB = 1\n[c]\nb = 2\n"}
---
{why: numbered keys, name: a.yaml, text: "r1-11: a\n", merge: {r11-1: b}, want: "r1-11: a\nr11-1: b\n"}
---
{why: proxies are set in both spellings, name: a.yaml, text: "no_proxy: a\n", merge: {NO_PROXY: a}, want: "no_proxy: a\nNO_PROXY: a\n"}
---
{why: a picked name in quotes, name: a.yaml, text: "a: [{name: b}]\n", merge: {'a[name="b"]': null}, refused: with no quotes or spaces}
---
{why: a picked name in other capitals, name: a.yaml, text: "a: [{name: hunter2}]\n", merge: {"a[name=Hunter2]": null}, refused: one has it in other capitals}
---
{why: nested maps for a section with a dot, name: a.ini, text: "[a.b]\nc = 1\n", merge: {a: {b: {c: 2}}}, refused: write a.b as one key}
