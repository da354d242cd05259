# Data
a claim that becomes a hook leaves its release:
  both: {fleet.yaml: "{}"}
  old: {a.yaml: "{$CLAIM, metadata: {name: data}}"}
  new: {a.yaml: "{$CLAIM, metadata: {name: data, annotations: {helm.sh/hook: pre-install}}}"}
  want: ["data-loss: data"]
a claim that is an upgrade's hook is made anew when something else changes:
  both:
    fleet.yaml: "{}"
    a.yaml: "{$CLAIM, metadata: {name: data, annotations: {helm.sh/hook: pre-upgrade, helm.sh/resource-policy: keep}}}"
  new: {README.md: text}
  want: ["data-loss: data", "hook: bundle ."]
it stays while another bundle changes:
  both: {a/fleet.yaml: "{}", a/a.yaml: "{$CLAIM, metadata: {name: data, annotations: {helm.sh/hook: pre-upgrade}}}"}
  new: {b.yaml: "{$STORE}"}
a hook that is deleted when it has run holds no data:
  both:
    fleet.yaml: "{}"
    a.yaml: >-
      {$CLAIM, metadata: {name: data, annotations: {helm.sh/hook: pre-upgrade, helm.sh/hook-delete-policy: hook-succeeded}}}
  new: {README.md: text}
  want: ["hook: bundle ."]
a new release makes an install's hook anew:
  both: {a.yaml: "{$CLAIM, metadata: {name: data, annotations: {helm.sh/hook: pre-install}}}"}
  old: {fleet.yaml: "{}"}
  new: {fleet.yaml: "helm: {releaseName: other}"}
  want: ["data-loss: data", "uninstall: bundle ."]
an upgrade knows only one spelling of keep:
  both: {fleet.yaml: "{}"}
  old:
    a.yaml: "{$CLAIM, metadata: {name: exact, annotations: {helm.sh/resource-policy: keep}}}"
    b.yaml: "{$CLAIM, metadata: {name: capital, annotations: {helm.sh/resource-policy: Keep}}}"
  want: ["kept: exact", "data-loss: capital"]
an uninstall knows any:
  old: {a/fleet.yaml: "{}", a/a.yaml: "{$CLAIM, metadata: {name: data, annotations: {helm.sh/resource-policy: Keep}}}"}
  want: ["kept: data", "uninstall: bundle a"]
an unknown deployer keeps nothing:
  old: {a.yaml: "{$CLAIM, metadata: {name: data, annotations: {helm.sh/resource-policy: keep}}}"}
  want: ["data-loss: data"]
a CRD that moves to crds/ is deleted:
  both: {fleet.yaml: "deleteCRDResources: true", Chart.yaml: $CHART}
  old: {templates/a.yaml: "{$CRD, metadata: {name: ws.example.com}}"}
  new: {crds/a.yaml: "{$CRD, metadata: {name: ws.example.com}}"}
  want: ["data-loss: ws.example.com"]
unless Fleet keeps it:
  both: {fleet.yaml: "{}", Chart.yaml: $CHART}
  old: {templates/a.yaml: "{$CRD, metadata: {name: ws.example.com}}"}
  new: {crds/a.yaml: "{$CRD, metadata: {name: ws.example.com}}"}
a bundle named crds is no chart's crds/:
  both: {crds/fleet.yaml: "{}", crds/Chart.yaml: $CHART, crds/kustomization.yaml: "resources: [a.yaml]"}
  old: {crds/a.yaml: "{$STORE, data: {a: old}}"}
  new: {crds/a.yaml: "{$STORE, data: {a: new}}"}
  want: ["changes: store"]
fewer replicas delete their claims:
  old: {a.yaml: "{$SET, spec: {replicas: 3, $POD, $VOLUMES}}"}
  new: {a.yaml: "{$SET, spec: {$POD, $VOLUMES, persistentVolumeClaimRetentionPolicy: {whenScaled: Delete}}}"}
  want: ["data-loss: db"]
more do not:
  old: {a.yaml: "{$SET, spec: {$POD, $VOLUMES}}"}
  new: {a.yaml: "{$SET, spec: {replicas: 3, $POD, $VOLUMES, persistentVolumeClaimRetentionPolicy: {whenScaled: Delete}}}"}
  want: ["changes: db"]
operators delete data, unless they are told not to:
  dataKinds: [Vault.example.com]
  old:
    a.yaml: "{apiVersion: postgresql.cnpg.io/v1, kind: Cluster, metadata: {name: postgres}}"
    b.yaml: "{apiVersion: s3.aws.upbound.io/v1, kind: Bucket, metadata: {name: orphaned}, spec: {deletionPolicy: Orphan}}"
    c.yaml: "{apiVersion: kafka.strimzi.io/v1, kind: KafkaNodePool, metadata: {name: pool}, spec: {storage: {volumes: [{deleteClaim: true}]}}}"
    d.yaml: "{apiVersion: kafka.strimzi.io/v1, kind: KafkaNodePool, metadata: {name: plain}}"
    e.yaml: "{apiVersion: example.com/v1, kind: Vault, metadata: {name: listed}}"
    f.yaml: "{apiVersion: example.com/v1, kind: Cluster, metadata: {name: namesake}}"
  want: ["data-loss: postgres", "data-loss: pool", "data-loss: listed"]
stating the namespace moves nothing:
  both: {fleet.yaml: "{}"}
  old: {a.yaml: "{$CLAIM, metadata: {name: data}}"}
  new: {a.yaml: "{$CLAIM, metadata: {name: data, namespace: default}}"}
  want: ["changes: data"]

# Adoption
a release of the same name adopts what the old one leaves:
  old: {a/fleet.yaml: "{keepResources: true, helm: {releaseName: db}}", a/a.yaml: "{$CLAIM, metadata: {name: data}}"}
  new: {b/fleet.yaml: "{helm: {releaseName: db}}", b/a.yaml: "{$CLAIM, metadata: {name: data}}"}
  want: ["kept: bundle b"]
one of another name does not:
  old: {a/fleet.yaml: "{keepResources: true, helm: {releaseName: db}}", a/a.yaml: "{$CLAIM, metadata: {name: data}}"}
  new: {b/fleet.yaml: "{helm: {releaseName: other}}", b/a.yaml: "{$CLAIM, metadata: {name: data}}"}
  want: ["kept: bundle b", "ownership: data"]

# Refusals
force replaces a bound claim that does not change:
  both: {fleet.yaml: "helm: {force: true}", a.yaml: "{$CLAIM, metadata: {name: data}}"}
  new: {b.yaml: "{$STORE}"}
  want: ["immutable: data"]
server-side apply keeps a default that forbids the change:
  both: {fleet.yaml: "{}"}
  old: {a.yaml: "{$DEPLOYMENT, spec: {$POD}}"}
  new: {a.yaml: "{$DEPLOYMENT, spec: {$POD, strategy: {type: Recreate}}}"}
  want: ["immutable: web"]
a release that took ownership merges by itself:
  both: {fleet.yaml: "helm: {takeOwnership: true}"}
  old: {a.yaml: "{$DEPLOYMENT, spec: {$POD}}"}
  new: {a.yaml: "{$DEPLOYMENT, spec: {$POD, strategy: {type: Recreate}}}"}
  want: ["changes: web"]
a Job is made anew if it asks for that:
  old:
    a.yaml: "{$JOB a}]}}}, metadata: {name: plain}}"
    b.yaml: "{$JOB a}]}}}, metadata: {name: flux}}"
    c.yaml: "{$JOB a}]}}}, metadata: {name: argo}}"
  new:
    a.yaml: "{$JOB b}]}}}, metadata: {name: plain}}"
    b.yaml: "{$JOB b}]}}}, metadata: {name: flux, labels: {kustomize.toolkit.fluxcd.io/force: Enabled}}}"
    c.yaml: "{$JOB b}]}}}, metadata: {name: argo, annotations: {argocd.argoproj.io/sync-options: 'Force=true, Replace=true'}}}"
  want: ["immutable: plain", "recreated: flux", "changes: argo"]
Fleet knows no such mark:
  both: {fleet.yaml: "{}"}
  old: {a.yaml: "{$JOB a}]}}}, metadata: {name: flux}}"}
  new: {a.yaml: "{$JOB b}]}}}, metadata: {name: flux, labels: {kustomize.toolkit.fluxcd.io/force: enabled}}}"}
  want: ["immutable: flux"]
a claim that is made anew loses its data:
  old: {a.yaml: "{$CLAIM, metadata: {name: data}}"}
  new:
    a.yaml: >-
      {apiVersion: v1, kind: PersistentVolumeClaim, spec: {accessModes: [ReadWriteMany], resources: {requests: {storage: 1Gi}}},
      metadata: {name: data, annotations: {kustomize.toolkit.fluxcd.io/force: enabled}}}
  want: ["data-loss: data"]

# Restarts, and changes that must not be hidden
a respelt quantity and a written default restart nothing:
  old: {a.yaml: "{$SET, spec: {$SELECTOR, template: {$LABELS, spec: {containers: [{name: a, image: a, resources: {limits: {cpu: 1000m}}}]}}}}"}
  new: {a.yaml: "{$SET, spec: {$SELECTOR, template: {$LABELS, spec: {dnsPolicy: ClusterFirst, containers: [{name: a, image: a, resources: {limits: {cpu: 1}}}]}}}}"}
  want: ["changes: db"]
a random annotation restarts at any upgrade:
  both:
    fleet.yaml: "{}"
    Chart.yaml: $CHART
    templates/a.yaml: >-
      {$DEPLOYMENT, spec: {$SELECTOR, template: {metadata: {labels: {a: b}, annotations: {a: x{{ randAlpha 9 }} }},
      spec: {containers: [{name: a, image: a}]}}}}
  new: {README.md: text}
  want: ["rolls: web", "random: web"]
a Service stays headless:
  old: {a.yaml: "{apiVersion: v1, kind: Service, metadata: {name: web}, spec: {clusterIP: None, ports: [{port: 80}]}}"}
  new: {a.yaml: "{apiVersion: v1, kind: Service, metadata: {name: web}, spec: {ports: [{port: 80}]}}"}
  want: ["not-applied: web"]
a null in a list is an element:
  old: {a.yaml: "{apiVersion: networking.k8s.io/v1, kind: NetworkPolicy, metadata: {name: web}, spec: {ingress: []}}"}
  new: {a.yaml: "{apiVersion: networking.k8s.io/v1, kind: NetworkPolicy, metadata: {name: web}, spec: {ingress: [null]}}"}
  want: ["changes: web"]
a new host beside a random password:
  both: {Chart.yaml: $CHART}
  old: {templates/a.yaml: "{$STORE, data: {url: 'app:{{ randAlpha 16 }}@db-1' }}"}
  new: {templates/a.yaml: "{$STORE, data: {url: 'app:{{ randAlpha 16 }}@db-2' }}"}
  want: ["changes: store"]
a random value from another bundle is no change:
  both:
    a/fleet.yaml: "{}"
    a/Chart.yaml: $CHART
    a/templates/a.yaml: "{$STORE, data: {values.yaml: 'password: x{{ randAlpha 16 }}' }}"
    b/fleet.yaml: "helm: {valuesFrom: [{configMapKeyRef: {name: store}}]}"
    b/Chart.yaml: $CHART
    b/templates/a.yaml: "{apiVersion: v1, kind: Secret, metadata: {name: login}, stringData: {a: {{ .Values.password }} }}"
  new: {a/values.yaml: "# a comment"}

# What cannot be compared
a repair passes:
  both: {a/fleet.yaml: "{}"}
  old: {a/a.yaml: "["}
  new: {a/a.yaml: "{$STORE}"}
  want: ["passes: a"]
so does a change beside a broken bundle:
  both: {a/fleet.yaml: "{}", a/a.yaml: "["}
  new: {b.yaml: "{$STORE}"}
  want: ["passes: a"]
but not one inside it:
  both: {a/fleet.yaml: "["}
  old: {a/a.yaml: "{$CLAIM, metadata: {name: data}}"}
  want: ["fails: a"]
what a broken bundle takes with it is not known:
  old: {a/fleet.yaml: "{}", a/a.yaml: "["}
  want: ["passes: a", "not-compared: a", "uninstall: bundle a"]
a customization needs clusters:
  both: {a/fleet.yaml: "targetCustomizations: [{clusterName: eu, yaml: {overlays: [eu]}}]", a/a.yaml: "{$STORE}", a/overlays/eu/a_patch.yaml: "{}"}
  old: {a/overlays/eu/b.yaml: "{$CLAIM, metadata: {name: data}}"}
  want: ["not-compared: a"]
unless the change is in another bundle:
  both: {a/fleet.yaml: "targetCustomizations: [{clusterName: eu, keepResources: true}]", a/a.yaml: "{$STORE}", b/fleet.yaml: "{}"}
  old: {b/a.yaml: "{apiVersion: v1, kind: Secret, metadata: {name: login}, stringData: {a: old}}"}
  new: {b/a.yaml: "{apiVersion: v1, kind: Secret, metadata: {name: login}, stringData: {a: new}}"}
  want: ["changes: login"]
overlays that nothing selects may be deployed in another way:
  old: {overlays/prod/a.yaml: "{$CLAIM, metadata: {name: data}}"}
  want: ["not-compared: ."]
