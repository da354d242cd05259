apiVersion: v1
kind: Secret
metadata:
  name: east
  namespace: argocd
  labels:
    argocd.argoproj.io/secret-type: cluster
    env: prod
stringData:
  name: east
  server: https://east.example.com
---
apiVersion: v1
kind: Secret
metadata:
  name: west
  namespace: argocd
  labels:
    argocd.argoproj.io/secret-type: cluster
    env: dev
stringData:
  name: west
  server: https://west.example.com
