apiVersion: config.kubernetes.io/v1
kind: ResourceList
items:
- apiVersion: apps/v1
  kind: DaemonSet
  metadata:
    annotations:
      alpha.config.kubernetes.io/transformations: |
        - configuredIn: kustomization.yaml
          configuredBy:
            apiVersion: builtin
            kind: NamespaceTransformer
        - configuredIn: kustomization.yaml
          configuredBy:
            apiVersion: builtin
            kind: PrefixTransformer
      config.kubernetes.io/origin: |
        path: ../base/apps/agent.yaml
      internal.config.kubernetes.io/prefixes: prod-
      internal.config.kubernetes.io/previousKinds: DaemonSet,DaemonSet
      internal.config.kubernetes.io/previousNames: agent,agent
      internal.config.kubernetes.io/previousNamespaces: default,infra
      kustomize.config.k8s.io/id: |
        group: apps
        kind: DaemonSet
        name: prod-agent
        namespace: infra
        version: v1
      config.kubernetes.io/index: '0'
      internal.config.kubernetes.io/index: '0'
      internal.config.kubernetes.io/annotations-migration-resource-id: '0'
      internal.config.kubernetes.io/id: '1'
      config.k8s.io/id: '1'
    name: prod-agent
    namespace: infra
  spec:
    selector:
      matchLabels:
        app: agent
    template:
      metadata:
        labels:
          app: agent
      spec:
        containers:
        - image: example.com/agent:1.0
          name: agent
        volumes:
        - configMap:
            name: etc
          name: etc
    minReadySeconds: 5
- apiVersion: v1
  kind: ServiceAccount
  metadata:
    annotations:
      alpha.config.kubernetes.io/transformations: |
        - configuredIn: kustomization.yaml
          configuredBy:
            apiVersion: builtin
            kind: NamespaceTransformer
        - configuredIn: kustomization.yaml
          configuredBy:
            apiVersion: builtin
            kind: PrefixTransformer
      config.kubernetes.io/origin: |
        path: ../base/apps/agent.yaml
      internal.config.kubernetes.io/prefixes: prod-
      internal.config.kubernetes.io/previousKinds: ServiceAccount,ServiceAccount
      internal.config.kubernetes.io/previousNames: agent,agent
      internal.config.kubernetes.io/previousNamespaces: default,infra
      kustomize.config.k8s.io/id: |
        kind: ServiceAccount
        name: prod-agent
        namespace: infra
        version: v1
      config.kubernetes.io/index: '1'
      internal.config.kubernetes.io/index: '1'
      internal.config.kubernetes.io/annotations-migration-resource-id: '1'
      internal.config.kubernetes.io/id: '2'
      config.k8s.io/id: '2'
    name: prod-agent
    namespace: infra
- apiVersion: v1
  data:
    agent.conf: |
      [DEFAULT]
      workers = 2
  kind: ConfigMap
  metadata:
    annotations:
      alpha.config.kubernetes.io/transformations: |
        - configuredIn: kustomization.yaml
          configuredBy:
            apiVersion: builtin
            kind: NamespaceTransformer
        - configuredIn: kustomization.yaml
          configuredBy:
            apiVersion: builtin
            kind: PrefixTransformer
      config.kubernetes.io/origin: |
        configuredIn: ../base/kustomization.yaml
        configuredBy:
          apiVersion: builtin
          kind: ConfigMapGenerator
      internal.config.kubernetes.io/generatorBehavior: unspecified
      internal.config.kubernetes.io/needsHashSuffix: enabled
      internal.config.kubernetes.io/prefixes: prod-
      internal.config.kubernetes.io/previousKinds: ConfigMap,ConfigMap,ConfigMap,ConfigMap
      internal.config.kubernetes.io/previousNames: agent-etc,agent-etc,prod-agent-etc,etc
      internal.config.kubernetes.io/previousNamespaces: default,infra,infra,infra
      kustomize.config.k8s.io/id: |
        kind: ConfigMap
        name: prod-agent-etc
        namespace: infra
        version: v1
      config.kubernetes.io/index: '2'
      internal.config.kubernetes.io/index: '2'
      internal.config.kubernetes.io/annotations-migration-resource-id: '2'
      internal.config.kubernetes.io/id: '3'
      config.k8s.io/id: '3'
    name: etc
    namespace: infra
functionConfig:
  apiVersion: strata.krm/v1alpha1
  kind: Strata
  metadata:
    annotations:
      config.kubernetes.io/function: |
        exec:
          path: spy
      config.kubernetes.io/origin: |
        path: fn/strata.yaml
      config.kubernetes.io/local-config: 'true'
    name: example
  spec: {overlays: [o], files: {overlays/o/apps/agent_patch.yaml: '{kind: DaemonSet, metadata: {name: agent}, spec: {minReadySeconds: 5}}'}, renames: [{kind: ConfigMap, name: agent-etc, to: etc}]}
