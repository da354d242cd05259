apiVersion: strata.krm/v1alpha1
kind: Strata
metadata:
  name: nodes
spec:
  nodeOverrides:
    agent:
      labels:
      - name: big
        label: {key: pool, values: [big]}
        conf:
          agent:
            main: {workers: 16}
