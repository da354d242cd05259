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
      internal.config.kubernetes.io/path: 'apps/agent.yaml'
      internal.config.kubernetes.io/annotations-migration-resource-id: '0'
      internal.config.kubernetes.io/id: '1'
      config.k8s.io/id: '1'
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
- apiVersion: v1
  kind: ServiceAccount
  metadata:
    name: eu-agent
    annotations:
      config.kubernetes.io/index: '1'
      config.kubernetes.io/path: 'apps/agent.yaml'
      internal.config.kubernetes.io/index: '1'
      internal.config.kubernetes.io/path: 'apps/agent.yaml'
      internal.config.kubernetes.io/annotations-migration-resource-id: '1'
      internal.config.kubernetes.io/id: '2'
      config.k8s.io/id: '2'
      strata.krm/applied: '[{"by":"apps/fn.yaml#example","via":"apps/fn.yaml#example","edits":[{"path":"metadata.name","old":"agent","new":"eu-agent"}]}]'
- apiVersion: strata.krm/v1alpha1
  kind: Strata
  metadata:
    name: example
    annotations:
      config.kubernetes.io/function: |
        exec:
          path: spy
      config.kubernetes.io/index: '0'
      config.kubernetes.io/path: 'apps/fn.yaml'
      internal.config.kubernetes.io/index: '0'
      internal.config.kubernetes.io/path: 'apps/fn.yaml'
      internal.config.kubernetes.io/annotations-migration-resource-id: '2'
      internal.config.kubernetes.io/id: '3'
      config.k8s.io/id: '3'
      config.kubernetes.io/local-config: "true"
  spec: {renames: [{kind: ServiceAccount, prefix: eu-}]}
functionConfig:
  apiVersion: strata.krm/v1alpha1
  kind: Strata
  metadata:
    name: example
    annotations:
      config.kubernetes.io/function: |
        exec:
          path: spy
      config.kubernetes.io/index: '0'
      config.kubernetes.io/path: 'apps/fn.yaml'
      internal.config.kubernetes.io/index: '0'
      internal.config.kubernetes.io/path: 'apps/fn.yaml'
      internal.config.kubernetes.io/annotations-migration-resource-id: '2'
      internal.config.kubernetes.io/id: '3'
      config.k8s.io/id: '3'
  spec: {renames: [{kind: ServiceAccount, prefix: eu-}]}
