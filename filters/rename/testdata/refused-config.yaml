# Every fault of a config is reported in one run.
renames:
- {name: a, to: b}
- {kind: Secret}
- {kind: Secret, to: b}
nameReference:
- fieldSpecs: [{path: a}]
- kind: Secret
  fieldSpecs: [{kind: Widget}, {path: a//b}, {path: a/*/b}, {path: "a[0]"}, {path: metadata/name}, {path: a}, {path: /a, create: true}]
