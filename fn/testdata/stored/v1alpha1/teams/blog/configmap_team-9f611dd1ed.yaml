apiVersion: v1
kind: ConfigMap
metadata:
  name: team-9f611dd1ed
  namespace: blog
  annotations:
    strata.krm/applied: '[{"by":"teams.yaml#teams","via":"strata.yaml#s","generated":true}]'
