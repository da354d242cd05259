apiVersion: v1
kind: Namespace
metadata:
  name: shop
---
{apiVersion: v1, kind: ServiceAccount, metadata: {name: team, namespace: shop, annotations: {strata.krm/applied: '[{"by":"teams.yaml#teams","via":"strata.yaml#s","replaced":true,"was":"apiVersion: v1\nkind: ServiceAccount\nmetadata:\n  name: team\n  namespace: shop\n","result":"e20309ab34ecaa07"}]'}}, automountServiceAccountToken: false}
