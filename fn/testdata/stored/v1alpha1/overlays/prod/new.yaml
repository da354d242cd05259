apiVersion: v1
kind: ServiceAccount
metadata:
  name: new
  annotations:
    config.kubernetes.io/local-config: "true"
