apiVersion: v1
kind: Namespace
metadata:
  name: platform
---
apiVersion: v1
kind: Namespace
metadata:
  name: team-checkout
  labels: {team: checkout}
  annotations: {example.com/pods: "40"}
---
apiVersion: v1
kind: Namespace
metadata:
  name: team-search
  labels: {team: search}
---
apiVersion: v1
kind: ResourceQuota
metadata:
  name: pods
  namespace: team-search
spec:
  hard: {pods: "200"}
