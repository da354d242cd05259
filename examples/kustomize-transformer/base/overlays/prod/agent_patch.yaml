kind: DaemonSet
metadata:
  name: agent
spec:
  minReadySeconds: 30
