# A swap and a chain: each reference stays with the resource that it meant.
renames:
- {kind: Secret, name: a, to: b}
- {kind: Secret, name: b, to: a}
- {kind: Secret, name: c, to: d}
- {kind: Secret, name: d, to: e}
---
{apiVersion: v1, kind: Secret, metadata: {name: a}}
---
{apiVersion: v1, kind: Secret, metadata: {name: b}}
---
{apiVersion: v1, kind: Secret, metadata: {name: c}}
---
{apiVersion: v1, kind: Secret, metadata: {name: d}}
---
{apiVersion: v1, kind: ConfigMap, metadata: {name: a}}
---
apiVersion: v1
kind: Pod
metadata: {name: web}
spec: {imagePullSecrets: [{name: a}, {name: b}, {name: c}, {name: d}]}
