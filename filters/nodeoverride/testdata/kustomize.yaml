why: Under kustomize build the key, a patch and references use earlier names, and a copy drops its history but is hashed.
nodeOverrides:
  agent:
    labels:
    - name: big
      label: {key: pool, values: [big]}
      conf: {agent: {main: {ratio: 1.1, quoted: "1.10"}}}
      patch: {metadata: {name: agent, namespace: default}, spec: {minReadySeconds: 5}}
---
apiVersion: v1
kind: ConfigMap
metadata:
  name: prod-etc
  namespace: prod
  annotations:
    kustomize.config.k8s.io/id: "name: prod-etc"
    internal.config.kubernetes.io/previousKinds: ConfigMap
    internal.config.kubernetes.io/previousNames: etc
    internal.config.kubernetes.io/previousNamespaces: default
    internal.config.kubernetes.io/prefixes: prod-
    internal.config.kubernetes.io/needsHashSuffix: enabled
data: {agent.conf: ""}
---
apiVersion: apps/v1
kind: DaemonSet
metadata:
  name: prod-agent
  namespace: prod
  annotations:
    kustomize.config.k8s.io/id: "name: prod-agent"
    internal.config.kubernetes.io/previousKinds: DaemonSet
    internal.config.kubernetes.io/previousNames: agent
    internal.config.kubernetes.io/previousNamespaces: default
    internal.config.kubernetes.io/prefixes: prod-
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
