# Faults in what a template prints name the namespace and the template line.
apiVersion: automation.kubensync.com/v1alpha1
kind: ManagedResource
metadata: {name: no-namespace}
spec:
  template:
    literal: |
      apiVersion: v1
      kind: ServiceAccount
      metadata: {name: x}
---
apiVersion: automation.kubensync.com/v1alpha1
kind: ManagedResource
metadata: {name: no-name}
spec:
  template:
    literal: |
      apiVersion: batch/v1
      kind: Job
      metadata: {generateName: x-, namespace: a}
---
apiVersion: automation.kubensync.com/v1alpha1
kind: ManagedResource
metadata: {name: no-kind}
spec:
  template:
    literal: |
      a: b
---
apiVersion: automation.kubensync.com/v1alpha1
kind: ManagedResource
metadata: {name: cut}
spec:
  template:
    literal: |
      apiVersion: v1
      kind: ConfigMap
      metadata: {name: out, namespace: {{ .Namespace.Name }}}
      data:
        note: {{ .Namespace.Annotations.note }}
---
apiVersion: v1
kind: Namespace
metadata: {name: a, annotations: {note: "hunter2 #1"}}
