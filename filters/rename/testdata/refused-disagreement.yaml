# Two rules give one resource different names.
renames:
- {kind: Secret, hash: true}
- {kind: Secret, name: a, to: b}
---
{apiVersion: v1, kind: Secret, metadata: {name: a}}
