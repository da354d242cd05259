apiVersion: config.kubernetes.io/v1
kind: ResourceList
items:
- apiVersion: v1
  kind: ConfigMap
  metadata:
    name: alice
  data:
    greeting: hello
- apiVersion: v1
  kind: Pod
  metadata:
    name: web
  spec:
    containers:
    - name: web
      image: example.com/web:1.4
      envFrom:
      - configMapRef:
          name: alice
functionConfig:
  apiVersion: strata.krm/v1alpha1
  kind: Strata
  metadata:
    name: example
  spec:
    renames:
    - {kind: ConfigMap, name: alice, to: bob}
