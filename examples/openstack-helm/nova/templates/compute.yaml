apiVersion: v1
kind: Secret
metadata:
  name: nova-etc
stringData:
  nova-compute.conf: |
    [DEFAULT]
    debug = false
---
apiVersion: apps/v1
kind: DaemonSet
metadata:
  name: nova-compute-default
spec:
  selector:
    matchLabels: {application: nova}
  template:
    metadata:
      labels: {application: nova}
    spec:
      containers:
      - name: nova-compute
        image: registry.example/nova:1
        volumeMounts:
        - {name: etc, mountPath: /etc/nova/nova.conf, subPath: nova-compute.conf}
      volumes:
      - name: etc
        secret: {secretName: nova-etc}
