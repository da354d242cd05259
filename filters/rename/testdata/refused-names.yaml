# Each kind has its own rule for names.
renames:
- {kind: Secret, prefix: A_}
- {kind: Service, suffix: .b}
- {kind: CronJob, suffix: xxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxx}
- {kind: Role, suffix: /b}
- {kind: PriorityClass, prefix: system-}
- {kind: CustomResourceDefinition, prefix: b}
- {kind: Namespace, suffix: -v2}
---
{apiVersion: v1, kind: Secret, metadata: {name: a}}
---
{apiVersion: v1, kind: Service, metadata: {name: a, namespace: shop}}
---
{apiVersion: batch/v1, kind: CronJob, metadata: {name: a}}
---
{apiVersion: rbac.authorization.k8s.io/v1, kind: Role, metadata: {name: a}}
---
{apiVersion: scheduling.k8s.io/v1, kind: PriorityClass, metadata: {name: a}}
---
{apiVersion: apiextensions.k8s.io/v1, kind: CustomResourceDefinition, metadata: {name: mice.zoo.example}}
---
{apiVersion: v1, kind: Namespace, metadata: {name: shop}}
