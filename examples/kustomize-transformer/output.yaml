apiVersion: v1
data:
  agent.conf: |
    [main]
    workers = 2
kind: ConfigMap
metadata:
  name: eu-node-agent-etc-2f2k678bc8
  namespace: infra
---
apiVersion: v1
data:
  agent.conf: |
    [main]
    workers = 16
kind: ConfigMap
metadata:
  name: eu-node-agent-etc-big-4tmmkkggb7
  namespace: infra
---
apiVersion: v1
data:
  REGION: eu
kind: ConfigMap
metadata:
  name: eu-region-g42579td8k
  namespace: infra
---
apiVersion: apps/v1
kind: DaemonSet
metadata:
  name: eu-node-agent-big
  namespace: infra
spec:
  minReadySeconds: 30
  selector:
    matchLabels:
      app: agent
      strata.krm/variant: big
  template:
    metadata:
      annotations:
        strata.krm/content-hash: b9a7a92d69035148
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
          name: eu-node-agent-etc-big-4tmmkkggb7
        name: etc
---
apiVersion: apps/v1
kind: DaemonSet
metadata:
  name: eu-node-agent-default
  namespace: infra
spec:
  minReadySeconds: 30
  revisionHistoryLimit: 3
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
          name: eu-node-agent-etc-2f2k678bc8
        name: etc
