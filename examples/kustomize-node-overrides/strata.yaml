apiVersion: strata.krm/v1alpha1
kind: Strata
metadata:
  name: nodes
  annotations: {config.kubernetes.io/function: "exec: {path: strata}"}
spec:
  nodeOverrides:
    agent:
      labels:
      - name: big
        label: {key: pool, values: [big]}
        conf: {agent.conf: {DEFAULT: {workers: 16}}}
