apiVersion: strata.krm/v1alpha1
kind: Strata
metadata:
  name: s
  annotations:
    config.kubernetes.io/local-config: "true"
spec:
  overlays: [prod]
  files:
    overlays/prod/app_patch.yaml: "[{op: add, path: /spec/containers/0/args/-, value: --prod}]"
    overlays/prod/etc_patch.yaml: "metadata: {name: settings}"
    overlays/prod/new.yaml: "{apiVersion: v1, kind: ServiceAccount, metadata: {name: new}}"
  conf:
    ConfigMap/settings/OPTS: {$append: " -z"}
    Secret/keys/run.sh: {$append: "wait\n"}
