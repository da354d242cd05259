apiVersion: v1
kind: ConfigMap
metadata:
  name: shop
data:
  version: 1.4.2
