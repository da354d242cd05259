apiVersion: strata.krm/v1alpha1
kind: Strata
metadata:
  name: shop
  annotations:
    config.kubernetes.io/function: |
      exec: {path: strata}
spec:
  source: ../overlays/bundle
  cluster:
    labels: {env: prod}
