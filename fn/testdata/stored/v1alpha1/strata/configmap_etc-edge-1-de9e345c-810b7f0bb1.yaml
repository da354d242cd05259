apiVersion: v1
kind: ConfigMap
metadata:
  name: etc-edge-1-de9e345c-810b7f0bb1
  annotations:
    strata.krm/applied: '[{"by":"strata.yaml#s","via":"strata.yaml#s","generated":true}]'
data:
  agent.conf: |
    [main]
    workers = 1
