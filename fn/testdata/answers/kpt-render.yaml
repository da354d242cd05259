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
      strata.krm/applied: '[{"by":"fn/strata.yaml#example","via":"fn/strata.yaml#example","edits":[{"path":"spec.template.spec.affinity","new":{}},{"path":"spec.template.spec.affinity.nodeAffinity","new":{}},{"path":"spec.template.spec.affinity.nodeAffinity.requiredDuringSchedulingIgnoredDuringExecution","new":{}},{"path":"spec.template.spec.affinity.nodeAffinity.requiredDuringSchedulingIgnoredDuringExecution.nodeSelectorTerms","new":[]},{"path":"spec.template.spec.affinity.nodeAffinity.requiredDuringSchedulingIgnoredDuringExecution.nodeSelectorTerms[0]","digest":"68d8481d1c62123e"}]}]'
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
            name: agent-etc
        affinity:
          nodeAffinity:
            requiredDuringSchedulingIgnoredDuringExecution:
              nodeSelectorTerms:
              - matchExpressions:
                - key: pool
                  operator: NotIn
                  values:
                  - big
- apiVersion: apps/v1
  kind: DaemonSet
  metadata:
    name: agent-big # referred to by the overrides
    annotations:
      internal.config.kubernetes.io/seqindent: 'wide'
      config.kubernetes.io/path: fn/strata/daemonset_agent-big.yaml
      config.kubernetes.io/index: "0"
      internal.config.kubernetes.io/path: fn/strata/daemonset_agent-big.yaml
      internal.config.kubernetes.io/index: "0"
      strata.krm/applied: '[{"by":"fn/strata.yaml#example","via":"fn/strata.yaml#example","generated":true}]'
  spec:
    selector:
      matchLabels: {app: agent, strata.krm/variant: big}
    template:
      metadata:
        labels: {app: agent, strata.krm/variant: big}
        annotations:
          strata.krm/content-hash: 3396e267a19b193f
      spec:
        containers:
        - name: agent
          image: example.com/agent:1.0
        volumes:
        - name: etc
          configMap:
            name: agent-etc-big
        affinity:
          nodeAffinity:
            requiredDuringSchedulingIgnoredDuringExecution:
              nodeSelectorTerms:
              - matchExpressions:
                - key: pool
                  operator: In
                  values:
                  - big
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
    name: agent-etc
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
  data:
    debug: "no"
    agent.conf: |
      [DEFAULT]
      workers = 2
- apiVersion: v1
  kind: ConfigMap
  metadata:
    name: agent-etc-big
    annotations:
      internal.config.kubernetes.io/seqindent: 'compact'
      config.kubernetes.io/path: fn/strata/configmap_agent-etc-big.yaml
      config.kubernetes.io/index: "0"
      internal.config.kubernetes.io/path: fn/strata/configmap_agent-etc-big.yaml
      internal.config.kubernetes.io/index: "0"
      strata.krm/applied: '[{"by":"fn/strata.yaml#example","via":"fn/strata.yaml#example","generated":true}]'
  data:
    debug: "no"
    agent.conf: |
      [DEFAULT]
      workers = 8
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
  spec: {globalScope: true, nodeOverrides: {agent: {labels: [{name: big, label: {key: pool, values: [big]}, conf: {agent: {DEFAULT: {workers: 8}}}}]}}}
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
  spec: {globalScope: true, nodeOverrides: {agent: {labels: [{name: big, label: {key: pool, values: [big]}, conf: {agent: {DEFAULT: {workers: 8}}}}]}}}
results:
- message: 'fn/strata.yaml (stdin:100): DaemonSet/agent: spec.nodeOverrides.agent.labels[0].conf.agent: no container mounts or reads ConfigMap/agent-etc/agent.conf, so the pod will not see this change (conf-unseen)'
  severity: warning
  resourceRef:
    apiVersion: apps/v1
    kind: DaemonSet
    name: agent
  field:
    path: spec.nodeOverrides.agent.labels[0].conf.agent
  file:
    path: fn/strata.yaml
    index: 0
  tags:
    code: conf-unseen
