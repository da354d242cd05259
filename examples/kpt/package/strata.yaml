apiVersion: strata.krm/v1alpha1
kind: Strata
metadata:
  name: nodes
  annotations:
    config.kubernetes.io/local-config: "true"
spec:
  nodeOverrides:
    agent:
      labels:
      - name: big
        label: {key: pool, values: [big]}
        conf:
          agent:
            main: {workers: 16}
