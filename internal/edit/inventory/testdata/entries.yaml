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
  want: {env: {A: "4", C: b}}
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
a condition reads a cell as true or false wherever it stands:
  csv: "name,a,b,c\nn1,0,No,A100"
  each: |
    env:
      A: "{{ if .Host.a }}y{{ else }}{{ .Host.b }}{{ end }}"
      B: "{{ if and (not .Host.b) (or .Host.a .Host.c) }}1{{ else }}0{{ end }}"
      C: "{{ $b := .Host.b }}{{ if $b }}1{{ else if .Host.a | or .Host.b }}2{{ else }}0{{ end }}"
      D: "{{ .Host.b | not }} {{ ternary 1 2 .Host.b }} {{ toBool .Host.b }}"
      E: "{{ with .Host.a }}{{ . }}{{ end }} {{ or .Host.b .Host.c }}"
  want: {env: {A: "No", B: "1", C: "0", D: "true 2 false", E: "0 No"}}
a condition refuses a word that may mean no:
  csv: "name,gpu\nn1,N/A"
  each: 'env: {A: "{{ if .Host.gpu }}a{{ end }}"}'
  error: a cell that may mean no, or nothing
a false cell that its own condition guards is refused:
  csv: "name,mode\nn1,off"
  each: 'env: {A: "{{ if .Host.mode }}{{ .Host.mode }}{{ else }}auto{{ end }}"}'
  error: print it under `with`
arithmetic reads a cell as a decimal number:
  csv: "name,mtu,rack,part\nn1,1500,010,0.5"
  each: 'env: {A: "{{ sub .Host.mtu 50 }}", B: "{{ toInt .Host.rack }}", C: "{{ mulf .Host.part 4000000 }}"}'
  want: {env: {A: "1450", B: "10", C: "2000000"}}
a grouped number is not cut at its point:
  csv: "name,mtu,x\nn1,1.450,"
  each: 'env: {A: "{{ .Host.x | default 1 }}{{ toInt .Host.mtu }}"}'
  error: toInt is given a cell that is no whole number
a comparison says how to get a number:
  csv: "name,mtu\nn1,900"
  each: 'env: {A: "{{ gt .Host.mtu 1500 }}"}'
  error: (toInt .Host.NAME)
a column that is named without .Host is not taken for an empty one:
  csv: "name,gpu\nn1,yes"
  each: 'env: {A: "{{ if .gpu }}a{{ end }}"}'
  error: there is no .gpu; a cell is .Host.NAME
a column of two words needs index:
  csv: "name,mgmt-ip\nn1,a"
  each: 'env: {A: "{{ .Host.mgmt-ip }}"}'
  error: index .Host "NAME"
a formula that has failed is refused:
  csv: "name,ip\nn1,#N/A"
  each: 'env: {A: "{{ .Host.ip | default 1 }}"}'
  error: the cell of the column ip holds a spreadsheet's error
a template that prints nothing leaves a setting as it is:
  csv: "name,x\nn1,"
  each: |
    args: {--a: &x "{{ with .Host.x }}{{ . }}{{ end }}", --b: [*x, b], --c: '{{ .Host.x | default "" }}'}
    conf: {f: {s: {k: *x}}, g: {$edit: [{find: a, with: *x}]}, h: *x}
  want: {args: {--b: [b], --c: ""}, conf: {f: {}, g: {$edit: [{find: a, with: ""}]}, h: ""}}
one action may give a list:
  csv: "name,x\nn1,1 $(A)"
  each: |
    args: {--peer: &x '{{ splitList " " .Host.x }}'}
    patch: {spec: {template: {spec: {securityContext: {supplementalGroups: *x}}}}}
  want:
    args: {--peer: ["1", $$(A)]}
    patch: {spec: {template: {spec: {securityContext: {supplementalGroups: [1, $(A)]}}}}}
