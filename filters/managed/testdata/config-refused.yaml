# Every fault of a ManagedResource in one run.
apiVersion: automation.kubensync.com/v1alpha1
kind: ManagedResource
metadata: {name: typo}
spec:
  namespaceSelecter: {}
  template:
    literal: |
      a: b
---
apiVersion: automation.kubensync.com/v1alpha1
kind: ManagedResource
metadata: {name: faults}
spec:
  namespaceSelector:
    regex: (
    labelSelector: {matchExpressions: [{key: a, operator: Is}]}
  template:
    data:
    - {name: a, type: secret, ref: {name: a}}
    - {name: a, type: KubernetesResource, ref: {}}
    literal: |
      a: b
      c: {{ b64enc "a" }}
---
apiVersion: automation.kubensync.com/v2
kind: ManagedResource
metadata: {name: version}
spec:
  template:
    literal: |
      a: b
