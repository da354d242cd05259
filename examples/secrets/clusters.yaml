apiVersion: fleet.cattle.io/v1alpha1
kind: Cluster
metadata: {name: eu}
---
apiVersion: v1
kind: Secret
metadata: {name: db, namespace: shop}
stringData:
  values.yaml: "password: not-a-real-pa55word"
