apiVersion: strata.krm/v1alpha1
kind: Strata
metadata:
  name: s
  annotations:
    config.kubernetes.io/local-config: "true"
spec:
  overlays: [prod]
  files:
    overlays/prod/agent_patch.yaml: |
      - {op: add, path: /spec/template/spec/volumes/-, value: {name: tmp, emptyDir: {}}}
  nodeOverrides:
    agent:
      hosts:
      - {name: edge-1, conf: {agent: {main: {workers: 1}}}}
  renames:
  - {kind: ConfigMap, hash: true}
