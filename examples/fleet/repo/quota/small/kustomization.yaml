resources: [../base]
patches:
- target: {kind: ResourceQuota}
  patch: |
    - {op: replace, path: /spec/hard/pods, value: "10"}
