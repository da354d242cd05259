# The parts of a name combine, rules may agree, and some resources are never renamed.
renames:
- {kind: Secret, prefix: eu-}
- {kind: Secret, name: a, to: eu-a}
- {kind: ConfigMap, name: a, to: b, prefix: p-, suffix: -s, hash: true}
- {kind: Role, name: a, to: "team:A"}
- {kind: Service, name: a, to: a}
---
{apiVersion: v1, kind: Secret, metadata: {name: a, namespace: east}}
---
{apiVersion: v1, kind: Secret, metadata: {name: a, namespace: west}}
---
{apiVersion: v1, kind: Secret, metadata: {name: local, annotations: {config.kubernetes.io/local-config: "true"}}}
---
{apiVersion: v1, kind: Secret, metadata: {generateName: once-}}
---
{apiVersion: v1, kind: ConfigMap, metadata: {name: a}}
---
{apiVersion: rbac.authorization.k8s.io/v1, kind: Role, metadata: {name: a}}
---
{apiVersion: v1, kind: Service, metadata: {name: a}}
