why: Faults that need no input are reported together.
nodeOverrides:
  a/b/c: {}
  agent:
    labels:
    - {label: {key: pool, values: ["a, b"]}}
    - {label: {key: "a b", values: []}}
    - {name: Big}
    - {name: big, label: {key: pool, values: [a, b]}}
    - {name: big, label: {key: pool, values: [b, a]}}
    hosts:
    - {name: a, conf: hunter2}
    - {name: a, patch: hunter2}
    - {name: a b, conf: {file: [hunter2]}}
    - {}
    - {name: Compute-node-rack01.row-seventeen.hall-two.region-one.example.org}
