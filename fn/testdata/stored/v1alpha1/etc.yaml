apiVersion: v1
kind: ConfigMap
metadata:
  name: etc-1a997d6e4a
  annotations:
    strata.krm/applied: '[{"by":"strata.yaml#s","via":"strata.yaml#s","edits":[{"path":"metadata.name","old":"etc","new":"etc-1a997d6e4a"}]}]'
data:
  agent.conf: |
    [main]
    workers = 2
