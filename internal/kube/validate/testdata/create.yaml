independent faults are all reported:
  apiVersion: apps/v1
  kind: Deployment
  metadata:
    name: Web
    labels:
      tier: front end
  spec:
    replicas: "2"
    selector: {matchLabels: {version: "1"}}
    template:
      metadata: {labels: {version: 1}}
      spec:
        containers:
        - name: app
          image: app
          imagePullPolicy: Allways
          livenesProbe: {}
          env:
          - {name: DEBUG, value: yes}
          ports:
          - containerPort: 70000
          resources: {limits: {memory: 1GB, example.com/gpu: 0.5}}
          volumeMounts:
          - {name: ect, mountPath: /data}
          - {name: etc, mountPath: /etc/app, subPath: ../up}
        - name: sidecar
          args: run
        volumes: [{name: etc}]
a field is told from one that differs in case:
  {apiVersion: v1, kind: ServiceAccount, metadata: {name: a}, imagepullsecrets: []}
repeated names go by index:
  {apiVersion: v1, kind: Pod, metadata: {name: a}, spec: {containers: [{name: a, image: a}, {name: a, image: b}]}}
a key with dots is found:
  apiVersion: v1
  kind: ConfigMap
  metadata: {name: a}
  data:
    app.conf: 1
    bad/key.conf: ""
a Secret's values are not quoted:
  apiVersion: v1
  kind: Secret
  metadata: {name: a}
  type: kubernetes.io/dockerconfigjson
  data: {plain: hunter2!, list: [hunter2]}
  stringData: {.dockerconfigjson: hunter2, map: {a: hunter2}}
  immutable: hunter2
a privileged pod passes:
  apiVersion: v1
  kind: Pod
  metadata: {generateName: a-, creationTimestamp: null, resourceVersion: "7"}
  spec: {containers: [{name: a, image: a, securityContext: {privileged: true}}]}
a pod has a service account:
  apiVersion: v1
  kind: Pod
  metadata: {name: a}
  spec: {containers: [{name: a, image: a}], volumes: [{name: a, projected: {sources: [{serviceAccountToken: {path: a}}]}}]}
no cluster has such a node port:
  {apiVersion: v1, kind: Service, metadata: {name: a}, spec: {type: NodePort, ports: [{port: 80, nodePort: 300080}]}}
a Job gets its selector:
  apiVersion: batch/v1
  kind: Job
  metadata: {name: a}
  spec: {template: {spec: {restartPolicy: Never, containers: [{name: a, image: a}]}}}
a CronJob has a time zone:
  apiVersion: batch/v1
  kind: CronJob
  metadata: {name: a}
  spec:
    schedule: 61 * * * *
    timeZone: America/Santiago
    jobTemplate: {spec: {template: {spec: {restartPolicy: Never, containers: [{name: a, image: a}]}}}}
a load balancer gets its health check port:
  {apiVersion: v1, kind: Service, metadata: {name: a}, spec: {type: LoadBalancer, externalTrafficPolicy: Local, ports: [{port: 80}]}}
a headless Service passes:
  {apiVersion: v1, kind: Service, metadata: {name: a}, spec: {clusterIP: None}}
a dual-stack Service passes:
  {apiVersion: v1, kind: Service, metadata: {name: a}, spec: {ipFamilyPolicy: RequireDualStack, ipFamilies: [IPv6, IPv4], ports: [{port: 80}]}}
a Service's bad port is one fault:
  {apiVersion: v1, kind: Service, metadata: {name: a}, spec: {ports: [{port: 70000}]}}
a cluster-scoped kind may state a namespace:
  {apiVersion: rbac.authorization.k8s.io/v1, kind: ClusterRole, metadata: {name: "a:b", namespace: c}}
a beta version is judged:
  {apiVersion: policy/v1beta1, kind: PodDisruptionBudget, metadata: {name: a}, spec: {minAvailable: 1, maxUnavailable: 1}}
a version whose rules are gone is unchecked:
  {apiVersion: extensions/v1beta1, kind: Deployment, metadata: {name: a}}
a kind with no CRD is unchecked:
  {apiVersion: example.com/v1, kind: Other, metadata: {name: a}}
a Namespace names a level of pod security:
  {apiVersion: v1, kind: Namespace, metadata: {name: a, labels: {pod-security.kubernetes.io/enforce: basline}}}
a quantity that cannot be read is one fault:
  apiVersion: v1
  kind: PersistentVolumeClaim
  metadata: {name: a}
  spec: {accessModes: [ReadWriteOnce], resources: {requests: {storage: 5GiB}}}
nothing is compared with such a quantity, and the others still are:
  apiVersion: v1
  kind: Pod
  metadata: {name: a}
  spec:
    containers:
    - {name: a, image: a, resources: {requests: {memory: 1Gi, cpu: 2}, limits: {memory: 2GB, cpu: 1}}}
    - {name: b, image: b, resources: {requests: {memory: 2Gi}, limits: {memory: 1Gi}}}
what only server-side apply refuses:
  apiVersion: v1
  kind: Pod
  metadata:
    generateName: a-
    uid: 11111111-1111-1111-1111-111111111111
    managedFields: [{manager: kubectl}]
  spec:
    containers:
    - name: a
      image: a
      env: [{name: A}, {name: A}]
      ports: [{containerPort: 53}, {containerPort: 53, protocol: UDP}, {containerPort: 53, protocol: TCP}]
an encrypted Secret has known keys and unknown values:
  apiVersion: v1
  kind: Secret
  metadata: {name: a, labels: {bad key: "ENC[AES256_GCM,data:AA,type:str]"}}
  type: kubernetes.io/tls
  data: {tls.crt: "ENC[AES256_GCM,data:AA,type:str]"}
  sops: {mac: "ENC[AES256_GCM,data:AA,type:str]"}
ciphertext that nothing would decrypt:
  {apiVersion: v1, kind: Secret, metadata: {name: a}, data: {a: "ENC[AES256_GCM,data:AA,type:str]"}}
nothing that rests on an unknown value is judged:
  apiVersion: v1
  kind: Pod
  metadata: {name: a, labels: {host: -strataunknownvalue}}
  spec:
    hostNetwork: strataunknownvalue
    restartPolicy: Sometimes
    dnsPolcy: strataunknownvalue
    volumes: [{name: strataunknownvalue, emptyDir: {}}]
    containers:
    - name: a
      image: a
      ports: [{containerPort: strataunknownvalue}]
      resources: {requests: {memory: 1Gi}, limits: {memory: strataunknownvalue}}
      volumeMounts: [{name: data, mountPath: /data}]
server-side apply refuses a CRD that lists a rule twice:
  apiVersion: apiextensions.k8s.io/v1
  kind: CustomResourceDefinition
  metadata: {name: things.example.com}
  spec:
    group: example.com
    scope: Cluster
    names: {kind: Thing, plural: things}
    versions:
    - name: v1
      served: true
      storage: true
      schema:
        openAPIV3Schema:
          type: object
          properties:
            refused: &twice {type: object, x-kubernetes-validations: [{rule: "true"}, {rule: "true"}]}
            taken: {type: array, items: *twice}
