# With no match the data is not loaded, and a ManagedResource for the operator is left alone.
apiVersion: automation.kubensync.com/v1alpha1
kind: ManagedResource
metadata: {name: idle}
spec:
  namespaceSelector: {regex: other}
  template:
    data:
    - {name: a, type: Secret, ref: {name: absent}}
    literal: |
      apiVersion: v1
      kind: ConfigMap
      metadata: {name: out, namespace: {{ .Namespace.Name }}}
      data:
        a: b
---
apiVersion: automation.kubensync.com/v1alpha1
kind: ManagedResource
metadata: {name: operator, annotations: {strata.krm/render: "false"}}
spec:
  template:
    literal: |
      {{ now }}
---
apiVersion: v1
kind: Namespace
metadata: {name: a}
---
apiVersion: automation.kubensync.com/v1alpha1
kind: ManagedResource
metadata: {name: typo}
spec:
  namespaceSelector: {labelSelector: {matchLabels: {tenat: "true"}}}
  template: {literal: "{apiVersion: v1, kind: Namespace, metadata: {name: x}}"}
---
apiVersion: v1
kind: Namespace
metadata: {name: shop, labels: {tenant: "true"}}
