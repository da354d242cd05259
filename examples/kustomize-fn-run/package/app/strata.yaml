apiVersion: strata.krm/v1alpha1
kind: Strata
metadata:
  name: names
  annotations:
    config.kubernetes.io/function: |
      exec: {path: strata}
spec:
  renames:
  - {kind: ServiceAccount, prefix: eu-}
