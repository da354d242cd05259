apiVersion: config.kubernetes.io/v1
kind: ResourceList
items:
- apiVersion: kpt.dev/v1
  kind: Kptfile
  metadata:
    name: demo
    annotations:
      config.kubernetes.io/local-config: "true"
      config.kubernetes.io/index: '0'
      config.kubernetes.io/path: 'Kptfile'
      internal.config.kubernetes.io/index: '0'
      internal.config.kubernetes.io/path: 'Kptfile'
      internal.config.kubernetes.io/seqindent: 'wide'
  pipeline:
    mutators:
    - exec: spy
      configPath: fn/strata.yaml
- # The node agent.
  apiVersion: apps/v1
  kind: DaemonSet
  metadata:
    name: agent # referred to by the overrides
    annotations:
      config.kubernetes.io/index: '0'
      config.kubernetes.io/path: 'apps/agent.yaml'
      internal.config.kubernetes.io/index: '0'
      internal.config.kubernetes.io/path: 'apps/agent.yaml'
      internal.config.kubernetes.io/seqindent: 'wide'
      strata.krm/applied: '[{"by":"fn/strata.yaml#example","via":"fn/strata.yaml#example","edits":[{"path":"spec.template.spec.volumes[0].configMap.name","old":"agent-etc","new":"etc"}]}]'
  spec:
    selector:
      matchLabels: {app: agent}
    template:
      metadata:
        labels: {app: agent}
      spec:
        containers:
        - name: agent
          image: example.com/agent:1.0
        volumes:
        - name: etc
          configMap:
            name: etc
- apiVersion: v1
  kind: ServiceAccount
  metadata:
    name: agent
    annotations:
      config.kubernetes.io/index: '1'
      config.kubernetes.io/path: 'apps/agent.yaml'
      internal.config.kubernetes.io/index: '1'
      internal.config.kubernetes.io/path: 'apps/agent.yaml'
      internal.config.kubernetes.io/seqindent: 'compact'
- apiVersion: v1
  kind: ConfigMap
  metadata:
    name: etc
    annotations:
      config.kubernetes.io/index: '0'
      config.kubernetes.io/path: 'config.yaml'
      internal.config.kubernetes.io/index: '0'
      internal.config.kubernetes.io/path: 'config.yaml'
      internal.config.kubernetes.io/seqindent: 'compact'
      strata.krm/applied: '[{"by":"fn/strata.yaml#example","via":"fn/strata.yaml#example","edits":[{"path":"metadata.name","old":"agent-etc","new":"etc"}]}]'
  data:
    debug: "no"
    agent.conf: |
      [DEFAULT]
      workers = 2
functionConfig:
  apiVersion: strata.krm/v1alpha1
  kind: Strata
  metadata:
    name: example
    annotations:
      config.kubernetes.io/local-config: "true"
      config.kubernetes.io/index: '0'
      config.kubernetes.io/path: 'strata.yaml'
      internal.config.kubernetes.io/index: '0'
      internal.config.kubernetes.io/path: 'strata.yaml'
      internal.config.kubernetes.io/seqindent: 'compact'
  spec: {dropInputs: true, renames: [{kind: ConfigMap, name: agent-etc, to: etc}]}
