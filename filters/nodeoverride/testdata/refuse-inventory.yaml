why: An inventory, env and args are checked before any input is read.
nodeOverrides:
  a: {inventory: {each: {skip: maybe, env: {A: "{{ nope }}"}}}}
  b: {inventory: {from: Secret/hosts/hosts.csv}}
  c: {inventory: {from: ConfigMap/hosts, each: {skip: true, env: {A: a}}}}
  d: {inventory: {from: /hosts.csv}}
  e:
    hosts:
    - {name: n1, env: [A], args: {iface: a, --a=b: c, --d: {e: f}}}
    - {name: n2, env: {A: {valueFrom: {}}}}
    - {name: n3, container: main}
