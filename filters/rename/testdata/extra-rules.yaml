# Extra rules add fields and stand-in kinds, and take nothing from the built-in ones.
accept: [{code: parted-resources}]
renames:
- {kind: Secret, name: a, to: b}
- {kind: Secret, name: b, to: c}
- {kind: SealedSecret, suffix: -v2}
- {kind: ServiceAccount, suffix: -v2}
nameReference:
- kind: Secret
  fieldSpecs:
  - {kind: Widget, path: spec/keys}
  - {path: "spec/keys[]/name"}
  - {kind: Widget, version: v2, path: spec/later}
  - {path: spec/imagePullSecrets/name}
  - {path: rules/resourceNames}
- {kind: Secret, version: v2, fieldSpecs: [{path: spec/later}]}
- {kind: SealedSecret, fieldSpecs: [{path: spec/imagePullSecrets/name}]}
- {kind: ServiceAccount, fieldSpecs: [{path: subjects}]}
---
{apiVersion: v1, kind: Secret, metadata: {name: a, namespace: shop}}
---
{apiVersion: v1, kind: Secret, metadata: {name: b, namespace: shop}}
---
{apiVersion: bitnami.com/v1alpha1, kind: SealedSecret, metadata: {name: sealed, namespace: shop}}
---
{apiVersion: v1, kind: ServiceAccount, metadata: {name: a, namespace: shop}}
---
apiVersion: widgets.example/v1
kind: Widget
metadata: {name: w, namespace: shop}
spec:
  keys: [a, {name: a}, {name: a, namespace: depot}, {name: a, kind: ConfigMap}, {name: a, kind: Secret}, {other: a}, null]
  later: a
---
apiVersion: v1
kind: Pod
metadata: {name: web, namespace: shop}
spec: {imagePullSecrets: [{name: a}, {name: sealed}]}
---
apiVersion: rbac.authorization.k8s.io/v1
kind: Role
metadata: {name: r, namespace: shop}
rules: [{apiGroups: [""], resources: [configmaps], resourceNames: [a]}]
---
apiVersion: rbac.authorization.k8s.io/v1
kind: RoleBinding
metadata: {name: r, namespace: shop}
subjects: [{kind: User, name: a}, {kind: ServiceAccount, name: a}]
