# resourceNames follow the kinds that their own rule is about.
renames:
- {kind: ConfigMap, suffix: -v2}
- {kind: Gateway, suffix: -v2}
- {kind: Mouse, suffix: -v2}
- {kind: ClusterRole, name: view, to: see}
---
{apiVersion: v1, kind: ConfigMap, metadata: {name: a, namespace: shop}}
---
{apiVersion: v1, kind: Secret, metadata: {name: a, namespace: shop}}
---
{apiVersion: v1, kind: ConfigMap, metadata: {name: b, namespace: shop}}
---
{apiVersion: v1, kind: ConfigMap, metadata: {name: b, namespace: depot}}
---
{apiVersion: gateway.networking.k8s.io/v1, kind: Gateway, metadata: {name: a, namespace: shop}}
---
{apiVersion: zoo.example/v1, kind: Mouse, metadata: {name: a}}
---
apiVersion: apiextensions.k8s.io/v1
kind: CustomResourceDefinition
metadata: {name: mice.zoo.example}
spec: {group: zoo.example, scope: Cluster, names: {kind: Mouse, plural: mice}}
---
apiVersion: rbac.authorization.k8s.io/v1
kind: ClusterRole
metadata: {name: view}
rules: [{apiGroups: [""], resources: [configmaps], resourceNames: [b]}]
---
apiVersion: rbac.authorization.k8s.io/v1
kind: Role
metadata: {name: operator, namespace: shop}
rules:
- {apiGroups: [""], resources: [configmaps], resourceNames: [a]}
- {apiGroups: [""], resources: [secrets], resourceNames: [a]}
- {apiGroups: [other.example], resources: [configmaps], resourceNames: [a]}
- {apiGroups: ["*"], resources: ["*"], resourceNames: [b]}
- {apiGroups: [gateway.networking.k8s.io], resources: [gateways/status], resourceNames: [a]}
- {apiGroups: [zoo.example], resources: [mice], resourceNames: [a]}
---
apiVersion: rbac.authorization.k8s.io/v1
kind: RoleBinding
metadata: {name: by-role, namespace: shop}
roleRef: {kind: Role, name: view}
---
apiVersion: rbac.authorization.k8s.io/v1
kind: RoleBinding
metadata: {name: by-cluster-role, namespace: shop}
roleRef: {kind: ClusterRole, name: view}
