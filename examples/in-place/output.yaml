apiVersion: v1
kind: ConfigMap
metadata:
  name: cfg
  annotations:
    strata.krm/applied: '[{"by":"strata.yaml#site","via":"strata.yaml#site","edits":[{"path":"data.nic","old":"eth0","digest":"b6a4cd1f193e836a","marks":[" bond0","bond0 "]}],"conf":"2f119bbb770c7a9c"}]'
data:
  nic: bond0
