why: A conf key must name one file that can take the change.
nodeOverrides:
  agent:
    hosts:
    - name: a
      conf:
        ceph.conf: {global: {key: hunter2}}
        app: hunter2
        run.sh: {KEY: hunter2}
        run: hunter2
        broken: {a: hunter2}
        pinned: null
        app.ini: {main: {key: "hunter2\r"}}
---
{apiVersion: v1, kind: Secret, metadata: {name: keys}, data: {broken: hunter2, pinned: eA==}}
---
apiVersion: v1
kind: ConfigMap
metadata: {name: etc}
data: {app.ini: "", app.json: "", run.sh: "KEY=hunter2"}
---
apiVersion: apps/v1
kind: DaemonSet
metadata: {name: agent}
spec:
  selector:
    matchLabels: {app: agent}
  template:
    metadata:
      labels: {app: agent}
    spec:
      containers:
      - name: main
        env: [{name: PINNED, valueFrom: {secretKeyRef: {name: keys, key: pinned}}}]
        volumeMounts: [{name: etc, mountPath: /etc/agent}]
      volumes:
      - {name: etc, configMap: {name: etc}}
      - {name: ceph, configMap: {name: ceph-etc}}
