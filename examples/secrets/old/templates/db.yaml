apiVersion: v1
kind: ConfigMap
metadata:
  name: db
data:
  url: app:{{ .Values.password }}@db-1
