# An input with no Namespace is more likely a mistake than a wish for nothing.
apiVersion: automation.kubensync.com/v1alpha1
kind: ManagedResource
metadata: {name: lost}
spec:
  template:
    literal: |
      apiVersion: v1
      kind: ConfigMap
      metadata: {name: out, namespace: {{ .Namespace.Name }}}
      data:
        a: b
