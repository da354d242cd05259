apiVersion: config.kubernetes.io/v1
kind: ResourceList
items:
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
      internal.config.kubernetes.io/kpt-resource-id: '1'
      internal.config.k8s.io/kpt-resource-id: '1'
      internal.config.kubernetes.io/annotations-migration-resource-id: '0'
      internal.config.kubernetes.io/id: '1'
      config.k8s.io/id: '1'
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
                  operator: In
                  values:
                  - big
    minReadySeconds: 5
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
      internal.config.kubernetes.io/kpt-resource-id: '4'
  spec: {globalScope: true, nodeOverrides: {agent: {labels: [{name: big, label: {key: pool, values: [big]}, patch: {spec: {minReadySeconds: 5}}}]}}}
