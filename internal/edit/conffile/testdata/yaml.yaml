why: only the changed lines change, whatever the indentation
name: a.yaml
text: |
  ---
  # head
  version:   "1.10"    # pinned
  mode: 0644

  sharing:
      replicas:  1   # one
      devices: [gpu0,   gpu1]
      list:
      - a
      - b
      # about the next

  legacy:
    deep: true
  # tail
merge: {sharing: {replicas: 4, devices: [gpu2], list: [c], ratio: 1.10}, legacy: null, new: {a: {b: "yes", c: null}}}
warns: [conf-null-removes-nothing conf.new.a.c]
want: |
  ---
  # head
  version:   "1.10"    # pinned
  mode: 0644

  sharing:
      replicas:  4   # one
      devices: [gpu2]
      list:
      - c
      ratio: 1.10
      # about the next

  new:
    a:
      b: "yes"
  # tail
---
why: values change their shape
name: a.yml
text: |
  none:
  scalar: "a # b" # note
  map:
    a: 1
  emptied:
    a: 1
  empty: {}
  ratio: 1.1
merge: {none: 1, scalar: {a: 1}, map: text, emptied: {a: null}, empty: {a: [1]}, ratio: 1.10}
want: |
  none: 1
  scalar: # note
    a: 1
  map: text
  emptied: {}
  empty:
    a:
    - 1
  ratio: 1.10
---
why: block scalars end where they end, and new text cannot add a key
name: a.yaml
text: |
  a:
    script: |
      run

      # inside
    # outside
  b: |+
    kept

  c: plain
    and more
merge: {a: {next: "x\nevil: 1"}, b: null, c: "k: v", "d\ne": 1}
want: |
  a:
    script: |
      run

      # inside
    next: "x\nevil: 1"
    # outside
  c: "k: v"
  ? "d\ne"
  : 1
---
why: flow maps are edited in place
name: a.yaml
text: |
  one: {a: 1,  b: it's, c: {d: 'x}'}, e: 5}
  many: {
    a: 1, # first
    b: 2,
    c: 3
  }
  after: [
    1
  ]
merge: {one: {a: null, c: {d: "p, q"}, e: null, f: 6}, many: {b: null, z: 0}, last: 1}
want: |
  one: {b: it's, c: {d: "p, q"}, f: 6}
  many: {
    z: 0,
    a: 1, # first
    c: 3
  }
  after: [
    1
  ]
  last: 1
---
why: an alias or an inherited key gets a value of its own
name: a.yaml
text: |
  base: &base
    a: 1
  copy: *base
  child:
    <<: *base
    b: 2
  only:
    <<: *base
merge: {copy: {b: 2}, child: {a: 3}, only: {c: 4}}
want: |
  base: &base
    a: 1
  copy:
    a: 1
    b: 2
  child:
    <<: *base
    b: 2
    a: 3
  only:
    <<: *base
    c: 4
---
{why: CRLF and a byte order mark, name: a.yaml, text: "\ufeffé: ü\r\nb:\r\n  c: 1", merge: {é: 2, b: {d: 2}}, want: "\ufeffé: 2\r\nb:\r\n  c: 1\r\n  d: 2\r\n"}
---
{why: a block with no final line end, name: a.yaml, text: "a: |\n  x", merge: {b: 1}, want: "b: 1\na: |\n  x"}
---
{why: by content, name: agent.conf, text: "# c\nurl: http://a?b=c\n", merge: {b: {c: 1}}, want: "# c\nurl: http://a?b=c\nb:\n  c: 1\n"}
---
{why: an empty map, name: policy.yaml, text: "{}", merge: {"compute:get": "@"}, want: "\"compute:get\": \"@\"\n"}
---
{why: only comments, name: a.yaml, text: "# none", merge: {a: 1}, want: "# none\na: 1\n"}
---
{why: Helm's nothing, name: a.yaml, text: "null\n", merge: {a: 1}, want: "a: 1\n"}
---
{why: the last key goes, name: a.yaml, text: "a: 1\n", merge: {a: null}, want: "{}\n"}
---
{why: a shared value, name: a.yaml, text: "a: &x {b: 1}\nc: *x\n", merge: {a: {b: hunter2}}, refused: anchor}
---
{why: several documents, name: a.yaml, text: "a: hunter2\n---\nb: 2\n", merge: {a: 2}, refused: several YAML documents}
---
{why: a list, name: a.yaml, text: "- hunter2\n", merge: {a: 2}, refused: a map would erase}
---
{why: broken, name: a.yaml, text: "a: 1\nb: *hunter2\n", merge: {a: 2}, refused: line 2}
---
{why: a file of null under a vague name, name: worker.conf, text: "# Helm\nnull", merge: {a: {b: 1}}, want: "# Helm\na:\n  b: 1\n"}
---
{why: appending keeps the list's comments, name: a.yaml, text: "a:\n- 1 # one\n# two\n- b: 2\nc: [1] # c\nd:\n", merge: {a: {$append: [{e: 1}]}, c: {$append: [2]}, d: {$append: [3]}}, want: "a:\n- 1 # one\n# two\n- b: 2\n- e: 1\nc: [1, 2] # c\nd:\n  - 3\n"}
---
{why: only a list takes $append, name: a.yaml, text: "a: hunter2\n", merge: {a: {$append: [1]}}, refused: the file has a single value here}
---
{why: a replaced map, name: a.yaml, text: "a:\n  b: 1 # stays\n  c: 2\nd: 1\n", merge: {a: {$patch: replace, b: 1, e: null}}, want: "a:\n  b: 1 # stays\n  e: null\nd: 1\n"}
---
{why: a fraction matters only in place of text, name: a.yaml, text: "a: 0.5\nb: '1.9'\n", merge: {a: 0.25, b: 1.1, c: 0.5}, kustomize: true, want: "a: 0.25\nb: 1.1\nc: 0.5\n", warns: [conf-number-respelled conf.b]}
