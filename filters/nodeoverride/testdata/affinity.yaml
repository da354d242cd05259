why: Requirements are ANDed into each term but an empty one, and exclusive repels the other variants on both sides.
nodeOverrides:
  agent:
    exclusive: true
    labels:
    - {name: never, label: {key: pool, values: [big]}}
    - {name: big, label: {key: pool, values: [big, "1"]}}
    hosts:
    - name: compute-node-rack01.row-seventeen.hall-two.region-one.example.org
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
      affinity:
        nodeAffinity:
          requiredDuringSchedulingIgnoredDuringExecution:
            nodeSelectorTerms:
            - matchExpressions:
              - {key: zone, operator: Exists} # stays
            - {}
