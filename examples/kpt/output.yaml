apiVersion: apps/v1
kind: DaemonSet
metadata:
  name: agent
  annotations:
    strata.krm/applied: '[{"by":"strata.yaml#nodes","via":"strata.yaml#nodes","edits":[{"path":"spec.template.spec.affinity","new":{}},{"path":"spec.template.spec.affinity.nodeAffinity","new":{}},{"path":"spec.template.spec.affinity.nodeAffinity.requiredDuringSchedulingIgnoredDuringExecution","new":{}},{"path":"spec.template.spec.affinity.nodeAffinity.requiredDuringSchedulingIgnoredDuringExecution.nodeSelectorTerms","new":[]},{"path":"spec.template.spec.affinity.nodeAffinity.requiredDuringSchedulingIgnoredDuringExecution.nodeSelectorTerms[0]","digest":"68d8481d1c62123e"}]}]'
spec:
  selector:
    matchLabels: {app: agent}
  template:
    metadata:
      labels: {app: agent}
    spec:
      containers:
      - name: agent
        image: example.com/agent:1.0
        volumeMounts:
        - {name: etc, mountPath: /etc/agent}
      volumes:
      - name: etc
        configMap:
          name: agent-etc
      affinity:
        nodeAffinity:
          requiredDuringSchedulingIgnoredDuringExecution:
            nodeSelectorTerms:
            - matchExpressions:
              - key: pool
                operator: NotIn
                values:
                - big
---
apiVersion: v1
kind: ConfigMap
metadata:
  name: agent-etc
data:
  agent.conf: |
    [main]
    workers = 2
---
apiVersion: v1
kind: ConfigMap
metadata:
  name: agent-etc-big
  annotations:
    strata.krm/applied: '[{"by":"strata.yaml#nodes","via":"strata.yaml#nodes","generated":true}]'
data:
  agent.conf: |
    [main]
    workers = 16
---
apiVersion: apps/v1
kind: DaemonSet
metadata:
  name: agent-big
  annotations:
    strata.krm/applied: '[{"by":"strata.yaml#nodes","via":"strata.yaml#nodes","generated":true}]'
spec:
  selector:
    matchLabels: {app: agent, strata.krm/variant: big}
  template:
    metadata:
      labels: {app: agent, strata.krm/variant: big}
      annotations:
        strata.krm/content-hash: b9a7a92d69035148
    spec:
      containers:
      - name: agent
        image: example.com/agent:1.0
        volumeMounts:
        - {name: etc, mountPath: /etc/agent}
      volumes:
      - name: etc
        configMap:
          name: agent-etc-big
      affinity:
        nodeAffinity:
          requiredDuringSchedulingIgnoredDuringExecution:
            nodeSelectorTerms:
            - matchExpressions:
              - key: pool
                operator: In
                values:
                - big
