a valid one passes:
  apiVersion: example.com/v1
  kind: Widget
  metadata: {name: a}
  spec: {color: red, code: null, extra: {any: thing}}
  status: {ready: soon}
a rule sees defaults:
  {apiVersion: example.com/v1, kind: Widget, metadata: {name: a}, spec: {color: red, min: 6}}
independent faults are all reported:
  apiVersion: example.com/v1
  kind: Widget
  metadata: {name: a, lables: {}}
  spec:
    color: gren
    min: 6
    code: no
    parts:
    - {name: a, weight: 11}
    - {name: b, wieght: 1}
    - {name: c}
    - {name: c}
    zones:
      eu.west: {replica: 1}
    template: {apiVersion: v1, metadata: {nmae: a}}
a rule that needs a missing field adds nothing:
  {apiVersion: example.com/v1, kind: Widget, metadata: {name: a}, spec: {max: 200}}
a rule that needs a mistyped field adds nothing:
  {apiVersion: example.com/v1, kind: Widget, metadata: {name: a}, spec: {color: red, max: many}}
a version that is not served:
  {apiVersion: example.com/v1beta1, kind: Widget, metadata: {name: a}}
its CRD is invalid:
  {apiVersion: example.com/v1, kind: Gadget, metadata: {name: a}}
a field that the schema's text names is found:
  apiVersion: example.com/v1
  kind: Widget
  metadata: {name: a}
  spec:
    color: red
    count: 3000000000
    source: {url: a, path: b}
a null that only server-side apply keeps:
  {apiVersion: example.com/v1, kind: Widget, metadata: {name: a}, spec: {color: red, words: null, extra: null}}
