why: What is outside the scope is neither changed nor copied.
path: app/strata.yaml
nodeOverrides:
  agent: {hosts: [{name: a, conf: {mode: big}}]}
  other: {hosts: [{name: a}]}
---
apiVersion: v1
kind: ConfigMap
metadata: {name: etc, annotations: {config.kubernetes.io/path: shared/etc.yaml}}
data: {mode: base}
---
apiVersion: apps/v1
kind: DaemonSet
metadata: {name: agent, annotations: {config.kubernetes.io/path: app/a.yaml}}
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
metadata: {name: other, annotations: {config.kubernetes.io/path: apps/a.yaml}}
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
