apiVersion: fleet.cattle.io/v1alpha1
kind: Cluster
metadata:
  name: eu-1
  labels: {env: prod, region: eu}
spec:
  templateValues: {replicas: 3}
---
apiVersion: fleet.cattle.io/v1alpha1
kind: Cluster
metadata:
  name: lab
  labels: {env: dev, region: us}
spec:
  templateValues: {replicas: 1}
---
apiVersion: fleet.cattle.io/v1alpha1
kind: ClusterGroup
metadata:
  name: production
spec:
  selector:
    matchLabels: {env: prod}
---
apiVersion: fleet.cattle.io/v1alpha1
kind: GitRepo
metadata:
  name: shop
spec:
  targets:
  - clusterSelector: {}
