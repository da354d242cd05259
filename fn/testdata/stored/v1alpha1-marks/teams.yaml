apiVersion: automation.kubensync.com/v1alpha1
kind: ManagedResource
metadata:
  name: teams
  annotations:
    config.kubernetes.io/local-config: "true"
spec:
  template:
    literal: "{apiVersion: v1, kind: ServiceAccount, metadata: {name: team, namespace: shop}, automountServiceAccountToken: false}"
