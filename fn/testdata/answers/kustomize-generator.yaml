apiVersion: config.kubernetes.io/v1
kind: ResourceList
items:
- {apiVersion: v1, kind: ConfigMap, metadata: {name: from-bundle}}
functionConfig:
  apiVersion: strata.krm/v1alpha1
  kind: Strata
  metadata:
    annotations:
      config.kubernetes.io/function: |
        exec:
          path: spy
      config.kubernetes.io/local-config: 'true'
    name: example
  spec: {source: bundle}
