why: A fault of one row is at its line, and one that all rows have is at the config's.
nodeOverrides:
  a: {inventory: {from: ConfigMap/hosts/gaps.csv, each: {env: {A: "{{ .Host.x }}"}}}}
  b: {inventory: {from: ConfigMap/hosts/good.csv, each: {conf: {missing.conf: "{{ .Host.x }}"}}}}
  c: {inventory: {from: ConfigMap/hosts/good.csv, each: {env: {A: "{{ .Host.y }}"}}}}
  d: {inventory: {from: ConfigMap/hosts/god.csv}}
  e: {inventory: {from: hosts.csv}}
---
apiVersion: v1
kind: ConfigMap
metadata: {name: hosts}
data:
  gaps.csv: "name,x,extends\nn1,,\nn2,1,\nn3,1,edge\nn4,,"
  good.csv: "name,x\nn1,1\nn2,2"
---
{apiVersion: apps/v1, kind: DaemonSet, metadata: {name: a}, spec: {template: {spec: {containers: [{name: main}]}}}}
---
{apiVersion: apps/v1, kind: DaemonSet, metadata: {name: b}, spec: {template: {spec: {containers: [{name: main}]}}}}
---
{apiVersion: apps/v1, kind: DaemonSet, metadata: {name: c}, spec: {template: {spec: {containers: [{name: main}]}}}}
---
{apiVersion: apps/v1, kind: DaemonSet, metadata: {name: d}, spec: {template: {spec: {containers: [{name: main}]}}}}
---
{apiVersion: apps/v1, kind: DaemonSet, metadata: {name: e}, spec: {template: {spec: {containers: [{name: main}]}}}}
