# Independent faults in the data come together, without values.
apiVersion: automation.kubensync.com/v1alpha1
kind: ManagedResource
metadata: {name: read}
spec:
  template:
    data:
    - {name: a, type: Secret, ref: {name: s, namespace: b}}
    - {name: b, type: Secret, ref: {name: s, namespace: a}}
    - {name: c, type: ConfigMap, ref: {name: c, namespace: a}}
    - {name: d, type: ConfigMap, ref: {name: d, namespace: a}}
    literal: |
      apiVersion: v1
      kind: ConfigMap
      metadata: {name: out, namespace: {{ .Namespace.Name }}}
      data:
        a: b
---
apiVersion: v1
kind: Namespace
metadata: {name: a}
---
apiVersion: v1
kind: Secret
metadata: {name: s, namespace: a}
data: {password: hunter2!}
---
apiVersion: v1
kind: ConfigMap
metadata: {name: c, namespace: a}
data: {a: b}
---
apiVersion: v1
kind: ConfigMap
metadata: {name: c, namespace: a}
data: {a: c}
---
apiVersion: v1
kind: ConfigMap
metadata: {name: d, namespace: a, annotations: {config.kubernetes.io/local-config: "true", config.kubernetes.io/path: overlays/prod/d.yaml}}
