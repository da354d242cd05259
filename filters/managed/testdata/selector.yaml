# Regex and labels must both hold. Results come by namespace, and a numeric name stays a string.
apiVersion: automation.kubensync.com/v1alpha1
kind: ManagedResource
metadata: {name: pick}
spec:
  namespaceSelector:
    regex: ^(dev|1)
    labelSelector:
      matchLabels: {team: "7"}
      matchExpressions: [{key: kubernetes.io/metadata.name, operator: NotIn, values: [dev-c]}]
  template:
    literal: |
      apiVersion: v1
      kind: ConfigMap
      metadata: {name: out, namespace: {{ .Namespace.Name }}}
      data:
        team: {{ .Namespace.Labels.team }}
---
apiVersion: v1
kind: Namespace
metadata: {name: dev-a, labels: {team: 7}}
---
apiVersion: v1
kind: Namespace
metadata: {name: "123", labels: {team: "7"}}
---
apiVersion: v1
kind: Namespace
metadata: {name: dev-b}
---
apiVersion: v1
kind: Namespace
metadata: {name: dev-c, labels: {team: "7"}}
---
apiVersion: v1
kind: Namespace
metadata: {name: prod, labels: {team: "7"}}
---
apiVersion: v1
kind: Namespace
metadata: {name: dev-local, labels: {team: "7"}, annotations: {config.kubernetes.io/local-config: "true"}}
