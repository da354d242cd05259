# Each type of data, without the annotations that hosts add. Times are in UTC.
apiVersion: automation.kubensync.com/v1alpha1
kind: ManagedResource
metadata: {name: read}
spec:
  template:
    data:
    - {name: s, type: Secret, ref: {name: s, namespace: a}}
    - {name: c, type: ConfigMap, ref: {name: c, namespace: a}}
    - {name: k, type: KubernetesResource, ref: {apiVersion: apps/v1, kind: Deployment, name: k, namespace: a}}
    - {name: none, type: KubernetesResource, ref: {apiVersion: v1, kind: Service, name: k, namespace: a}}
    literal: |
      apiVersion: v1
      kind: ConfigMap
      metadata: {name: out, namespace: {{ .Namespace.Name }}}
      data:
        secret: {{ toJSON .Data.s | quote }}
        config: {{ toJSON .Data.c | quote }}
        whole: {{ toJSON .Data.k | quote }}
        more: {{ add .Data.k.spec.replicas 1 }}
        absent: {{ empty .Data.none }}
        annotations: {{ toJSON .Namespace.Annotations | quote }}
        made: {{ .Namespace.CreationTimestamp }}
---
apiVersion: v1
kind: Namespace
metadata: {name: a, creationTimestamp: "2020-01-01T02:00:00+02:00", annotations: {mine: x, internal.config.kubernetes.io/id: "1"}}
---
apiVersion: v1
kind: Secret
metadata: {name: s, namespace: a}
data: {a: b25l, b: b2xk}
stringData: {b: two}
---
apiVersion: v1
kind: ConfigMap
metadata: {name: c, namespace: a, annotations: {config.kubernetes.io/local-config: "true"}}
data: {version: 1.10}
binaryData: {b: AA==}
---
apiVersion: apps/v1
kind: Deployment
metadata: {name: k, namespace: a, annotations: {config.kubernetes.io/path: k.yaml}}
spec: {replicas: 2}
