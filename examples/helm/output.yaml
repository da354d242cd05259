---
# Source: agent/templates/etc.yaml
apiVersion: v1
kind: ConfigMap
metadata:
  name: agent-etc
data:
  agent.conf: |
    [main]
    workers = 2
---
# Source: agent/templates/etc.yaml
apiVersion: v1
kind: ConfigMap
metadata:
  name: agent-etc-big
data:
  agent.conf: |
    [main]
    workers = 16

---
# Source: agent/templates/agent.yaml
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
# Source: agent/templates/agent.yaml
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
