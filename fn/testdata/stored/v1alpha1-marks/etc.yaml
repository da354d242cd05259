apiVersion: v1
kind: ConfigMap
metadata:
  name: settings
  annotations:
    strata.krm/applied: '[{"by":"strata.yaml#s","via":"strata.yaml#s","overlays":{"bundle":".","names":["prod"],"digest":"2503d85f99ce18ca","oldName":"etc","fields":"aeda63a77ff2f84c"}},{"by":"strata.yaml#s","via":"strata.yaml#s","edits":[{"path":"data.OPTS","old":"-a","digest":"d62d91d55befae7c","marks":["-a -z","-z "]}],"conf":"ab3b0f6e4063d2f4"}]'
data:
  OPTS: -a -z
