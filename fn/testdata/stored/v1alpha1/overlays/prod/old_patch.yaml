apiVersion: v1
kind: ServiceAccount
metadata:
  name: old
  annotations:
    config.kubernetes.io/local-config: "true"
$patch: delete
