apiVersion: v1
kind: ServiceAccount
metadata:
  name: old
  annotations:
    config.kubernetes.io/local-config: "true"
    strata.krm/applied: '[{"by":"strata.yaml#s","overlays":{"bundle":".","names":["prod"],"digest":"086bc51517f2ee49"}}]'
