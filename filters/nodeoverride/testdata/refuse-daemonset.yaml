why: A fault of the DaemonSet is reported once, as its own.
nodeOverrides:
  empty: {hosts: [{name: a}, {name: b}]}
  no-terms: {hosts: [{name: a}, {name: b}]}
  no-selector: {exclusive: true}
---
{apiVersion: apps/v1, kind: DaemonSet, metadata: {name: empty}}
---
{apiVersion: apps/v1, kind: DaemonSet, metadata: {name: no-selector}, spec: {template: {spec: {}}}}
---
apiVersion: apps/v1
kind: DaemonSet
metadata: {name: no-terms}
spec:
  selector:
    matchLabels: {app: agent}
  template:
    metadata:
      labels: {app: agent}
    spec:
      affinity: {nodeAffinity: {requiredDuringSchedulingIgnoredDuringExecution: {}}}
