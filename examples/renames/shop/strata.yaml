apiVersion: strata.krm/v1alpha1
kind: Strata
metadata:
  name: renames
spec:
  renames:
  - {kind: ConfigMap, name: web, to: web-settings}
  - {kind: ServiceAccount, prefix: shop-}
  - {kind: Secret, hash: true}
