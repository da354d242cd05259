# Resources outside the scope stay as they are, and keep their own namesakes.
path: eu/strata.yaml
renames:
- {kind: Secret, suffix: -eu}
---
{apiVersion: v1, kind: Secret, metadata: {name: a, annotations: {config.kubernetes.io/path: eu/a.yaml}}}
---
apiVersion: v1
kind: Pod
metadata: {name: web, annotations: {config.kubernetes.io/path: eu/web.yaml}}
spec: {imagePullSecrets: [{name: a}]}
---
{apiVersion: v1, kind: Secret, metadata: {name: a, annotations: {config.kubernetes.io/path: europe/a.yaml}}}
---
apiVersion: v1
kind: Pod
metadata: {name: web, annotations: {config.kubernetes.io/path: europe/web.yaml}}
spec: {imagePullSecrets: [{name: a}]}
