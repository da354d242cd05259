why: A generated name must be free, and short enough.
nodeOverrides:
  agent:
    labels:
    - {name: big, label: {key: pool, values: [big]}, conf: {mode: big}}
    - {name: a-name-that-leaves-no-room-for-the-name-of-the-daemon-set-too, label: {key: pool, values: [a]}}
---
apiVersion: v1
kind: ConfigMap
metadata: {name: etc}
data: {mode: base}
---
apiVersion: v1
kind: ConfigMap
metadata: {name: etc-big}
data: {}
---
apiVersion: apps/v1
kind: DaemonSet
metadata: {name: agent}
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
metadata: {name: agent-big}
spec:
  selector:
    matchLabels: {app: agent}
  template:
    metadata:
      labels: {app: agent}
    spec:
      {}
