apiVersion: v1
kind: ServiceAccount
metadata:
  name: dev
  annotations:
    config.kubernetes.io/local-config: "true"
