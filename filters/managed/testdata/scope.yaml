# Only Namespaces in scope count. Data in scope wins, and other data is within reach.
apiVersion: automation.kubensync.com/v1alpha1
kind: ManagedResource
metadata: {name: local, annotations: {config.kubernetes.io/path: dev/m.yaml}}
spec:
  template:
    data:
    - {name: a, type: ConfigMap, ref: {name: a, namespace: x}}
    - {name: b, type: ConfigMap, ref: {name: b, namespace: x}}
    literal: |
      apiVersion: v1
      kind: ConfigMap
      metadata: {name: out, namespace: {{ .Namespace.Name }}}
      data:
        a: {{ .Data.a.k }}
        b: {{ .Data.b.k }}
---
apiVersion: v1
kind: Namespace
metadata: {name: in, annotations: {config.kubernetes.io/path: dev/ns.yaml}}
---
apiVersion: v1
kind: Namespace
metadata: {name: out, annotations: {config.kubernetes.io/path: dev2/ns.yaml}}
---
apiVersion: v1
kind: ConfigMap
metadata: {name: a, namespace: x, annotations: {config.kubernetes.io/path: a.yaml}}
data: {k: outside}
---
apiVersion: v1
kind: ConfigMap
metadata: {name: a, namespace: x, annotations: {config.kubernetes.io/path: dev/a.yaml}}
data: {k: inside}
---
apiVersion: v1
kind: ConfigMap
metadata: {name: b, namespace: x, annotations: {config.kubernetes.io/path: b.yaml}}
data: {k: outside}
