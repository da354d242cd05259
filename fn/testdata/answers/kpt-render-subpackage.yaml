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
      internal.config.kubernetes.io/package-path: '/home/user/pkg'
      internal.config.kubernetes.io/path: 'Kptfile'
      internal.config.kubernetes.io/seqindent: 'wide'
      internal.config.kubernetes.io/annotations-migration-resource-id: '0'
      internal.config.kubernetes.io/id: '1'
      config.k8s.io/id: '1'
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
      internal.config.kubernetes.io/package-path: '/home/user/pkg'
      internal.config.kubernetes.io/path: 'apps/agent.yaml'
      internal.config.kubernetes.io/seqindent: 'wide'
      internal.config.kubernetes.io/annotations-migration-resource-id: '1'
      internal.config.kubernetes.io/id: '2'
      config.k8s.io/id: '2'
      strata.krm/applied: '[{"by":"fn/strata.yaml#example","via":"fn/strata.yaml#example","edits":[{"path":"spec.template.spec.volumes[0].configMap.name","old":"agent-etc","new":"agent-etc-v2"}]}]'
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
            name: agent-etc-v2
- apiVersion: v1
  kind: ServiceAccount
  metadata:
    name: agent
    annotations:
      config.kubernetes.io/index: '1'
      config.kubernetes.io/path: 'apps/agent.yaml'
      internal.config.kubernetes.io/index: '1'
      internal.config.kubernetes.io/package-path: '/home/user/pkg'
      internal.config.kubernetes.io/path: 'apps/agent.yaml'
      internal.config.kubernetes.io/seqindent: 'compact'
      internal.config.kubernetes.io/annotations-migration-resource-id: '2'
      internal.config.kubernetes.io/id: '3'
      config.k8s.io/id: '3'
- apiVersion: v1
  kind: ConfigMap
  metadata:
    name: agent-etc-v2
    annotations:
      config.kubernetes.io/index: '0'
      config.kubernetes.io/path: 'config.yaml'
      internal.config.kubernetes.io/index: '0'
      internal.config.kubernetes.io/package-path: '/home/user/pkg'
      internal.config.kubernetes.io/path: 'config.yaml'
      internal.config.kubernetes.io/seqindent: 'compact'
      internal.config.kubernetes.io/annotations-migration-resource-id: '3'
      internal.config.kubernetes.io/id: '4'
      config.k8s.io/id: '4'
      strata.krm/applied: '[{"by":"fn/strata.yaml#example","via":"fn/strata.yaml#example","edits":[{"path":"metadata.name","old":"agent-etc","new":"agent-etc-v2"}]}]'
  data:
    debug: "no"
    agent.conf: |
      [DEFAULT]
      workers = 2
- apiVersion: strata.krm/v1alpha1
  kind: Strata
  metadata:
    name: example
    annotations:
      config.kubernetes.io/local-config: "true"
      config.kubernetes.io/index: '0'
      config.kubernetes.io/path: 'fn/strata.yaml'
      internal.config.kubernetes.io/index: '0'
      internal.config.kubernetes.io/package-path: '/home/user/pkg'
      internal.config.kubernetes.io/path: 'fn/strata.yaml'
      internal.config.kubernetes.io/seqindent: 'compact'
      internal.config.kubernetes.io/annotations-migration-resource-id: '4'
      internal.config.kubernetes.io/id: '5'
      config.k8s.io/id: '5'
  spec: {globalScope: true, renames: [{kind: ConfigMap, suffix: -v2}]}
- apiVersion: kpt.dev/v1
  kind: Kptfile
  metadata: {name: sub, annotations: {config.kubernetes.io/index: '0', config.kubernetes.io/path: 'Kptfile', internal.config.kubernetes.io/index: '0', internal.config.kubernetes.io/package-path: '/home/user/pkg/sub', internal.config.kubernetes.io/path: 'Kptfile', internal.config.kubernetes.io/seqindent: 'compact', internal.config.kubernetes.io/annotations-migration-resource-id: '5', internal.config.kubernetes.io/id: '6', config.k8s.io/id: '6'}}
- apiVersion: v1
  kind: ConfigMap
  metadata:
    name: sub-etc-v2
    annotations:
      config.kubernetes.io/index: '0'
      config.kubernetes.io/path: 'config.yaml'
      internal.config.kubernetes.io/index: '0'
      internal.config.kubernetes.io/package-path: '/home/user/pkg/sub'
      internal.config.kubernetes.io/path: 'config.yaml'
      internal.config.kubernetes.io/seqindent: 'compact'
      internal.config.kubernetes.io/annotations-migration-resource-id: '6'
      internal.config.kubernetes.io/id: '7'
      config.k8s.io/id: '7'
      strata.krm/applied: '[{"by":"../fn/strata.yaml#example","via":"../fn/strata.yaml#example","edits":[{"path":"metadata.name","old":"sub-etc","new":"sub-etc-v2"}]}]'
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
      config.kubernetes.io/path: 'fn/strata.yaml'
      internal.config.kubernetes.io/index: '0'
      internal.config.kubernetes.io/package-path: '/home/user/pkg'
      internal.config.kubernetes.io/path: 'fn/strata.yaml'
      internal.config.kubernetes.io/seqindent: 'compact'
      internal.config.kubernetes.io/annotations-migration-resource-id: '4'
      internal.config.kubernetes.io/id: '5'
      config.k8s.io/id: '5'
  spec: {globalScope: true, renames: [{kind: ConfigMap, suffix: -v2}]}
