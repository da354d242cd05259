# The node agent.
apiVersion: apps/v1
kind: DaemonSet
metadata:
  name: agent
  annotations:
    strata.krm/applied: '[{"by":"strata.yaml#s","overlays":{"bundle":".","names":["prod"],"digest":"086bc51517f2ee49"}},{"by":"strata.yaml#s","via":"strata.yaml#s","edits":[{"path":"spec.template.spec.affinity","new":{}},{"path":"spec.template.spec.affinity.nodeAffinity","new":{}},{"path":"spec.template.spec.affinity.nodeAffinity.requiredDuringSchedulingIgnoredDuringExecution","new":{}},{"path":"spec.template.spec.affinity.nodeAffinity.requiredDuringSchedulingIgnoredDuringExecution.nodeSelectorTerms","new":[]},{"path":"spec.template.spec.affinity.nodeAffinity.requiredDuringSchedulingIgnoredDuringExecution.nodeSelectorTerms[0]","digest":"ce44832c3733932c"}]},{"by":"strata.yaml#s","via":"strata.yaml#s","edits":[{"path":"spec.template.spec.volumes[0].configMap.name","old":"etc","new":"etc-1a997d6e4a"}]}]'
spec:
  selector:
    matchLabels: {app: agent}
  template:
    metadata:
      labels: {app: agent}
    spec:
      containers:
      - name: agent
        image: example.com/agent:1.0 # pinned
      volumes:
      - name: etc
        configMap:
          name: etc-1a997d6e4a
      - {name: tmp, emptyDir: {}}
      affinity:
        nodeAffinity:
          requiredDuringSchedulingIgnoredDuringExecution:
            nodeSelectorTerms:
            - matchExpressions:
              - key: kubernetes.io/hostname
                operator: NotIn
                values:
                - edge-1
