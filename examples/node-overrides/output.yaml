apiVersion: v1
kind: ConfigMap
metadata:
  name: agent-etc
data:
  agent.conf: |
    [DEFAULT]
    workers = 2
    debug = false
---
apiVersion: v1
kind: ConfigMap
metadata:
  name: agent-etc-big
data:
  agent.conf: |
    [DEFAULT]
    workers = 16
    debug = false
---
apiVersion: v1
kind: ConfigMap
metadata:
  name: agent-etc-node-7-1294e6fd
data:
  agent.conf: |
    [DEFAULT]
    workers = 2
    debug = true
---
apiVersion: apps/v1
kind: DaemonSet
metadata:
  name: agent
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
        configMap: {name: agent-etc}
      affinity:
        nodeAffinity:
          requiredDuringSchedulingIgnoredDuringExecution:
            nodeSelectorTerms:
            - matchExpressions:
              - key: kubernetes.io/hostname
                operator: NotIn
                values:
                - node-7
              - key: pool
                operator: NotIn
                values:
                - big
---
apiVersion: apps/v1
kind: DaemonSet
metadata:
  name: agent-big
spec:
  selector:
    matchLabels: {app: agent, strata.krm/variant: big}
  template:
    metadata:
      labels: {app: agent, strata.krm/variant: big}
      annotations:
        strata.krm/content-hash: 134fd69f07cf14de
    spec:
      containers:
      - name: agent
        image: example.com/agent:1.0
        volumeMounts:
        - {name: etc, mountPath: /etc/agent}
        resources:
          requests: {memory: 2Gi}
      volumes:
      - name: etc
        configMap: {name: agent-etc-big}
      affinity:
        nodeAffinity:
          requiredDuringSchedulingIgnoredDuringExecution:
            nodeSelectorTerms:
            - matchExpressions:
              - key: pool
                operator: In
                values:
                - big
              - key: kubernetes.io/hostname
                operator: NotIn
                values:
                - node-7
---
apiVersion: apps/v1
kind: DaemonSet
metadata:
  name: agent-node-7-1294e6fd
spec:
  selector:
    matchLabels: {app: agent, strata.krm/variant: node-7-1294e6fd}
  template:
    metadata:
      labels: {app: agent, strata.krm/variant: node-7-1294e6fd}
      annotations:
        strata.krm/content-hash: 20abcbd48271f118
    spec:
      containers:
      - name: agent
        image: example.com/agent:1.0
        volumeMounts:
        - {name: etc, mountPath: /etc/agent}
      volumes:
      - name: etc
        configMap: {name: agent-etc-node-7-1294e6fd}
      affinity:
        nodeAffinity:
          requiredDuringSchedulingIgnoredDuringExecution:
            nodeSelectorTerms:
            - matchExpressions:
              - key: kubernetes.io/hostname
                operator: In
                values:
                - node-7
