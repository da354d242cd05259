# Differing results of one identity, within a template and across templates.
apiVersion: automation.kubensync.com/v1alpha1
kind: ManagedResource
metadata: {name: within}
spec:
  template:
    literal: |
      apiVersion: v1
      kind: ConfigMap
      metadata: {name: one, namespace: a}
      data:
        owner: {{ .Namespace.Name }}
---
apiVersion: automation.kubensync.com/v1alpha1
kind: ManagedResource
metadata: {name: first}
spec:
  template:
    literal: |
      apiVersion: v1
      kind: ConfigMap
      metadata: {name: two, namespace: {{ .Namespace.Name }}}
      data:
        a: b
---
apiVersion: automation.kubensync.com/v1alpha1
kind: ManagedResource
metadata: {name: second}
spec:
  avoidResourceUpdate: true
  template:
    literal: |
      apiVersion: v1
      kind: ConfigMap
      metadata: {name: two, namespace: {{ .Namespace.Name }}}
      data:
        a: c
---
apiVersion: v1
kind: Namespace
metadata: {name: a}
---
apiVersion: v1
kind: Namespace
metadata: {name: b}
