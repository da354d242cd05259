namePrefix: eu-
namespace: infra
resources: [../base]
configMapGenerator:
- name: region
  literals: [REGION=eu]
patches:
- patch: | # it uses the name from before the rename
    apiVersion: apps/v1
    kind: DaemonSet
    metadata: {name: agent}
    spec: {revisionHistoryLimit: 3}
