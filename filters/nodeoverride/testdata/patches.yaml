why: The patch comes first, so its affinity is narrowed and conf finds the volume that it adds.
nodeOverrides:
  agent:
    labels:
    - name: gpu
      label: {key: gpu, values: ["true"]}
      patch:
        spec:
          template:
            spec:
              affinity:
                nodeAffinity:
                  requiredDuringSchedulingIgnoredDuringExecution:
                    nodeSelectorTerms: [{matchExpressions: [{key: zone, operator: Exists}]}]
              containers:
              - {name: main, volumeMounts: [{name: gpu, mountPath: /etc/gpu}]}
              volumes: [{name: gpu, configMap: {name: gpu}}]
      conf: {gpu: {share: 4}}
    hosts:
    - name: a
      patch:
      - {op: add, path: /spec/template/spec/containers/0/args, value: [--debug]}
---
apiVersion: v1
kind: ConfigMap
metadata: {name: gpu}
data: {gpu.yaml: "share: 1"}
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
