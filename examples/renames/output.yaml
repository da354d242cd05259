apiVersion: v1
kind: ConfigMap
metadata:
  name: web-settings
data:
  currency: EUR
---
apiVersion: v1
kind: Secret
metadata:
  name: web-5bedaa85be
stringData:
  token: not-a-real-token
---
apiVersion: v1
kind: ServiceAccount
metadata:
  name: shop-web
---
apiVersion: apps/v1
kind: Deployment
metadata:
  name: web
spec:
  selector:
    matchLabels: {app: web}
  template:
    metadata:
      labels: {app: web}
    spec:
      serviceAccountName: shop-web
      containers:
      - name: web
        image: registry.example/web:1.4
        envFrom:
        - configMapRef:
            name: web-settings
        - secretRef:
            name: web-5bedaa85be # the pods roll when the token changes
---
apiVersion: rbac.authorization.k8s.io/v1
kind: Role
metadata:
  name: web
rules:
- apiGroups: [""]
  resources: [configmaps]
  resourceNames: [web-settings]
  verbs: [get]
---
apiVersion: rbac.authorization.k8s.io/v1
kind: RoleBinding
metadata:
  name: web
roleRef: {apiGroup: rbac.authorization.k8s.io, kind: Role, name: web}
subjects:
- {kind: ServiceAccount, name: shop-web}
- {kind: User, name: web}
