apiVersion: v1
kind: ConfigMap
metadata:
  name: cfg
data:
  nic: eth0
