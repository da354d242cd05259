apiVersion: v1
kind: ServiceAccount
metadata:
  name: eu-web
  annotations:
    strata.krm/applied: '[{"by":"app/strata.yaml#names","via":"app/strata.yaml#names","edits":[{"path":"metadata.name","old":"web","new":"eu-web"}]}]'
---
apiVersion: v1
kind: ServiceAccount
metadata:
  name: batch
