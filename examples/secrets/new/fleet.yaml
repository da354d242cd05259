defaultNamespace: shop
helm:
  valuesFrom:
  - secretKeyRef: {name: db, namespace: shop, key: values.yaml}
