apiVersion: v1
kind: ConfigMap
metadata:
  name: shop
data:
  version: {{ .Chart.Version }}
