a variable keeps its place, and a new one goes last:
  in: {env: [{name: A, valueFrom: {fieldRef: {fieldPath: spec.nodeName}}}, {name: B, value: b}, {name: C, value: c}]}
  env: {D: true, A: 1.10, B: null}
  want: {env: [{name: A, value: "1.10"}, {name: C, value: c}, {name: D, value: "true"}]}
a variable that is given twice is set in both places:
  in: {env: [{name: A, value: a}, {name: A, value: b}]}
  env: {A: c}
  want: {env: [{name: A, value: c}, {name: A, value: c}]}
a null finds no variable: {in: {}, env: {A: null}, error: null removes nothing}
a flag keeps its place and its form:
  in: {command: [agent, --a=1, --ab=1], args: [--b, "1", --c, -1, --d, --e]}
  args: {--a: 2, --b: 2, --c: -2, --d: false, --e: true}
  want: {command: [agent, --a=2, --ab=1], args: [--b, "2", --c, "-2", --d=false, --e]}
a value may be the first of the args:
  in: {command: [agent, --a], args: ["1", --b]}
  args: {--a: 2}
  want: {command: [agent, --a, "2"], args: [--b]}
a new flag goes last:
  in: {command: [agent]}
  args: {--a: x, --b: true, --c: "true", -p: 80, --d: ""}
  want: {command: [agent], args: [--a=x, --b, --c=true, -p, "80", --d=]}
a new flag goes before the end of the flags:
  in: {args: [--a, --, file]}
  args: {--b: 1}
  want: {args: [--a, --b=1, --, file]}
a new flag is not for an init:
  in: {command: [/sbin/tini, -g, --, agent]}
  args: {--b: 1}
  want: {command: [/sbin/tini, -g, --, agent], args: [--b=1]}
a switch leaves the word after it:
  in: {args: [--verbose, serve]}
  args: {--verbose: false}
  want: {args: [--verbose=false, serve]}
a value never becomes a flag:
  in: {args: [--a, x]}
  args: {--a: --b}
  want: {args: [--a=--b]}
null removes every use, with its value:
  in: {args: [--a=1, --keep, --a, eth0, --b, --keep]}
  args: {--a: null, --b: null}
  want: {args: [--keep, --keep]}
a word that may be no value is told of:
  in: {args: [--a=1, --verbose, serve]}
  args: {--verbose: null}
  want: {args: [--a=1]}
  error: may be an argument of its own
a list replaces every use:
  in: {args: [--peer=a, --keep, --peer=b]}
  args: {--peer: [c, d, e]}
  want: {args: [--peer=c, --peer=d, --peer=e, --keep]}
one value cannot say which use it means: {in: {args: [--a=1, --a=2]}, args: {--a: 3}, error: 2 times}
a script would not get the flag: {in: {command: [/bin/sh, -ec], args: [agent --a=1]}, args: {--a: 2}, error: shell's script}
a script may pass its arguments on:
  in: {command: [sh, -c, 'agent "$@"', sh]}
  args: {--a: 1}
  want: {command: [sh, -c, 'agent "$@"', sh], args: [--a=1]}
no argument at all would mean the image's: {in: {args: [--a]}, args: {--a: null}, error: image's own arguments}
