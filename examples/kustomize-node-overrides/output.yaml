apiVersion: v1
data:
  agent.conf: |
    [DEFAULT]
    workers = 2
    debug = false
kind: ConfigMap
metadata:
  name: agent-etc
---
apiVersion: v1
data:
  agent.conf: |
    [DEFAULT]
    workers = 16
    debug = false
kind: ConfigMap
metadata:
  name: agent-etc-big
---
apiVersion: apps/v1
kind: DaemonSet
metadata:
  name: agent
spec:
  selector:
    matchLabels:
      app: agent
  template:
    metadata:
      labels:
        app: agent
    spec:
      affinity:
        nodeAffinity:
          requiredDuringSchedulingIgnoredDuringExecution:
            nodeSelectorTerms:
            - matchExpressions:
              - key: pool
                operator: NotIn
                values:
                - big
      containers:
      - image: example.com/agent:1.0
        name: agent
        volumeMounts:
        - mountPath: /etc/agent
          name: etc
      volumes:
      - configMap:
          name: agent-etc
        name: etc
---
apiVersion: apps/v1
kind: DaemonSet
metadata:
  name: agent-big
spec:
  selector:
    matchLabels:
      app: agent
      strata.krm/variant: big
  template:
    metadata:
      annotations:
        strata.krm/content-hash: 134fd69f07cf14de
      labels:
        app: agent
        strata.krm/variant: big
    spec:
      affinity:
        nodeAffinity:
          requiredDuringSchedulingIgnoredDuringExecution:
            nodeSelectorTerms:
            - matchExpressions:
              - key: pool
                operator: In
                values:
                - big
      containers:
      - image: example.com/agent:1.0
        name: agent
        volumeMounts:
        - mountPath: /etc/agent
          name: etc
      volumes:
      - configMap:
          name: agent-etc-big
        name: etc
