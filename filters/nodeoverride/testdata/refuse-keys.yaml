why: A key must name one DaemonSet, once.
nodeOverrides:
  agent: {}
  agnet: {}
  nova_compute: {}
  one/agent: {}
  one/x_agent: {}
---
apiVersion: apps/v1
kind: DaemonSet
metadata: {name: agent, namespace: one}
spec:
  selector:
    matchLabels: {app: agent}
  template:
    metadata:
      labels: {app: agent}
    spec:
      {}
---
apiVersion: apps/v1
kind: DaemonSet
metadata: {name: agent, namespace: two}
spec:
  selector:
    matchLabels: {app: agent}
  template:
    metadata:
      labels: {app: agent}
    spec:
      {}
---
apiVersion: apps/v1
kind: DaemonSet
metadata: {name: compute}
spec:
  selector:
    matchLabels: {app: agent}
  template:
    metadata:
      labels: {app: agent}
    spec:
      {}
---
apiVersion: apps/v1
kind: DaemonSet
metadata: {name: nova-compute}
spec:
  selector:
    matchLabels: {app: agent}
  template:
    metadata:
      labels: {app: agent}
    spec:
      {}
