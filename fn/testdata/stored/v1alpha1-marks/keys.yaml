apiVersion: v1
kind: Secret
metadata:
  name: keys
  annotations:
    strata.krm/applied: '[{"by":"strata.yaml#s","via":"strata.yaml#s","conf":"b2d7408d17f0fe2d","files":{"run.sh":"ec084a586691e873"}}]'
stringData:
  run.sh: |
    start
    wait
