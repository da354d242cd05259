# Under kustomize, a ref matches the identity that its source had. A result does not, and a warning says so.
apiVersion: automation.kubensync.com/v1alpha1
kind: ManagedResource
metadata: {name: read}
spec:
  template:
    data:
    - {name: a, type: ConfigMap, ref: {name: src, namespace: default}}
    literal: |
      apiVersion: v1
      kind: ConfigMap
      metadata: {name: out, namespace: {{ .Namespace.Name }}}
      data:
        a: {{ .Data.a.k }}
---
apiVersion: v1
kind: Namespace
metadata: {name: a}
---
apiVersion: v1
kind: ConfigMap
metadata:
  name: p-src
  namespace: a
  annotations:
    internal.config.kubernetes.io/previousNames: src
    internal.config.kubernetes.io/previousNamespaces: default
    internal.config.kubernetes.io/previousKinds: ConfigMap
data: {k: found}
---
apiVersion: v1
kind: ConfigMap
metadata:
  name: p-out
  namespace: a
  annotations:
    internal.config.kubernetes.io/previousNames: out
    internal.config.kubernetes.io/previousNamespaces: a
    internal.config.kubernetes.io/previousKinds: ConfigMap
