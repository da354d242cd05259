# Sibling fields decide the kind and the namespace of a target.
renames:
- {kind: Secret, namespace: shop, suffix: -v2}
- {kind: PriorityClass, suffix: -v2}
- {kind: ValidatingAdmissionPolicy, suffix: -v2}
- {kind: AnalysisTemplate, suffix: -v2}
---
{apiVersion: v1, kind: Secret, metadata: {name: a, namespace: shop}}
---
{apiVersion: v1, kind: Secret, metadata: {name: a, namespace: depot}}
---
{apiVersion: v1, kind: ConfigMap, metadata: {name: a, namespace: shop}}
---
{apiVersion: scheduling.k8s.io/v1, kind: PriorityClass, metadata: {name: a}}
---
{apiVersion: argoproj.io/v1alpha1, kind: AnalysisTemplate, metadata: {name: a, namespace: shop}}
---
apiVersion: storage.k8s.io/v1
kind: StorageClass
metadata: {name: fast}
parameters:
  csi.storage.k8s.io/provisioner-secret-name: a
  csi.storage.k8s.io/provisioner-secret-namespace: shop
  csi.storage.k8s.io/node-stage-secret-name: a
  csi.storage.k8s.io/node-stage-secret-namespace: depot
---
apiVersion: v1
kind: ResourceQuota
metadata: {name: q, namespace: shop}
spec: {scopeSelector: {matchExpressions: [{scopeName: PriorityClass, values: [a]}, {scopeName: Other, values: [a]}]}}
---
apiVersion: admissionregistration.k8s.io/v1
kind: ValidatingAdmissionPolicy
metadata: {name: p}
spec: {paramKind: {apiVersion: v1, kind: Secret}}
---
apiVersion: admissionregistration.k8s.io/v1
kind: ValidatingAdmissionPolicyBinding
metadata: {name: known}
spec: {policyName: p, paramRef: {name: a, namespace: shop}}
---
apiVersion: admissionregistration.k8s.io/v1
kind: ValidatingAdmissionPolicyBinding
metadata: {name: unknown}
spec: {policyName: elsewhere, paramRef: {name: a, namespace: shop}}
---
apiVersion: argoproj.io/v1alpha1
kind: Rollout
metadata: {name: web, namespace: shop}
spec: {strategy: {canary: {analysis: {templates: [{templateName: a}, {templateName: a, clusterScope: true}]}}}}
---
apiVersion: helm.toolkit.fluxcd.io/v2
kind: HelmRelease
metadata: {name: web, namespace: shop}
spec: {valuesFrom: [{kind: ConfigMap, name: a}, {kind: Secret, name: a}]}
---
apiVersion: external-secrets.io/v1
kind: ClusterSecretStore
metadata: {name: vault}
spec: {provider: {vault: {auth: {tokenSecretRef: {name: a, namespace: shop}, appRole: {secretRef: {name: a, namespace: depot}}}}}}
