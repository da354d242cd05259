why: a name or an index picks an element of a JSON list, and the others stay as they are written
name: a.conflist
text: |
  {
    "plugins": [
      {
        "type": "bridge",
        "mtu": 1500
      },
      {"type": "portmap",  "snat": true},
      {"type": "tuning"}
    ]
  }
merge: {"plugins[type=bridge]": {mtu: 9000}, "plugins[2]": null}
want: |
  {
    "plugins": [
      {
        "type": "bridge",
        "mtu": 9000
      },
      {"type": "portmap",  "snat": true}
    ]
  }
---
why: elements of a YAML list keep their comments, and indexes count in the list as the file has it
name: prometheus.yml
text: |
  scrape_configs:
    # nodes
    - job_name: old
      scheme: http
    - scheme: http # first
      job_name: node
      static_configs:
      - targets: [a, b] # both
    # pods
    - job_name: pods
    - plain # word
  after: 1
merge:
  scrape_configs[0]: null
  scrape_configs[job_name=node]: {scheme: null, "static_configs[0]": {"targets[1]": c}, timeout: 5s}
  scrape_configs[3]: other
  scrape_configs: {$append: [{job_name: new}]}
want: |
  scrape_configs:
    # nodes
    - job_name: node
      static_configs:
      - targets: [a, c] # both
      timeout: 5s
    # pods
    - job_name: pods
    - other # word
    - job_name: new
  after: 1
---
{why: a YAML file that is a list, name: a.yaml, text: "# top\n- name: a\n  b: 1\n- name: c\n", merge: {"[name=a]": {b: 2}, $append: [d]}, want: "# top\n- name: a\n  b: 2\n- name: c\n- d\n"}
---
{why: a JSON file that is a list, name: disks, text: '[{"id":1,"a":1},{"id":2}]', merge: {"[id=1]": {a: 2}, "[1]": null}, want: '[{"id":1,"a":2}]'}
---
{why: the last element of a file goes, name: a.yaml, text: "# top\n- a\n", merge: {"[0]": null}, want: "# top\n[]\n"}
---
{why: picks may stand in a map under the list, name: a.json, text: '{"a":[1,2]}', merge: {a: {"[1]": 3}}, want: '{"a":[1,3]}'}
---
{why: lists in a list, name: a.yaml, text: "a:\n- - 1\n  - 2\n  - 3\n", merge: {"a[0][0]": null, "a[0][2]": 4}, want: "a:\n- - 2\n  - 4\n"}
---
{why: an element is replaced whole, name: a.yaml, text: "a:\n- b: 1\n  c: 2\n", merge: {"a[0]": {$patch: replace, d: 3}}, want: "a:\n-\n  d: 3\n"}
---
{why: a key that the file spells so wins, name: a.yaml, text: "a: [1]\na[0]: 2\n", merge: {"a[0]": 3}, want: "a: [1]\na[0]: 3\n"}
---
{why: an alias in a list gets a value of its own, name: a.yaml, text: "x: &x {b: 1}\na:\n- *x\n- 2\n", merge: {"a[0]": {c: 2}}, want: "x: &x {b: 1}\na:\n- b: 1\n  c: 2\n- 2\n"}
---
{why: an element that an anchor shares, name: a.yaml, text: "a:\n- &x {b: 1}\nc: *x\n", merge: {"a[0]": {b: hunter2}}, refused: anchor}
---
{why: one of several TOML tables, name: a.toml, text: "[[a]]\nn = 'x'\n[[a]]\nn = 'y' # c\n[a.b]\nc = 1\n", merge: {"a[n=y]": {b: {c: 2}, d: 1}, "a[0]": null}, want: "[[a]]\nn = 'y' # c\nd = 1\n[a.b]\nc = 2\n"}
---
{why: the last TOML table of a name goes, name: a.toml, text: "[[a]]\nn = 1\n[b]\n", merge: {"a[0]": null}, want: "[b]\n"}
---
{why: elements of a TOML array, name: a.toml, text: "a = [\n  {n = 1}, # one\n  {n = 2}, # two\n  3\n]\n", merge: {"a[n=1]": {m: 2}, "a[1]": null}, want: "a = [\n  {n = 1, m = 2}, # one\n  3\n]\n"}
---
{why: a map over a JSON list, name: a.json, text: '{"a":["hunter2"]}', merge: {a: {0: b}}, refused: a map would erase}
---
{why: a map over a YAML list, name: a.yaml, text: "a:\n- hunter2\n", merge: {a: {b: 1}}, refused: a map would erase}
---
{why: a map over a TOML array, name: a.toml, text: "a = [{b = 'hunter2'}]\n", merge: {a: {b: 1}}, refused: a map would erase}
---
{why: an empty map over a list, name: a.yaml, text: "a: [hunter2]\n", merge: {a: {}}, refused: a map would erase}
---
{why: a map that is meant to replace a list, name: a.yaml, text: "a: [1]\n", merge: {a: {$patch: replace, b: 1}}, want: "a: {b: 1}\n"}
---
{why: no element of that name, name: a.yaml, text: "a: [{name: hunter2}]\n", merge: {"a[name=b]": null}, refused: no element of the list has this name}
---
{why: no element with that field, name: a.yaml, text: "a: [{id: hunter2}]\n", merge: {"a[name=b]": 1}, refused: has a field "name"}
---
{why: several elements of that name, name: a.yaml, text: "a: [{name: b}, {name: b}]\n", merge: {"a[name=b]": 1}, refused: 2 elements}
---
{why: an index past the end, name: a.yaml, text: "a: [hunter2]\n", merge: {"a[1]": 1}, refused: has no element 1}
---
{why: no such list, name: a.yaml, text: "a: [hunter2]\n", merge: {"b[0]": 1}, refused: has no "b" here}
---
{why: a pick of a map, name: a.yaml, text: "a: {b: hunter2}\n", merge: {"a[0]": 1}, refused: has a map there}
---
{why: a path after a pick, name: a.yaml, text: "a: [{b: hunter2}]\n", merge: {"a[0].b": 1}, refused: "a[field=value]"}
---
{why: a name with no field, name: a.yaml, text: "a: [{name: b}]\n", merge: {"a[b]": {c: hunter2}}, refused: "a[field=value]"}
---
{why: one element twice, name: a.yaml, text: "a: [{name: b}]\n", merge: {"a[0]": {c: 1}, "a[name=b]": {c: hunter2}}, refused: picks this element too}
---
{why: a pick beside a new list, name: a.yaml, text: "a: [1]\n", merge: {"a[0]": 2, a: [hunter2]}, refused: another key replaces}
---
{why: a pick in an INI file, name: a.ini, text: "[s]\na = 1\na = hunter2\n", merge: {s: {"a[1]": 2}}, refused: no elements to pick}
