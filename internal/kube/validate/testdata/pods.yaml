Pod Security refuses the pods of each kind of workload:
- &baseline
  apiVersion: v1
  kind: Namespace
  metadata: {name: a, labels: {pod-security.kubernetes.io/enforce: baseline}}
- &hostPID
  apiVersion: apps/v1
  kind: Deployment
  metadata: {name: web, namespace: a}
  spec:
    selector: &selector {matchLabels: {app: web}}
    template:
      metadata: &labels {labels: {app: web}}
      spec: {hostPID: true, containers: [&web {name: web, image: web}]}
- apiVersion: batch/v1
  kind: CronJob
  metadata: {name: nightly, namespace: a}
  spec:
    schedule: "@daily"
    jobTemplate:
      spec:
        template:
          spec:
            restartPolicy: Never
            containers: [*web, {name: root, image: root, securityContext: {privileged: true}}]
- apiVersion: apps/v1
  kind: DaemonSet
  metadata: {name: agent, namespace: a}
  spec:
    selector: *selector
    template: {metadata: *labels, spec: {containers: [*web], volumes: [{name: logs, hostPath: {path: /var/log}}]}}
- apiVersion: v1
  kind: Pod
  metadata: {name: port, namespace: a}
  spec: {containers: [{name: web, image: web, ports: [{containerPort: 80, hostPort: 80}]}]}
- {apiVersion: v1, kind: Pod, metadata: {name: fine, namespace: a}, spec: {containers: [*web]}}
the same workload where the level is only warned of:
- {apiVersion: v1, kind: Namespace, metadata: {name: a, labels: {pod-security.kubernetes.io/warn: baseline}}}
- *hostPID
a workload with no replicas:
- *baseline
- apiVersion: apps/v1
  kind: Deployment
  metadata: {name: web, namespace: a}
  spec: {replicas: 0, selector: *selector, template: {metadata: *labels, spec: {hostPID: true, containers: [*web]}}}
a webhook that sees pods may mend them:
- *baseline
- *hostPID
- apiVersion: admissionregistration.k8s.io/v1
  kind: MutatingWebhookConfiguration
  metadata: {name: mender}
  webhooks:
  - &webhook
    name: mend.example.com
    admissionReviewVersions: [v1]
    sideEffects: None
    clientConfig: {url: "https://example.com"}
    rules: [{apiGroups: [""], apiVersions: [v1], operations: [CREATE], resources: [pods]}]
one that selects other namespaces may not:
- *baseline
- *hostPID
- apiVersion: admissionregistration.k8s.io/v1
  kind: MutatingWebhookConfiguration
  metadata: {name: mender}
  webhooks: [{<<: *webhook, namespaceSelector: {matchLabels: {inject: "yes"}}}]
Kyverno may:
- *baseline
- *hostPID
- {apiVersion: kyverno.io/v1, kind: ClusterPolicy, metadata: {name: harden}, spec: {rules: [{mutate: {}}]}}
OpenShift does:
- *baseline
- *hostPID
- {apiVersion: route.openshift.io/v1, kind: Route, metadata: {name: web, namespace: a}}
an unknown switch:
- *baseline
- apiVersion: v1
  kind: Pod
  metadata: {name: web, namespace: a}
  spec: {hostPID: true, hostUsers: strataunknownvalue, containers: [*web]}
a LimitRange bounds containers, pods and claims, and its defaults can clash:
- &limits
  apiVersion: v1
  kind: LimitRange
  metadata: {name: bounds, namespace: a}
  spec:
    limits:
    - {type: Container, max: {memory: 1Gi}, default: {memory: 256Mi}}
    - {type: Pod, max: {memory: 1500Mi}}
    - {type: PersistentVolumeClaim, max: {storage: 10Gi}}
- apiVersion: apps/v1
  kind: StatefulSet
  metadata: {name: db, namespace: a}
  spec:
    selector: *selector
    template:
      metadata: *labels
      spec:
        containers:
        - *web
        - {name: db, image: db, resources: {limits: {memory: 2Gi}}, volumeMounts: [{name: data, mountPath: /data}]}
    volumeClaimTemplates:
    - {metadata: {name: data}, spec: {accessModes: [ReadWriteOnce], resources: {requests: {storage: 20Gi}}}}
- apiVersion: v1
  kind: Pod
  metadata: {name: eager, namespace: a}
  spec: {containers: [{name: web, image: web, resources: {requests: {memory: 512Mi}}}]}
a quota needs a limit in each container:
- &quota
  apiVersion: v1
  kind: ResourceQuota
  metadata: {name: cap, namespace: a}
  spec: {hard: {limits.memory: 1Gi, services.loadbalancers: "0"}}
- &three
  apiVersion: apps/v1
  kind: Deployment
  metadata: {name: web, namespace: a}
  spec: {replicas: 3, selector: *selector, template: {metadata: *labels, spec: {containers: [*web]}}}
- {apiVersion: v1, kind: Service, metadata: {name: web, namespace: a}, spec: {type: LoadBalancer, ports: [{port: 80}]}}
a LimitRange gives it one: [*quota, *limits, *three]
replicas that do not fit:
- *quota
- *limits
- apiVersion: apps/v1
  kind: Deployment
  metadata: {name: web, namespace: a}
  spec: {replicas: 5, selector: *selector, template: {metadata: *labels, spec: {containers: [*web]}}}
workloads that do not fit together:
- *quota
- *limits
- *three
- {<<: *three, metadata: {name: other, namespace: a}}
a quota's scope:
- apiVersion: v1
  kind: ResourceQuota
  metadata: {name: cap, namespace: a}
  spec: {hard: {limits.memory: 1Gi}, scopes: [Terminating]}
- *three
a StatefulSet's name of 52 and of 53 characters, and a claim that is not valid:
- &set
  apiVersion: apps/v1
  kind: StatefulSet
  metadata: {name: a234567890123456789012345678901234567890123456789012}
  spec: {selector: *selector, template: {metadata: *labels, spec: {containers: [*web]}}}
- {<<: *set, metadata: {name: a2345678901234567890123456789012345678901234567890123}}
- apiVersion: apps/v1
  kind: StatefulSet
  metadata: {name: db}
  spec:
    selector: *selector
    template: {metadata: *labels, spec: {containers: [*web]}}
    volumeClaimTemplates:
    - {metadata: {name: data, labels: {size: -large}}, spec: {accessModes: [ReadWriteOnce], resources: {requests: {storage: 1Gi}}}}
