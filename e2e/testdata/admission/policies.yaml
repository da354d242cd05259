# Each policy is bound to the namespaces that have its name as a label.
apiVersion: v1
kind: ConfigMap
metadata: {name: bounds, namespace: default}
data: {most: "2"}
---
apiVersion: admissionregistration.k8s.io/v1
kind: ValidatingAdmissionPolicy
metadata: {name: fixed-tags}
spec:
  matchConstraints:
    resourceRules:
    - {apiGroups: [""], apiVersions: [v1], operations: [CREATE], resources: [pods]}
  variables: [{name: all, expression: "object.spec.containers + object.spec.?initContainers.orValue([])"}]
  validations: [{expression: "variables.all.all(c, !c.image.endsWith(':latest'))"}]
---
apiVersion: admissionregistration.k8s.io/v1
kind: ValidatingAdmissionPolicyBinding
metadata: {name: fixed-tags}
spec:
  policyName: fixed-tags
  matchResources: {namespaceSelector: {matchLabels: {fixed-tags: "on"}}}
  validationActions: [Deny]
---
apiVersion: admissionregistration.k8s.io/v1
kind: ValidatingAdmissionPolicy
metadata: {name: few-replicas}
spec:
  matchConstraints:
    resourceRules:
    - {apiGroups: ["apps"], apiVersions: [v1], operations: [CREATE], resources: [deployments, statefulsets]}
  paramKind: {apiVersion: v1, kind: ConfigMap}
  validations:
  - {expression: object.spec.replicas <= int(params.data.most), messageExpression: "'at most ' + params.data.most"}
---
apiVersion: admissionregistration.k8s.io/v1
kind: ValidatingAdmissionPolicyBinding
metadata: {name: few-replicas}
spec:
  policyName: few-replicas
  matchResources: {namespaceSelector: {matchLabels: {few-replicas: "on"}}}
  validationActions: [Deny]
  paramRef: {name: bounds, namespace: default, parameterNotFoundAction: Deny}
---
apiVersion: admissionregistration.k8s.io/v1
kind: ValidatingAdmissionPolicy
metadata: {name: memory-limits}
spec:
  matchConstraints:
    resourceRules:
    - {apiGroups: [""], apiVersions: [v1], operations: [CREATE], resources: [pods]}
  validations: [{expression: "object.spec.containers.all(c, quantity(c.resources.limits.memory).isLessThan(quantity('1Gi')))"}]
---
apiVersion: admissionregistration.k8s.io/v1
kind: ValidatingAdmissionPolicyBinding
metadata: {name: memory-limits}
spec:
  policyName: memory-limits
  matchResources: {namespaceSelector: {matchLabels: {memory-limits: "on"}}}
  validationActions: [Deny]
---
apiVersion: admissionregistration.k8s.io/v1
kind: ValidatingAdmissionPolicy
metadata: {name: lenient}
spec:
  matchConstraints:
    resourceRules:
    - {apiGroups: [""], apiVersions: [v1], operations: [CREATE], resources: [pods]}
  failurePolicy: Ignore
  validations: [{expression: object.spec.securityContext.runAsUser > 0}]
---
apiVersion: admissionregistration.k8s.io/v1
kind: ValidatingAdmissionPolicyBinding
metadata: {name: lenient}
spec:
  policyName: lenient
  matchResources: {namespaceSelector: {matchLabels: {lenient: "on"}}}
  validationActions: [Deny]
---
apiVersion: admissionregistration.k8s.io/v1
kind: ValidatingAdmissionPolicy
metadata: {name: owned-pods}
spec:
  matchConstraints:
    resourceRules:
    - {apiGroups: [""], apiVersions: [v1], operations: [CREATE], resources: [pods]}
  matchConditions: [{name: not-an-agent, expression: "!has(object.metadata.ownerReferences) || object.metadata.ownerReferences[0].kind != 'DaemonSet'"}]
  validations:
  - expression: has(object.metadata.ownerReferences)
  - expression: object.spec.volumes.all(v, !has(v.hostPath)) && object.spec.serviceAccountName == 'default'
  - expression: "object.spec.tolerations.exists(t, t.key == 'node.kubernetes.io/not-ready')"
---
apiVersion: admissionregistration.k8s.io/v1
kind: ValidatingAdmissionPolicyBinding
metadata: {name: owned-pods}
spec:
  policyName: owned-pods
  matchResources: {namespaceSelector: {matchLabels: {owned-pods: "on"}}}
  validationActions: [Deny]
---
apiVersion: admissionregistration.k8s.io/v1
kind: ValidatingAdmissionPolicy
metadata: {name: teams}
spec:
  matchConstraints:
    resourceRules:
    - {apiGroups: ["apps"], apiVersions: [v1], operations: [CREATE], resources: [replicasets]}
    - {apiGroups: ["batch"], apiVersions: [v1], operations: [CREATE], resources: [jobs]}
  validations: [{expression: "object.spec.template.metadata.?labels.?team == optional.of(namespaceObject.metadata.labels.team)"}]
---
apiVersion: admissionregistration.k8s.io/v1
kind: ValidatingAdmissionPolicyBinding
metadata: {name: teams}
spec:
  policyName: teams
  matchResources: {namespaceSelector: {matchLabels: {teams: "on"}}}
  validationActions: [Deny]
---
apiVersion: admissionregistration.k8s.io/v1
kind: ValidatingAdmissionPolicy
metadata: {name: small-claims}
spec:
  matchConstraints:
    resourceRules:
    - {apiGroups: [""], apiVersions: [v1], operations: [CREATE], resources: [persistentvolumeclaims]}
  validations: [{expression: "quantity(object.spec.resources.requests.storage).isLessThan(quantity('10Gi'))"}]
---
apiVersion: admissionregistration.k8s.io/v1
kind: ValidatingAdmissionPolicyBinding
metadata: {name: small-claims}
spec:
  policyName: small-claims
  matchResources: {namespaceSelector: {matchLabels: {small-claims: "on"}}}
  validationActions: [Deny]
---
apiVersion: admissionregistration.k8s.io/v1
kind: ValidatingAdmissionPolicy
metadata: {name: only-warns}
spec:
  matchConstraints:
    resourceRules:
    - {apiGroups: ["*"], apiVersions: [v1], operations: [CREATE], resources: ["*"]}
  validations: [{expression: "false"}]
---
apiVersion: admissionregistration.k8s.io/v1
kind: ValidatingAdmissionPolicyBinding
metadata: {name: only-warns}
spec:
  policyName: only-warns
  matchResources: {namespaceSelector: {matchLabels: {only-warns: "on"}}}
  validationActions: [Warn]
