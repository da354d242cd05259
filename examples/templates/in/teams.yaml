apiVersion: automation.kubensync.com/v1alpha1
kind: ManagedResource
metadata:
  name: teams
spec:
  avoidResourceUpdate: true
  namespaceSelector:
    labelSelector:
      matchExpressions:
      - {key: team, operator: Exists}
  template:
    data:
    - name: registry
      type: Secret
      ref: {name: registry, namespace: platform}
    literal: |
      apiVersion: v1
      kind: Secret
      metadata:
        name: registry
        namespace: {{ .Namespace.Name }}
      type: kubernetes.io/dockerconfigjson
      data:
        .dockerconfigjson: {{ index .Data.registry ".dockerconfigjson" | base64Encode }}
      ---
      apiVersion: v1
      kind: ResourceQuota
      metadata:
        name: pods
        namespace: {{ .Namespace.Name }}
      spec:
        hard:
          pods: {{ index .Namespace.Annotations "example.com/pods" | default "10" | quote }}
      ---
      apiVersion: rbac.authorization.k8s.io/v1
      kind: RoleBinding
      metadata:
        name: team
        namespace: {{ .Namespace.Name }}
      roleRef: {apiGroup: rbac.authorization.k8s.io, kind: ClusterRole, name: edit}
      subjects:
      - apiGroup: rbac.authorization.k8s.io
        kind: Group
        name: {{ .Namespace.Labels.team }}
