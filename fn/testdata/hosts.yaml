# Each case puts a spec into the real input of a host, in captures/. The answer is in answers/.
kpt render:
  capture: kpt-render
  spec: &nodes "globalScope: true, nodeOverrides: {agent: {labels: [{name: big, label: {key: pool, values: [big]}, conf: {agent: {DEFAULT: {workers: 8}}}}]}}"
kpt render with a subpackage:
  capture: kpt-render-subpackage
  spec: "globalScope: true, renames: [{kind: ConfigMap, suffix: -v2}]"
kpt render with a selector:
  capture: kpt-render-selector
  replace: ["config.kubernetes.io/kpt-resource-id: '1'", "config.kubernetes.io/kpt-resource-id: '1'\n      internal.config.k8s.io/kpt-resource-id: '1'"] # as older kpt spells it
  spec: "globalScope: true, nodeOverrides: {agent: {labels: [{name: big, label: {key: pool, values: [big]}, patch: {spec: {minReadySeconds: 5}}}]}}"
kpt eval:
  capture: kpt-eval
  spec: "renames: [{kind: ConfigMap, name: agent-etc, to: etc}]"
kpt source:
  capture: kpt-source
  spec: "dropInputs: true, renames: [{kind: ConfigMap, name: agent-etc, to: etc}]"
kpt source of a Fleet bundle:
  capture: kpt-source-fleet-bundle
  replace: [overlays/prod/list_patch.yaml, overlays/prod/config_patch.yaml]
  config: "{apiVersion: strata.krm/v1alpha1, kind: Strata, spec: {cluster: {labels: {env: prod}}}}"
kustomize transformer:
  capture: kustomize-transformer
  spec: *nodes
kustomize transformer after a prefix, with origins:
  capture: kustomize-transformer-prefix-origin
  spec: "overlays: [o], files: {overlays/o/apps/agent_patch.yaml: '{kind: DaemonSet, metadata: {name: agent}, spec: {minReadySeconds: 5}}'}, renames: [{kind: ConfigMap, name: agent-etc, to: etc}]"
kustomize with a carrier:
  capture: kustomize-file-carrier
  replace: ["      internal.config.kubernetes.io/generatorBehavior: unspecified", "      strata.krm/files: 'true'", list_patch.yaml, config_patch.yml.off]
  spec: "cluster: {labels: {env: prod}}"
kustomize generator:
  capture: kustomize-generator
  spec: "source: bundle"
kustomize fn run:
  capture: kustomize-fn-run
  spec: "renames: [{kind: ServiceAccount, prefix: eu-}]"
