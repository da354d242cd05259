# A new name is taken, or is given twice.
renames:
- {kind: Secret, name: a, to: b}
- {kind: Secret, name: c, to: e}
- {kind: Secret, name: d, to: e}
- {kind: ConfigMap, name: a, to: b}
- {kind: ClusterRole, name: a, to: b}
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
{apiVersion: v1, kind: ConfigMap, metadata: {name: b, namespace: default}}
---
{apiVersion: rbac.authorization.k8s.io/v1, kind: ClusterRole, metadata: {name: a, namespace: stray}}
---
{apiVersion: rbac.authorization.k8s.io/v1, kind: ClusterRole, metadata: {name: b}}
