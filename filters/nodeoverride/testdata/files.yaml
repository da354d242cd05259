why: The name that the pod sees wins, however it gets it. Only changed stores are copied, and every use of one follows.
nodeOverrides:
  agent:
    labels:
    - name: big
      label: {key: pool, values: [big]}
      conf:
        agent: {main: {mode: big}}
        logging: {level: debug}
        APP_WORKERS: 16
        LEVEL: yes
        /run/b/token: hunter3
        ConfigMap/extra/token: !!binary /w==
        old: null
        motd: hello
        unused.ini: {a: {b: c}}
---
apiVersion: v1
kind: Secret
metadata: {name: etc}
data:
  agent.conf: W21haW5dCm1vZGUgPSBiYXNlCg==
  agent-node.conf: W21haW5dCm1vZGUgPSBiYXNlCg== # mounted as agent.conf
  token: b2xk
  unused.ini: ""
stringData:
  token: newer
---
apiVersion: v1
kind: ConfigMap
metadata: {name: log}
binaryData:
  v2: bGV2ZWw6IGluZm8K
---
apiVersion: v1
kind: ConfigMap
metadata: {name: env}
data: {WORKERS: "2", VERBOSE: "no"}
---
apiVersion: v1
kind: ConfigMap
metadata: {name: extra}
data: {token: x, old: x}
---
apiVersion: v1
kind: ConfigMap
metadata: {name: same}
data: {motd: hello}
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
      initContainers:
      - name: setup
        env:
        - {name: LEVEL, valueFrom: {configMapKeyRef: {name: env, key: VERBOSE}}}
      containers:
      - name: main
        envFrom:
        - {prefix: APP_, configMapRef: {name: env}}
        volumeMounts:
        - {name: etc, mountPath: /etc/agent.conf, subPath: agent-node.conf}
        - {name: etc, mountPath: /run/b/token, subPath: token}
        - {name: log, mountPath: /etc/log, subPath: nested}
        - {name: all, mountPath: /run/a}
      volumes:
      - {name: etc, secret: {secretName: etc}}
      - {name: log, configMap: {name: log, items: [{key: v2, path: nested/logging.yaml}]}}
      - {name: all, projected: {sources: [{configMap: {name: extra}}, {configMap: {name: same}}]}}
