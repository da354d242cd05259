# A definition that the template makes says which kinds need no namespace.
apiVersion: automation.kubensync.com/v1alpha1
kind: ManagedResource
metadata: {name: kinds}
spec:
  template:
    literal: |
      apiVersion: example.com/v1
      kind: Thing
      metadata: {name: {{ .Namespace.Name }}}
      ---
      apiVersion: apiextensions.k8s.io/v1
      kind: CustomResourceDefinition
      metadata: {name: things.example.com}
      spec: {group: example.com, scope: Cluster, names: {kind: Thing}}
---
apiVersion: v1
kind: Namespace
metadata: {name: a}
---
apiVersion: v1
kind: Namespace
metadata: {name: b}
