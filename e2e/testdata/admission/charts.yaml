# The documents of each file of each chart. GROUP stands for an API group that is the chart's own.
plain:
  templates/a.yaml:
  - &template
    apiVersion: v1
    kind: PodTemplate
    metadata: {name: a}
    template:
      spec:
        containers:
        - {name: a, image: a, ports: [{containerPort: 53}, {containerPort: 53, protocol: UDP}]}
not with a variable twice:
  templates/a.yaml:
  - {<<: *template, template: {spec: {containers: [{name: a, image: a, env: [{name: A}, {name: A}]}]}}}
not with a port twice:
  templates/a.yaml:
  - {<<: *template, template: {spec: {containers: [{name: a, image: a, ports: [{containerPort: 80}, {containerPort: 80}]}]}}}
not with a uid:
  templates/a.yaml: [{<<: *template, metadata: {name: a, uid: 11111111-1111-1111-1111-111111111111}}]
not with managed fields:
  templates/a.yaml: [{<<: *template, metadata: {name: a, managedFields: [{manager: a, operation: Update}]}}]
not with a generated name:
  templates/a.yaml: [{<<: *template, metadata: {generateName: a-}}]
not with a hook's generated name:
  templates/a.yaml: [{<<: *template, metadata: {generateName: a-, annotations: {helm.sh/hook: pre-install}}}]
with a resource version and a null in a built-in kind:
  templates/a.yaml: [{<<: *template, metadata: {name: a, resourceVersion: "5", labels: null, creationTimestamp: null}}]

with a CRD in crds:
  crds/a.yaml:
  - &crd
    apiVersion: apiextensions.k8s.io/v1
    kind: CustomResourceDefinition
    metadata: {name: parcels.GROUP}
    spec: &spec
      group: GROUP
      scope: Namespaced
      names: {kind: Parcel, plural: parcels}
      versions:
      - name: v1
        served: true
        storage: true
        schema:
          openAPIV3Schema:
            type: object
            properties:
              plain: {type: string}
              nullable: {type: string, nullable: true}
              defaulted: {type: string, default: a}
              map: {type: object, additionalProperties: {type: string}}
  templates/a.yaml: [&parcel {apiVersion: GROUP/v1, kind: Parcel, metadata: {name: a}}]
with nulls that the schema allows: {crds/a.yaml: [*crd], templates/a.yaml: [{<<: *parcel, nullable: null, defaulted: null}]}
not with a null for a text: {crds/a.yaml: [*crd], templates/a.yaml: [{<<: *parcel, plain: null}]}
not with a null for a map: {crds/a.yaml: [*crd], templates/a.yaml: [{<<: *parcel, map: null}]}
not with a null in a map: {crds/a.yaml: [*crd], templates/a.yaml: [{<<: *parcel, map: {a: null}}]}
not with a CEL rule twice:
  crds/a.yaml:
  - <<: *crd
    spec:
      <<: *spec
      versions:
      - name: v1
        served: true
        storage: true
        schema:
          openAPIV3Schema:
            type: object
            properties:
              a: &twice {type: object, x-kubernetes-validations: [{rule: "true"}, {rule: "true"}]}
with that below a list or a map:
  crds/a.yaml:
  - <<: *crd
    spec:
      <<: *spec
      versions:
      - name: v1
        served: true
        storage: true
        schema:
          openAPIV3Schema:
            type: object
            properties:
              a: {type: array, items: *twice}
              b: {type: object, additionalProperties: *twice}
not with a CRD beside its resource: {templates/a.yaml: [*crd, *parcel]}
not with that CRD as a hook:
  templates/a.yaml: [{<<: *crd, metadata: {name: parcels.GROUP, annotations: &pre {helm.sh/hook: pre-install}}}, *parcel]
not with that resource as an early hook:
  templates/a.yaml: [*crd, {<<: *parcel, metadata: {name: a, annotations: *pre}}]

not with a hook whose account is ordinary:
  templates/a.yaml:
  - &account {apiVersion: v1, kind: ServiceAccount, metadata: {name: runner}}
  - &job
    apiVersion: batch/v1
    kind: Job
    metadata: {name: migrate, annotations: *pre}
    spec: {template: {spec: {restartPolicy: Never, serviceAccountName: runner, containers: [{name: a, image: a}]}}}
with that hook after the install:
  templates/a.yaml: [*account, {<<: *job, metadata: {name: migrate, annotations: {helm.sh/hook: post-install}}}]
with that account as a lighter hook:
  templates/a.yaml:
  - *job
  - {<<: *account, metadata: {name: runner, annotations: {<<: *pre, helm.sh/hook-weight: "-1"}}}
not with that account as a hook of the same weight and a later name:
  templates/a.yaml: [*job, {<<: *account, metadata: {name: runner, annotations: *pre}}]
with an earlier name:
  templates/a.yaml:
  - {<<: *job, metadata: {name: setup, annotations: *pre}}
  - {<<: *account, metadata: {name: runner, annotations: *pre}}
with the same name:
  templates/a.yaml:
  - {<<: *job, metadata: {name: runner, annotations: *pre}}
  - {<<: *account, metadata: {name: runner, annotations: *pre}}
not with a hook that mounts an ordinary Secret:
  templates/a.yaml:
  - &secret {apiVersion: v1, kind: Secret, metadata: {name: login}}
  - <<: *job
    spec:
      template:
        spec: {restartPolicy: Never, containers: [{name: a, image: a}], volumes: [{name: a, secret: {secretName: login}}]}
with that Secret optional:
  templates/a.yaml:
  - *secret
  - <<: *job
    spec:
      template:
        spec:
          restartPolicy: Never
          containers: [{name: a, image: a}]
          volumes: [{name: a, secret: {secretName: login, optional: true}}]
not with a hook in a namespace that the chart makes:
  templates/a.yaml:
  - {apiVersion: v1, kind: Namespace, metadata: {name: made}}
  - {<<: *secret, metadata: {name: login, namespace: made, annotations: *pre}}
