apiVersion: strata.krm/v1alpha1
kind: Strata
metadata:
  name: agent
  annotations:
    config.kubernetes.io/function: |
      exec: {path: strata}
spec:
  overlays: [prod]
  nodeOverrides:
    agent:
      labels:
      - name: big
        label: {key: pool, values: [big]}
        conf:
          agent:
            main: {workers: 16}
  renames:
  - {kind: DaemonSet, name: agent, to: node-agent-default}
