apiVersion: v1
kind: ConfigMap
metadata:
  name: team-9f611dd1ed
  namespace: shop
  annotations:
    strata.krm/applied: '[{"by":"teams.yaml#teams","via":"strata.yaml#s","replaced":true,"was":"apiVersion: v1\nkind: ConfigMap\nmetadata:\n  name: team\n  namespace: shop\ndata:\n  k: mine\n"},{"by":"strata.yaml#s","via":"strata.yaml#s","edits":[{"path":"metadata.name","old":"team","new":"team-9f611dd1ed"}]}]'
