# Each resource's hash depends on the other's.
renames:
- {kind: Secret, hash: true}
- {kind: ServiceAccount, hash: true}
---
{apiVersion: v1, kind: Secret, metadata: {name: token, annotations: {kubernetes.io/service-account.name: robot}}}
---
apiVersion: v1
kind: ServiceAccount
metadata: {name: robot}
secrets: [{name: token}]
