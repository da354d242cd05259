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
          agent.conf:
            DEFAULT: {workers: 16}
        patch:
          spec:
            template:
              spec:
                containers:
                - name: agent
                  resources:
                    requests: {memory: 2Gi}
      hosts:
      - name: node-7
        conf:
          agent.conf:
            DEFAULT: {debug: true}
