# No namespace and "default" stand for each other. Any other namespace is only a possibility.
accept: [{code: unsettled-reference}]
renames:
- {kind: Secret, namespace: default, suffix: -v2}
- {kind: Secret, name: c, to: c-v2}
---
{apiVersion: v1, kind: Secret, metadata: {name: a}}
---
{apiVersion: v1, kind: Secret, metadata: {name: b, namespace: default}}
---
{apiVersion: v1, kind: Secret, metadata: {name: c, namespace: shop}}
---
apiVersion: v1
kind: Pod
metadata: {name: bare}
spec: {imagePullSecrets: [{name: a}, {name: b}, {name: c}]}
---
apiVersion: v1
kind: Pod
metadata: {name: spelt, namespace: default}
spec: {imagePullSecrets: [{name: a}, {name: b}, {name: c}]}
---
apiVersion: v1
kind: Pod
metadata: {name: other, namespace: shop}
spec: {imagePullSecrets: [{name: a}, {name: b}, {name: c}]}
