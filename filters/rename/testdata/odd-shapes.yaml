# Aliases part from their anchors, and fields of the wrong shape are passed over.
renames:
- {kind: Secret, suffix: -v2}
---
{apiVersion: v1, kind: Secret, metadata: {name: a}}
---
apiVersion: v1
kind: Pod
metadata: {name: aliases}
spec:
  serviceAccountName: &name a
  imagePullSecrets: [&first {name: *name}, *first]
---
apiVersion: v1
kind: Pod
metadata: {name: wrong}
spec: {containers: a, volumes: [a, null, {secret: a}, {secret: {secretName: {name: a}}}]}
---
apiVersion: rbac.authorization.k8s.io/v1
kind: Role
metadata: {name: wrong}
rules: [{apiGroups: {a: b}, resources: a, resourceNames: a}]
