why: A directory of alternatives may repeat names; only the one in scope is changed.
path: prod/strata.yaml
nodeOverrides:
  agent:
    labels: [{name: big, label: {key: pool, values: [big]}, conf: {mode: big}}]
---
apiVersion: v1
kind: ConfigMap
metadata: {name: etc, annotations: {config.kubernetes.io/path: dev/a.yaml}}
data: {mode: dev}
---
apiVersion: v1
kind: ConfigMap
metadata: {name: etc-big, annotations: {config.kubernetes.io/path: dev/a.yaml}}
data: {mode: dev}
---
apiVersion: v1
kind: ConfigMap
metadata: {name: etc, annotations: {config.kubernetes.io/path: prod/a.yaml}}
data: {mode: prod}
---
apiVersion: apps/v1
kind: DaemonSet
metadata: {name: agent, annotations: {config.kubernetes.io/path: dev/a.yaml}}
spec:
  selector:
    matchLabels: {app: agent}
  template:
    metadata:
      labels: {app: agent}
    spec:
      containers:
      - {name: main, volumeMounts: [{name: etc, mountPath: /etc/agent}]}
      volumes:
      - {name: etc, configMap: {name: etc}}
---
apiVersion: apps/v1
kind: DaemonSet
metadata: {name: agent, annotations: {config.kubernetes.io/path: prod/a.yaml}}
spec:
  selector:
    matchLabels: {app: agent}
  template:
    metadata:
      labels: {app: agent}
    spec:
      containers:
      - {name: main, volumeMounts: [{name: etc, mountPath: /etc/agent}]}
      volumes:
      - {name: etc, configMap: {name: etc}}
