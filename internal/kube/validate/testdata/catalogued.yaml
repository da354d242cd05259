a default fills in a required field, and open objects take any field:
  apiVersion: example.com/v1
  kind: Gizmo
  metadata: {name: a, labels: {a: b}}
  spec: {port: 80, open: {any: 1}, kept: {any: 1}, elsewhere: {any: [1]}, either: text, labels: {a: b}}
  status: {any: 1}
misspelt and mistyped fields:
  apiVersion: example.com/v1
  kind: Gizmo
  metadata: {name: a}
  sepc: {}
  spec:
    prot: 80
    mode: Fsat
    open: {known: text}
    labels: {a: 1}
a CEL rule: {apiVersion: example.com/v1, kind: Gizmo, metadata: {name: a}, spec: {mode: Slow}}
a CRD beats the catalogue: {apiVersion: example.com/v1, kind: Widget, metadata: {name: a}, spec: {color: red}}
a version with no file: {apiVersion: example.com/v2, kind: Gizmo, metadata: {name: a}}
a kind that would name another file: {apiVersion: example.com/v1, kind: ../example.com/Gizmo, metadata: {name: a}}
a file that does not parse: {apiVersion: example.com/v1, kind: Torn, metadata: {name: a}}
a field like none that it has may be newer than the catalogue:
  {apiVersion: example.com/v1, kind: Gizmo, metadata: {name: a}, spec: {image: a}}
