why: A patch must leave a DaemonSet of the same pods.
nodeOverrides:
  agent:
    hosts:
    - {name: a, patch: {metadata: {name: other, namespace: other}}}
    - {name: b, patch: {spec: {selector: {matchLabels: {more: x}}}}}
    - {name: c, patch: {spec: {template: {metadata: {labels: {app: other}}}}}}
    - {name: d, patch: {$patch: delete}}
    - {name: e, patch: [{op: remove, path: /spec/nothing}]}
    - {name: f, patch: [{op: add, path: /spec/template/spec/affinity, value: text}]}
    - {name: g, patch: [{op: remove, path: /metadata}]}
    - {name: h, patch: [{op: remove, path: /spec/template/spec}]}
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
      - {name: main, volumeMounts: [{name: etc, mountPath: /etc/agent}]}
      volumes:
      - {name: etc, configMap: {name: etc}}
