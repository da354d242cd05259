apiVersion: config.kubernetes.io/v1
kind: ResourceList
items:
- apiVersion: v1
  kind: ConfigMap
  metadata:
    name: agent-etc
    annotations:
      config.kubernetes.io/index: '0'
      config.kubernetes.io/path: 'config.yaml'
      internal.config.kubernetes.io/index: '0'
      internal.config.kubernetes.io/path: 'config.yaml'
      internal.config.kubernetes.io/seqindent: 'compact'
      strata.krm/applied: '[{"by":"-#","via":"-#","overlays":{"bundle":".","names":["prod"],"digest":"a59dd87a90310de8"}}]'
    labels: {a: b}
  data:
    debug: "yes"
    agent.conf: |
      [DEFAULT]
      workers = 8
- targetCustomizations:
  - name: prod
    clusterSelector: {matchLabels: {env: prod}}
    yaml: {overlays: [prod]}
  metadata:
    annotations:
      config.kubernetes.io/index: '0'
      config.kubernetes.io/path: 'fleet.yaml'
      internal.config.kubernetes.io/index: '0'
      internal.config.kubernetes.io/path: 'fleet.yaml'
      internal.config.kubernetes.io/seqindent: 'compact'
      config.kubernetes.io/local-config: "true"
- apiVersion: v1
  kind: ConfigMap
  metadata:
    name: agent-etc
    annotations:
      config.kubernetes.io/index: '0'
      config.kubernetes.io/path: 'overlays/prod/config.yaml'
      internal.config.kubernetes.io/index: '0'
      internal.config.kubernetes.io/path: 'overlays/prod/config.yaml'
      internal.config.kubernetes.io/seqindent: 'compact'
      config.kubernetes.io/local-config: "true"
  data:
    debug: "no"
    agent.conf: |
      [DEFAULT]
      workers = 8
- # partial
  data:
    debug: "yes"
  metadata:
    annotations:
      config.kubernetes.io/index: '0'
      config.kubernetes.io/path: 'overlays/prod/config_patch.yaml'
      internal.config.kubernetes.io/index: '0'
      internal.config.kubernetes.io/path: 'overlays/prod/config_patch.yaml'
      internal.config.kubernetes.io/seqindent: 'compact'
      config.kubernetes.io/local-config: "true"
- bareSeqNodeWrappingKey:
  - {op: add, path: /metadata/labels, value: {a: b}}
  metadata:
    annotations:
      config.kubernetes.io/index: '0'
      config.kubernetes.io/path: 'overlays/prod/config_patch.yaml'
      internal.config.kubernetes.io/index: '0'
      internal.config.kubernetes.io/path: 'overlays/prod/config_patch.yaml'
      internal.config.kubernetes.io/seqindent: 'compact'
      config.kubernetes.io/local-config: "true"
results:
- message: 'overlays/prod/config_patch.yaml: Fleet would replace and patch config.yaml in random order, and may lose this patch (fleet-patch)'
  severity: warning
  file:
    path: overlays/prod/config_patch.yaml
  tags:
    code: fleet-patch
- message: 'overlays/prod/config_patch.yaml (stdin:56): Fleet would apply only the first document of this patch (fleet-patch)'
  severity: warning
  file:
    path: overlays/prod/config_patch.yaml
    index: 0
  tags:
    code: fleet-patch
