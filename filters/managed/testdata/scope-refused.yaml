# A selector that matches only outside its scope, and a result that would replace something there.
apiVersion: automation.kubensync.com/v1alpha1
kind: ManagedResource
metadata: {name: selects, annotations: {config.kubernetes.io/path: dev/m.yaml}}
spec:
  namespaceSelector: {regex: out}
  template:
    literal: |
      apiVersion: v1
      kind: ConfigMap
      metadata: {name: out, namespace: {{ .Namespace.Name }}}
      data:
        a: b
---
apiVersion: automation.kubensync.com/v1alpha1
kind: ManagedResource
metadata: {name: replaces, annotations: {config.kubernetes.io/path: dev/m.yaml}}
spec:
  template:
    literal: |
      apiVersion: v1
      kind: ConfigMap
      metadata: {name: out, namespace: {{ .Namespace.Name }}}
      data:
        a: b
---
apiVersion: v1
kind: Namespace
metadata: {name: in, annotations: {config.kubernetes.io/path: dev/ns.yaml}}
---
apiVersion: v1
kind: Namespace
metadata: {name: out, annotations: {config.kubernetes.io/path: ns.yaml}}
---
apiVersion: v1
kind: ConfigMap
metadata: {name: out, namespace: in, annotations: {config.kubernetes.io/path: cm.yaml}}
