why: >
  Rows that differ only in a file share a DaemonSet. A mount that sees no such file keeps its volume. A row that
  extends an entry with a variable is in another group, a skipped row has no pod, and a host entry beats a row.
nodeOverrides:
  agent:
    labels:
    - {name: edge, label: {key: pool, values: [edge]}, env: {MODE: edge, OLD: null}, args: {--iface: eno2}}
    hosts:
    - {name: n2, skip: true}
    inventory:
      from: ConfigMap/hosts/hosts.csv
      each:
        skip: "{{ .Host.retired }}"
        conf: {agent.conf: {bgp: {id: "{{ .Host.ip }}"}}}
---
apiVersion: v1
kind: ConfigMap
metadata: {name: hosts, annotations: {config.kubernetes.io/local-config: "true"}}
data:
  hosts.csv: |
    name,ip,extends,retired
    n1,192.0.2.1,,
    n2,192.0.2.2,,no
    n3,192.0.2.3,edge,
    n4,,,yes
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
      containers:
      - name: agent
        args: [--iface, eth0]
        env: [{name: OLD, value: x}]
        volumeMounts:
        - {name: etc, mountPath: /etc/agent.conf, subPath: agent.conf}
        - {name: etc, mountPath: /etc/other, subPath: other}
      volumes:
      - {name: etc, secret: {secretName: etc, defaultMode: 0400}}
---
apiVersion: v1
kind: Secret
metadata:
  name: etc
stringData:
  agent.conf: |
    [bgp]
    id = 0.0.0.0
  other: text
