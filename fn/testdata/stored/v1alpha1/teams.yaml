apiVersion: automation.kubensync.com/v1alpha1
kind: ManagedResource
metadata:
  name: teams
  annotations:
    config.kubernetes.io/local-config: "true"
spec:
  namespaceSelector: {regex: shop|blog}
  template:
    literal: |
      apiVersion: v1
      kind: ConfigMap
      metadata:
        name: team
        namespace: {{ .Namespace.Name }}
