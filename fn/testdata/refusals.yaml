faults of a config are reported together:
  input: |
    kind: ResourceList
    items:
    - {apiVersion: v1, kind: ConfigMap, metadata: {name: a}} # kept
    functionConfig:
      apiVersion: strata.krm/v1alpha1
      kind: Strata
      metadata: {name: s, annotations: {config.kubernetes.io/path: fn.yaml}}
      spec:
        overlays: prod
        renamse: []
  error: |-
    fn.yaml (stdin:9): Strata/s: spec.overlays: must be a list, not a single value
    fn.yaml (stdin:10): Strata/s: spec.renamse: unknown field; did you mean "renames"?

a later stage's refusal returns the items without the earlier stages' work:
  input: |
    kind: ResourceList
    items:
    - {apiVersion: v1, kind: ConfigMap, metadata: {name: a}}
    functionConfig:
      apiVersion: strata.krm/v1alpha1
      kind: Strata
      spec:
        files: {fleet.yaml: "{defaultNamespace: shop, colour: red}"}
        warnings: strict
  error: warnings fail the run in strict mode

a key that is given twice in an item:
  input: |
    kind: ResourceList
    items:
    - kind: ConfigMap
      metadata: {name: a, annotations: {config.kubernetes.io/path: a.yaml}}
      data: {k: a, k: b}
  error: 'a.yaml (stdin:5): ConfigMap/a: the key "k" is given twice, first on line 5'

an item that is no map:
  input: "kind: ResourceList\nitems:\n- null\n- text\n"
  error: |-
    stdin:3: a resource must be a map, not null
    stdin:4: a resource must be a map, not a single value

a config of another kind:
  input: "kind: ResourceList\nitems: []\nfunctionConfig: {apiVersion: v1, kind: Secret}\n"
  error: "stdin:3: Secret: kind: a config must be a Strata, a ManagedResource or a ConfigMap of arguments, not Secret"

a config of a later version:
  input: "kind: ResourceList\nitems:\n- {apiVersion: strata.krm/v2, kind: Strata}\n"
  error: "stdin:3: Strata: this Strata knows only apiVersion strata.krm/v1alpha1 with kind Strata"

a mistyped argument:
  input: "kind: ResourceList\nitems: []\nfunctionConfig: {apiVersion: v1, kind: ConfigMap, data: {overlay: prod, labels: env}}\n"
  error: |-
    stdin:3: ConfigMap: data.overlay: unknown field; did you mean "overlays"?
    stdin:3: ConfigMap: data.labels: "env" must be KEY=VALUE

an item cannot make the function read a directory:
  input: "kind: ResourceList\nitems:\n- {apiVersion: strata.krm/v1alpha1, kind: Strata, spec: {source: /etc}}\n"
  error: "stdin:3: Strata: spec.source: only the functionConfig of the strata program can read a directory"

a chart cannot be built from items:
  input: "kind: ResourceList\nitems:\n- {helm: {chart: web}, metadata: {annotations: {config.kubernetes.io/path: fleet.yaml}}}\n"
  error: "fleet.yaml (stdin:3): a Helm or kustomize bundle cannot be built from items; render its directory with spec.source or `strata render`"

an annotation of ours that is damaged:
  input: "kind: ResourceList\nitems:\n- {kind: Pod, metadata: {annotations: {strata.krm/applied: '[{'}}}\n"
  error: "stdin:3: Pod: metadata.annotations[\"strata.krm/applied\"]: was edited, or written by a newer Strata; restore it, or start again from the package's source"
