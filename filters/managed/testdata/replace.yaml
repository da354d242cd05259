# A result replaces an item whole but for its bookkeeping, and leaves an equal one as it is written.
apiVersion: automation.kubensync.com/v1alpha1
kind: ManagedResource
metadata: {name: sizes}
spec:
  template:
    literal: |
      apiVersion: v1
      kind: ConfigMap
      metadata: {name: out, namespace: {{ .Namespace.Name }}}
      data:
        size: small
---
apiVersion: automation.kubensync.com/v1alpha1
kind: ManagedResource
metadata: {name: keep}
spec:
  avoidResourceUpdate: true
  namespaceSelector: {regex: a}
  template:
    literal: |
      apiVersion: v1
      kind: ConfigMap
      metadata: {name: kept, namespace: {{ .Namespace.Name }}}
      data:
        size: small
---
apiVersion: v1
kind: Namespace
metadata: {name: a}
---
apiVersion: v1
kind: Namespace
metadata: {name: b}
---
apiVersion: v1
kind: ConfigMap
metadata: {name: out, namespace: a, annotations: {mine: x, config.kubernetes.io/path: out.yaml}}
data: {size: large, extra: x}
---
apiVersion: v1
kind: ConfigMap
metadata: {name: out, namespace: b}
data: {size: "small"} # as it was
---
apiVersion: v1
kind: ConfigMap
metadata: {name: kept, namespace: a}
data: {size: large}
