apiVersion: apps/v1
kind: DaemonSet
metadata:
  name: router
spec:
  selector:
    matchLabels:
      app: router
  template:
    metadata:
      labels:
        app: router
    spec:
      containers:
      - name: router
        image: example.com/router:1.0
        args: [--config=/etc/router/router.toml, --iface=eth0]
        volumeMounts:
        - name: etc
          mountPath: /etc/router
      volumes:
      - name: etc
        configMap:
          name: router-etc
      affinity:
        nodeAffinity:
          requiredDuringSchedulingIgnoredDuringExecution:
            nodeSelectorTerms:
            - matchExpressions:
              - key: pool
                operator: NotIn
                values:
                - edge
              matchFields:
              - key: metadata.name
                operator: NotIn
                values:
                - edge-1
              - key: metadata.name
                operator: NotIn
                values:
                - rack1-a
              - key: metadata.name
                operator: NotIn
                values:
                - rack1-b
              - key: metadata.name
                operator: NotIn
                values:
                - rack2-a
---
apiVersion: apps/v1
kind: DaemonSet
metadata:
  name: router-edge
spec:
  selector:
    matchLabels:
      app: router
      strata.krm/variant: edge
  template:
    metadata:
      labels:
        app: router
        strata.krm/variant: edge
    spec:
      containers:
      - name: router
        image: example.com/router:1.0
        args: [--config=/etc/router/router.toml, --iface=eno2]
        volumeMounts:
        - name: etc
          mountPath: /etc/router
        env:
        - name: MODE
          value: edge
      volumes:
      - name: etc
        configMap:
          name: router-etc
      affinity:
        nodeAffinity:
          requiredDuringSchedulingIgnoredDuringExecution:
            nodeSelectorTerms:
            - matchExpressions:
              - key: pool
                operator: In
                values:
                - edge
              matchFields:
              - key: metadata.name
                operator: NotIn
                values:
                - edge-1
              - key: metadata.name
                operator: NotIn
                values:
                - rack1-a
              - key: metadata.name
                operator: NotIn
                values:
                - rack1-b
              - key: metadata.name
                operator: NotIn
                values:
                - rack2-a
---
apiVersion: apps/v1
kind: DaemonSet
metadata:
  name: router-inventory-4301d0a9
spec:
  selector:
    matchLabels:
      app: router
      strata.krm/variant: inventory-4301d0a9
  template:
    metadata:
      labels:
        app: router
        strata.krm/variant: inventory-4301d0a9
    spec:
      containers:
      - name: router
        image: example.com/router:1.0
        args: [--config=/etc/router/router.toml, --iface=eno2]
        volumeMounts:
        - name: etc
          mountPath: /etc/router
          subPathExpr: $(STRATA_NODE_NAME)
        env:
        - name: MODE
          value: edge
        - name: STRATA_NODE_NAME
          valueFrom:
            fieldRef:
              fieldPath: spec.nodeName
      volumes:
      - name: etc
        projected:
          sources:
          - configMap:
              name: router-etc-inventory-bdad41740a
              items:
              - key: router.toml
                path: edge-1/router.toml
      affinity:
        nodeAffinity:
          requiredDuringSchedulingIgnoredDuringExecution:
            nodeSelectorTerms:
            - matchFields:
              - key: metadata.name
                operator: In
                values:
                - edge-1
---
apiVersion: apps/v1
kind: DaemonSet
metadata:
  name: router-inventory
spec:
  selector:
    matchLabels:
      app: router
      strata.krm/variant: inventory
  template:
    metadata:
      labels:
        app: router
        strata.krm/variant: inventory
    spec:
      containers:
      - name: router
        image: example.com/router:1.0
        args: [--config=/etc/router/router.toml, --iface=eth0]
        volumeMounts:
        - name: etc
          mountPath: /etc/router
          subPathExpr: $(STRATA_NODE_NAME)
        env:
        - name: STRATA_NODE_NAME
          valueFrom:
            fieldRef:
              fieldPath: spec.nodeName
      volumes:
      - name: etc
        projected:
          sources:
          - configMap:
              name: router-etc-inventory-dcb38e7c88
              items:
              - key: rack1-a_router.toml
                path: rack1-a/router.toml
              - key: rack1-b_router.toml
                path: rack1-b/router.toml
              - key: rack2-a_router.toml
                path: rack2-a/router.toml
      affinity:
        nodeAffinity:
          requiredDuringSchedulingIgnoredDuringExecution:
            nodeSelectorTerms:
            - matchFields:
              - key: metadata.name
                operator: In
                values:
                - rack1-a
            - matchFields:
              - key: metadata.name
                operator: In
                values:
                - rack1-b
            - matchFields:
              - key: metadata.name
                operator: In
                values:
                - rack2-a
---
apiVersion: v1
kind: ConfigMap
metadata:
  name: router-etc
data:
  router.toml: |
    [bgp]
    id = "0.0.0.0"
    asn = 65000
---
apiVersion: v1
kind: ConfigMap
metadata:
  name: router-etc-inventory-bdad41740a
immutable: true
data:
  router.toml: |
    [bgp]
    id = "192.0.2.4"
    asn = 65100
---
apiVersion: v1
kind: ConfigMap
metadata:
  name: router-etc-inventory-dcb38e7c88
immutable: true
data:
  rack1-a_router.toml: |
    [bgp]
    id = "192.0.2.1"
    asn = 65001
  rack1-b_router.toml: |
    [bgp]
    id = "192.0.2.2"
    asn = 65001
  rack2-a_router.toml: |
    [bgp]
    id = "192.0.2.3"
    asn = 65002
