# A referrer that may not be changed would be left dangling.
path: eu/strata.yaml
renames:
- {kind: Secret, name: a, to: b}
---
{apiVersion: v1, kind: Secret, metadata: {name: a, annotations: {config.kubernetes.io/path: eu/a.yaml}}}
---
apiVersion: v1
kind: Pod
metadata: {name: web, annotations: {config.kubernetes.io/path: us/web.yaml}}
spec: {imagePullSecrets: [{name: a}]}
