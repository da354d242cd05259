# All that the rule matches lies outside the scope.
path: eu/strata.yaml
renames:
- {kind: Secret, name: a, to: b}
---
{apiVersion: v1, kind: Secret, metadata: {name: a, annotations: {config.kubernetes.io/path: us/a.yaml}}}
