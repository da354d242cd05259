# A rule that matches nothing is told what comes nearest.
renames:
- {kind: Secret, name: setings, suffix: -v2}
- {kind: secret, suffix: -v2}
- {kind: Secret, name: settings, namespace: depot, suffix: -v2}
- {kind: Secret, group: apps, suffix: -v2}
- {kind: Secret, name: local, suffix: -v2}
- {kind: ClusterRole, namespace: shop, suffix: -v2}
---
{apiVersion: v1, kind: Secret, metadata: {name: settings, namespace: shop}}
---
{apiVersion: rbac.authorization.k8s.io/v1, kind: ClusterRole, metadata: {name: view}}
---
{apiVersion: v1, kind: Secret, metadata: {name: local, annotations: {config.kubernetes.io/local-config: "true"}}}
