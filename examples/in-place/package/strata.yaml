apiVersion: strata.krm/v1alpha1
kind: Strata
metadata:
  name: site
  annotations:
    config.kubernetes.io/function: |
      exec: {path: strata}
spec:
  conf:
    ConfigMap/cfg/nic: bond0
