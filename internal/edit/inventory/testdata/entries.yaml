a column is found in any letter case, and by index:
  csv: "name,RouterID,mgmt ip\nn1,a,b"
  each: 'env: {A: "{{ .Host.routerId }}", B: "{{ index .Host `Mgmt IP` }}", C: "{{ with .Host }}{{ .name }}{{ end }}"}'
  want: {env: {A: a, B: b, C: n1}}
a cell is never run as a template, or read as YAML:
  csv: "name,x\nn1,\"{{ fail }}: [a] #b\""
  each: 'conf: {f: {k: "{{ .Host.x }}"}}'
  want: {conf: {f: {k: "{{ fail }}: [a] #b"}}}
an empty cell may have a default, or fail a condition:
  csv: "name,x,gpu\nn1,,FALSE"
  each: 'env: {A: "{{ .Host.x | default 4 }}", B: "{{ if .Host.x }}{{ .Host.x }}{{ end }}", C: "{{ if .Host.gpu }}a{{ else }}b{{ end }}"}'
  want: {env: {A: "4", B: "", C: b}}
an empty cell is not printed:
  csv: "name,x\nn1, "
  each: 'env: {A: "a{{ .Host.x }}"}'
  error: "each.env.A: the cell of the column x is empty"
an empty cell is not given to a function:
  csv: "name,x\nn1,"
  each: 'env: {A: "{{ .Host.x | quote }}"}'
  error: the cell of the column x is empty
a patch takes the types of Kubernetes' fields:
  csv: "name,n,on\nn1,8,TRUE"
  each: |
    patch:
      spec:
        minReadySeconds: "{{ .Host.n }}"
        updateStrategy: {rollingUpdate: {maxUnavailable: "{{ .Host.n }}"}}
        template: {metadata: {labels: {a: "{{ .Host.n }}", b: "{{ .Host.on }}"}}, spec: {hostNetwork: "{{ .Host.on }}"}}
  want:
    patch:
      spec:
        minReadySeconds: 8
        updateStrategy: {rollingUpdate: {maxUnavailable: 8}}
        template: {metadata: {labels: {a: "8", b: "TRUE"}}, spec: {hostNetwork: true}}
so does a JSON patch, whose pointer keeps a cell as one key:
  csv: "name,n,key,arg\nn1,8,a/b~,$(A)"
  each: |
    patch:
    - {op: add, path: /spec/template/spec/containers/0/ports/-, value: {containerPort: "{{ .Host.n }}"}}
    - {op: add, path: "/metadata/labels/{{ .Host.key }}", value: "{{ .Host.n }}"}
    - {op: add, path: /spec/template/spec/containers/0/args/1, value: "{{ .Host.arg }}"}
  want:
    patch:
    - {op: add, path: /spec/template/spec/containers/0/ports/-, value: {containerPort: 8}}
    - {op: add, path: /metadata/labels/a~1b~0, value: "8"}
    - {op: add, path: /spec/template/spec/containers/0/args/1, value: $$(A)}
one placeholder keeps a YAML cell's type, and more text keeps its spelling:
  list: "- {name: n1, n: 1.10, s: '8', peers: [a, b]}"
  each: 'conf: {f: {a: "{{ .Host.n }}", b: "v{{ .Host.n }}", c: "{{ .Host.s }}", d: "{{ .Host.peers }}", e: "{{ join `,` .Host.peers }}"}}'
  want: {conf: {f: {a: 1.1, b: v1.10, c: "8", d: [a, b], e: "a,b"}}}
a cell cannot lead out of a path:
  csv: "name,disk\nn1,../etc"
  each: 'patch: {spec: {template: {spec: {volumes: [{name: d, hostPath: {path: "/dev/{{ .Host.disk }}"}}]}}}}'
  error: a cell in a path cannot hold ".."
a cell cannot be a directive:
  csv: "name,key\nn1,$patch"
  each: 'conf: {f: {"{{ .Host.key }}": replace}}'
  error: a cell in a key cannot start it with $
a cell cannot hide another key:
  csv: "name,key\nn1,a"
  each: 'conf: {f: {"{{ .Host.key }}": 1, a: 2}}'
  error: two keys of one map come to the same text
a cell cannot add a line to a file's text:
  csv: "name,x\nn1,\"a\nno bgp\""
  each: 'conf: {f: {$edit: [{find: id, with: "id {{ .Host.x }}"}]}}'
  error: a cell has a line break
a cell may be a whole file:
  csv: "name,x\nn1,\"a\nb\""
  each: 'conf: {f: "{{ .Host.x }}"}'
  want: {conf: {f: "a\nb"}}
a template that does not parse is refused at its string:
  csv: "name\nn1"
  each: 'env: {A: "{{ .Host.name"}'
  error: "each.env.A: unclosed action"
