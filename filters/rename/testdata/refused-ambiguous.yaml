# One field stands for resources whose names now differ.
renames:
- {kind: Secret, namespace: east, suffix: -v2}
---
{apiVersion: v1, kind: Secret, metadata: {name: a, namespace: east}}
---
{apiVersion: v1, kind: Secret, metadata: {name: a, namespace: west}}
---
{apiVersion: v1, kind: ConfigMap, metadata: {name: a, namespace: east}}
---
apiVersion: rbac.authorization.k8s.io/v1
kind: ClusterRole
metadata: {name: namespaces}
rules: [{apiGroups: [""], resources: [secrets], resourceNames: [a]}]
---
apiVersion: rbac.authorization.k8s.io/v1
kind: Role
metadata: {name: kinds, namespace: east}
rules: [{apiGroups: [""], resources: [secrets, configmaps], resourceNames: [a]}]
