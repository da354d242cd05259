# Equal results count once, within a template and across templates. A later template sees what an earlier one made.
apiVersion: automation.kubensync.com/v1alpha1
kind: ManagedResource
metadata: {name: first}
spec:
  template:
    literal: |
      apiVersion: v1
      kind: ConfigMap
      metadata: {name: out, namespace: a}
      data:
        a: b
      ---
      apiVersion: v1
      kind: Namespace
      metadata: {name: made}
---
apiVersion: automation.kubensync.com/v1alpha1
kind: ManagedResource
metadata: {name: second}
spec:
  namespaceSelector: {regex: made}
  template:
    data:
    - {name: d, type: ConfigMap, ref: {name: out, namespace: a}}
    literal: |
      apiVersion: v1
      kind: ConfigMap
      metadata: {name: out, namespace: a}
      data:
        a: b
      ---
      apiVersion: v1
      kind: ConfigMap
      metadata: {name: copy, namespace: {{ .Namespace.Name }}}
      data:
        a: {{ .Data.d.a }}
---
apiVersion: v1
kind: Namespace
metadata: {name: a}
---
apiVersion: v1
kind: Namespace
metadata: {name: b}
