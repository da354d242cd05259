# The node agent.
apiVersion: apps/v1
kind: DaemonSet
metadata:
  name: agent-edge-1-de9e345c
  annotations:
    strata.krm/applied: '[{"by":"strata.yaml#s","via":"strata.yaml#s","generated":true}]'
spec:
  selector:
    matchLabels: {app: agent, strata.krm/variant: edge-1-de9e345c}
  template:
    metadata:
      labels: {app: agent, strata.krm/variant: edge-1-de9e345c}
      annotations:
        strata.krm/content-hash: 3a3e59c10a5a6433
    spec:
      containers:
      - name: agent
        image: example.com/agent:1.0 # pinned
      volumes:
      - name: etc
        configMap:
          name: etc-edge-1-de9e345c-810b7f0bb1
      - {name: tmp, emptyDir: {}}
      affinity:
        nodeAffinity:
          requiredDuringSchedulingIgnoredDuringExecution:
            nodeSelectorTerms:
            - matchExpressions:
              - key: kubernetes.io/hostname
                operator: In
                values:
                - edge-1
