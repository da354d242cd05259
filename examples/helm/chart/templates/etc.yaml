apiVersion: v1
kind: ConfigMap
metadata:
  name: agent-etc
data:
  agent.conf: |
    [main]
    workers = {{ .Values.workers }}
