apiVersion: v1
kind: Namespace
metadata:
  name: platform
---
apiVersion: v1
kind: Namespace
metadata:
  name: team-checkout
  labels: {team: checkout}
  annotations: {example.com/pods: "40"}
---
apiVersion: v1
kind: Namespace
metadata:
  name: team-search
  labels: {team: search}
---
apiVersion: v1
kind: ResourceQuota
metadata:
  name: pods
  namespace: team-search
spec:
  hard: {pods: "200"}
---
apiVersion: v1
kind: Secret
metadata:
  name: registry
  namespace: platform
type: kubernetes.io/dockerconfigjson
stringData:
  .dockerconfigjson: '{"auths": {"registry.example": {"username": "pull", "password": "example"}}}'
---
apiVersion: v1
kind: Secret
metadata:
  name: registry
  namespace: team-checkout
type: kubernetes.io/dockerconfigjson
data:
  .dockerconfigjson: eyJhdXRocyI6IHsicmVnaXN0cnkuZXhhbXBsZSI6IHsidXNlcm5hbWUiOiAicHVsbCIsICJwYXNzd29yZCI6ICJleGFtcGxlIn19fQ==
---
apiVersion: v1
kind: ResourceQuota
metadata:
  name: pods
  namespace: team-checkout
spec:
  hard:
    pods: "40"
---
apiVersion: rbac.authorization.k8s.io/v1
kind: RoleBinding
metadata:
  name: team
  namespace: team-checkout
roleRef: {apiGroup: rbac.authorization.k8s.io, kind: ClusterRole, name: edit}
subjects:
- apiGroup: rbac.authorization.k8s.io
  kind: Group
  name: checkout
---
apiVersion: v1
kind: Secret
metadata:
  name: registry
  namespace: team-search
type: kubernetes.io/dockerconfigjson
data:
  .dockerconfigjson: eyJhdXRocyI6IHsicmVnaXN0cnkuZXhhbXBsZSI6IHsidXNlcm5hbWUiOiAicHVsbCIsICJwYXNzd29yZCI6ICJleGFtcGxlIn19fQ==
---
apiVersion: rbac.authorization.k8s.io/v1
kind: RoleBinding
metadata:
  name: team
  namespace: team-search
roleRef: {apiGroup: rbac.authorization.k8s.io, kind: ClusterRole, name: edit}
subjects:
- apiGroup: rbac.authorization.k8s.io
  kind: Group
  name: search
