apiVersion: strata.krm/v1alpha1
kind: Strata
metadata: {name: renames}
spec:
  renames:
  - {kind: Service, name: store, to: depot}
