apiVersion: config.kubernetes.io/v1
kind: ResourceList
items:
- apiVersion: v1
  kind: ConfigMap
  metadata:
    name: bob
    annotations:
      config.kubernetes.io/path: configmap_bob.yaml
      config.kubernetes.io/index: "0"
      internal.config.kubernetes.io/path: configmap_bob.yaml
      internal.config.kubernetes.io/index: "0"
      strata.krm/applied: '[{"by":"-#example","via":"-#example","edits":[{"path":"metadata.name","old":"alice","new":"bob"}]}]'
  data:
    greeting: hello
- apiVersion: v1
  kind: Pod
  metadata:
    name: web
    annotations:
      config.kubernetes.io/path: pod_web.yaml
      config.kubernetes.io/index: "0"
      internal.config.kubernetes.io/path: pod_web.yaml
      internal.config.kubernetes.io/index: "0"
      strata.krm/applied: '[{"by":"-#example","via":"-#example","edits":[{"path":"spec.containers[0].envFrom[0].configMapRef.name","old":"alice","new":"bob"}]}]'
  spec:
    containers:
    - name: web
      image: example.com/web:1.4
      envFrom:
      - configMapRef:
          name: bob
functionConfig:
  apiVersion: strata.krm/v1alpha1
  kind: Strata
  metadata:
    name: example
  spec:
    renames:
    - {kind: ConfigMap, name: alice, to: bob}
