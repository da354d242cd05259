kustomize:
  dir: base
targetCustomizations:
- clusterName: lab
  kustomize:
    dir: small
