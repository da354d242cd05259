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
