a policy denies a workload:
- &few
  apiVersion: admissionregistration.k8s.io/v1
  kind: ValidatingAdmissionPolicy
  metadata: {name: p}
  spec:
    matchConstraints:
      resourceRules: [{apiGroups: ["apps"], apiVersions: [v1], operations: [CREATE], resources: [deployments]}]
    validations: [{expression: object.spec.replicas <= 5, message: at most five}]
- &deny
  apiVersion: admissionregistration.k8s.io/v1
  kind: ValidatingAdmissionPolicyBinding
  metadata: {name: b}
  spec: {policyName: p, validationActions: [Deny]}
- &web
  apiVersion: apps/v1
  kind: Deployment
  metadata: {name: web, namespace: a}
  spec:
    replicas: 6
    selector: {matchLabels: {app: web}}
    template: {metadata: {labels: {app: web}}, spec: {containers: [{name: web, image: "web:latest"}]}}
with no binding: [*few, *web]
a binding that warns:
- *few
- *web
- {<<: *deny, spec: {policyName: p, validationActions: [Warn]}}
a binding that audits:
- *few
- *web
- {<<: *deny, spec: {policyName: p, validationActions: [Audit]}}
a Namespace that is not known:
- *few
- *web
- &prod
  <<: *deny
  spec: {policyName: p, validationActions: [Deny], matchResources: {namespaceSelector: {matchLabels: {env: prod}}}}
one that matches: [*few, *web, *prod, {apiVersion: v1, kind: Namespace, metadata: {name: a, labels: {env: prod}}}]
one that does not: [*few, *web, *prod, {apiVersion: v1, kind: Namespace, metadata: {name: a}}]
its name is always known:
- *few
- *web
- <<: *deny
  spec:
    policyName: p
    validationActions: [Deny]
    matchResources: {namespaceSelector: {matchLabels: {kubernetes.io/metadata.name: a}}}
a policy on pods sees what the controllers and admission add:
- *web
- *deny
- apiVersion: admissionregistration.k8s.io/v1
  kind: ValidatingAdmissionPolicy
  metadata: {name: p}
  spec:
    matchConstraints:
      resourceRules: [{apiGroups: [""], apiVersions: [v1], operations: [CREATE], resources: [pods]}]
    variables: [{name: bad, expression: "object.spec.containers.filter(c, c.image.endsWith(':latest'))"}]
    validations:
    - {expression: size(variables.bad) == 0, messageExpression: "variables.bad[0].name + ' has no fixed tag'"}
    - expression: "object.metadata.ownerReferences[0].kind == 'ReplicaSet' && 'pod-template-hash' in object.metadata.labels"
    - expression: object.spec.volumes.all(v, !has(v.hostPath)) && size(object.spec.tolerations) == 2
    - expression: object.spec.securityContext.runAsNonRoot == true
who deploys is not known:
- *web
- *deny
- apiVersion: admissionregistration.k8s.io/v1
  kind: ValidatingAdmissionPolicy
  metadata: {name: p}
  spec:
    matchConstraints:
      resourceRules: [{apiGroups: ["apps"], apiVersions: [v1], operations: [CREATE], resources: [deployments]}]
    variables: [{name: admin, expression: "'admins' in request.userInfo.groups"}]
    validations: [{expression: variables.admin}, {expression: object.spec.replicas < 3}]
nor is a condition that asks:
- *web
- *deny
- apiVersion: admissionregistration.k8s.io/v1
  kind: ValidatingAdmissionPolicy
  metadata: {name: p}
  spec:
    matchConstraints:
      resourceRules: [{apiGroups: ["apps"], apiVersions: [v1], operations: [CREATE], resources: [deployments]}]
    matchConditions: [{name: a, expression: "!authorizer.group('').resource('nodes').check('get').allowed()"}]
    validations: [{expression: object.spec.replicas <= 5, message: at most five}]
an unknown value:
- *few
- *deny
- {<<: *web, metadata: {name: web, annotations: {a: strataunknownvalue}}}
parameters:
- *web
- &bounded
  apiVersion: admissionregistration.k8s.io/v1
  kind: ValidatingAdmissionPolicy
  metadata: {name: p}
  spec:
    matchConstraints:
      resourceRules: [{apiGroups: ["apps"], apiVersions: [v1], operations: [CREATE], resources: [deployments]}]
    paramKind: {apiVersion: v1, kind: ConfigMap}
    validations: [{expression: object.spec.replicas <= int(params.data.most)}]
- &byName
  <<: *deny
  spec: {policyName: p, validationActions: [Deny], paramRef: {name: most, parameterNotFoundAction: Deny}}
- {apiVersion: v1, kind: ConfigMap, metadata: {name: most, namespace: a}, data: {most: "5"}}
- &elsewhere {apiVersion: v1, kind: ConfigMap, metadata: {name: most, namespace: b}, data: {most: "1"}}
other parameters:
- *web
- *bounded
- *byName
- *elsewhere
- {apiVersion: v1, kind: ConfigMap, metadata: {name: most, namespace: a}, data: {most: "6"}}
parameters that are missing: [*web, *bounded, *byName, *elsewhere]
a policy that does not compile is refused, and denies nothing:
- *web
- *deny
- apiVersion: admissionregistration.k8s.io/v1
  kind: ValidatingAdmissionPolicy
  metadata: {name: p}
  spec:
    matchConstraints:
      resourceRules: [{apiGroups: ["apps"], apiVersions: [v1], operations: [CREATE], resources: [deployments]}]
    validations: [{expression: "object.spec.replicas <"}]
an error that the policy ignores:
- *web
- *deny
- apiVersion: admissionregistration.k8s.io/v1
  kind: ValidatingAdmissionPolicy
  metadata: {name: p}
  spec:
    matchConstraints:
      resourceRules: [{apiGroups: ["apps"], apiVersions: [v1], operations: [CREATE], resources: [deployments]}]
    failurePolicy: Ignore
    validations: [{expression: object.spec.nothing == 1}]
a message does not quote a Secret:
- *deny
- {apiVersion: v1, kind: Secret, metadata: {name: a}, stringData: {key: hunter2}}
- apiVersion: admissionregistration.k8s.io/v1
  kind: ValidatingAdmissionPolicy
  metadata: {name: p}
  spec:
    matchConstraints:
      resourceRules: [{apiGroups: [""], apiVersions: [v1], operations: [CREATE], resources: [secrets]}]
    validations: [{expression: size(object.data.key) > 20, messageExpression: string(object.data.key)}]
an equivalent API version:
- *deny
- apiVersion: autoscaling/v2
  kind: HorizontalPodAutoscaler
  metadata: {name: web}
  spec: {maxReplicas: 9, scaleTargetRef: {apiVersion: apps/v1, kind: Deployment, name: web}}
- apiVersion: admissionregistration.k8s.io/v1
  kind: ValidatingAdmissionPolicy
  metadata: {name: p}
  spec:
    matchConstraints:
      resourceRules: [{apiGroups: ["autoscaling"], apiVersions: [v1], operations: [CREATE], resources: [horizontalpodautoscalers]}]
    validations: [{expression: object.spec.targetCPUUtilizationPercentage < 80}]
a custom kind, with its defaults and without a schema:
- *deny
- {apiVersion: example.com/v1, kind: Mouse, metadata: {name: a}, spec: {}}
- {apiVersion: example.com/v1, kind: Cat, metadata: {name: a}, spec: {}}
- apiVersion: apiextensions.k8s.io/v1
  kind: CustomResourceDefinition
  metadata: {name: mice.example.com}
  spec:
    group: example.com
    scope: Cluster
    names: {kind: Mouse, plural: mice}
    versions:
    - name: v1
      served: true
      storage: true
      schema:
        openAPIV3Schema:
          type: object
          properties: {spec: {type: object, properties: {size: {type: integer, default: 9}}}}
- apiVersion: admissionregistration.k8s.io/v1
  kind: ValidatingAdmissionPolicy
  metadata: {name: p}
  spec:
    matchConstraints:
      resourceRules: [{apiGroups: ["example.com"], apiVersions: [v1], operations: [CREATE], resources: [mice, cats]}]
    validations: [{expression: object.spec.size < 5}]
