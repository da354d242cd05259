apiVersion: v1
data:
  LOG_LEVEL: warning
kind: ConfigMap
metadata:
  name: eu-web
  namespace: shop
---
apiVersion: apps/v1
kind: Deployment
metadata:
  name: eu-web
  namespace: shop
spec:
  replicas: 3
  selector:
    matchLabels:
      app: web
  template:
    metadata:
      labels:
        app: web
    spec:
      containers:
      - envFrom:
        - configMapRef:
            name: eu-web
        image: example.com/web:1.4
        name: web
        resources:
          requests:
            memory: 512Mi
---
apiVersion: policy/v1
kind: PodDisruptionBudget
metadata:
  name: eu-web
  namespace: shop
spec:
  minAvailable: 2
  selector:
    matchLabels:
      app: web
