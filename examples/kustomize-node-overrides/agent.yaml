apiVersion: v1
kind: ConfigMap
metadata:
  name: agent-etc
data:
  agent.conf: |
    [DEFAULT]
    workers = 2
    debug = false
---
apiVersion: apps/v1
kind: DaemonSet
metadata:
  name: agent
spec:
  selector:
    matchLabels: {app: agent}
  template:
    metadata:
      labels: {app: agent}
    spec:
      containers:
      - name: agent
        image: example.com/agent:1.0
        volumeMounts:
        - {name: etc, mountPath: /etc/agent}
      volumes:
      - name: etc
        configMap: {name: agent-etc}
