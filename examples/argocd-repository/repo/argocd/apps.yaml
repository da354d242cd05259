apiVersion: argoproj.io/v1alpha1
kind: ApplicationSet
metadata:
  name: apps
  namespace: argocd
spec:
  goTemplate: true
  generators:
  - matrix:
      generators:
      - clusters:
          selector:
            matchExpressions: [{key: env, operator: Exists}]
      - git:
          repoURL: https://git.example.com/shop.git
          revision: HEAD
          directories: [{path: "apps/*"}]
  template:
    metadata:
      name: "{{ .path.basename }}-{{ .name }}"
    spec:
      project: default
      destination:
        name: "{{ .name }}"
        namespace: "{{ .path.basename }}"
      source:
        repoURL: https://git.example.com/shop.git
        path: "{{ .path.path }}"
        helm:
          valueFiles: ["{{ .metadata.labels.env }}.yaml"]
      syncPolicy:
        automated: {prune: true}
        syncOptions: [CreateNamespace=true]
