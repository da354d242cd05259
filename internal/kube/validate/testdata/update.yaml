a selector is immutable, and a misspelling is not the update's fault:
  old:
    apiVersion: apps/v1
    kind: DaemonSet
    metadata: {name: a}
    spec: {selector: {matchLabels: {a: b}}, template: {metadata: {labels: {a: b}}, spec: {containers: [{name: a, image: a}]}}}
  new:
    apiVersion: apps/v1
    kind: DaemonSet
    metadata: {name: a}
    spec: {selector: {matchLabels: {a: c}}, template: {metadata: {labels: {a: c}}, spec: {containers: [{name: a, imag: a}]}}}
a default stays in the live resource:
  old:
    apiVersion: apps/v1
    kind: Deployment
    metadata: {name: a}
    spec:
      selector: {matchLabels: {a: b}}
      template: {metadata: {labels: {a: b}}, spec: {containers: [{name: a, image: a}]}}
  new:
    apiVersion: apps/v1
    kind: Deployment
    metadata: {name: a}
    spec:
      selector: {matchLabels: {a: b}}
      template: {metadata: {labels: {a: b}}, spec: {containers: [{name: a, image: a}]}}
      strategy: {type: Recreate}
a Job keeps its generated selector:
  old: {apiVersion: batch/v1, kind: Job, metadata: {name: a}, spec: {template: {spec: {restartPolicy: Never, containers: [{name: a, image: a}]}}}}
  new: {apiVersion: batch/v1, kind: Job, metadata: {name: a}, spec: {backoffLimit: 1, template: {spec: {restartPolicy: Never, containers: [{name: a, image: a}]}}}}
a Job's template is immutable:
  old: {apiVersion: batch/v1, kind: Job, metadata: {name: a}, spec: {template: {spec: {restartPolicy: Never, containers: [{name: a, image: a}]}}}}
  new: {apiVersion: batch/v1, kind: Job, metadata: {name: a}, spec: {template: {spec: {restartPolicy: Never, containers: [{name: a, image: b}]}}}}
a pod keeps the pull policy that its first image gave:
  old: {apiVersion: v1, kind: Pod, metadata: {name: a}, spec: {containers: [{name: a, image: "a:latest"}]}}
  new: {apiVersion: v1, kind: Pod, metadata: {name: a}, spec: {containers: [{name: a, image: "a:1"}]}}
a claim grows:
  old: {apiVersion: v1, kind: PersistentVolumeClaim, metadata: {name: a}, spec: {accessModes: [ReadWriteOnce], resources: {requests: {storage: 2Gi}}}}
  new: {apiVersion: v1, kind: PersistentVolumeClaim, metadata: {name: a}, spec: {accessModes: [ReadWriteOnce], resources: {requests: {storage: 3Gi}}}}
a claim does not shrink:
  old: {apiVersion: v1, kind: PersistentVolumeClaim, metadata: {name: a}, spec: {accessModes: [ReadWriteOnce], resources: {requests: {storage: 2Gi}}}}
  new: {apiVersion: v1, kind: PersistentVolumeClaim, metadata: {name: a}, spec: {accessModes: [ReadWriteOnce], resources: {requests: {storage: 1Gi}}}}
a Service does not become headless:
  old: {apiVersion: v1, kind: Service, metadata: {name: a}, spec: {ports: [{port: 80}]}}
  new: {apiVersion: v1, kind: Service, metadata: {name: a}, spec: {clusterIP: None, ports: [{port: 80}]}}
a Service does not stop being headless:
  old: {apiVersion: v1, kind: Service, metadata: {name: a}, spec: {clusterIP: None, ports: [{port: 80}]}}
  new: {apiVersion: v1, kind: Service, metadata: {name: a}, spec: {type: NodePort, ports: [{port: 80}]}}
a load balancer becomes internal:
  old: {apiVersion: v1, kind: Service, metadata: {name: a}, spec: {type: LoadBalancer, externalTrafficPolicy: Local, ports: [{port: 80}]}}
  new: {apiVersion: v1, kind: Service, metadata: {name: a}, spec: {ports: [{port: 80}]}}
a Service becomes a name:
  old: {apiVersion: v1, kind: Service, metadata: {name: a}, spec: {ports: [{port: 80}]}}
  new: {apiVersion: v1, kind: Service, metadata: {name: a}, spec: {type: ExternalName, externalName: example.com}}
an immutable Secret's values are not quoted:
  old: {apiVersion: v1, kind: Secret, metadata: {name: a}, immutable: true, stringData: {a: hunter2}}
  new: {apiVersion: v1, kind: Secret, metadata: {name: a}, immutable: true, stringData: {a: hunter22}}
a resource moves to another version:
  old: {apiVersion: policy/v1beta1, kind: PodDisruptionBudget, metadata: {name: a}, spec: {minAvailable: 1}}
  new: {apiVersion: policy/v1, kind: PodDisruptionBudget, metadata: {name: a}, spec: {minAvailable: 2}}
a transition rule:
  old: {apiVersion: example.com/v1, kind: Widget, metadata: {name: a}, spec: {color: red, class: a}}
  new: {apiVersion: example.com/v1, kind: Widget, metadata: {name: a}, spec: {color: red, class: b}}
an invalid field that does not change is let through:
  old: {apiVersion: example.com/v1, kind: Widget, metadata: {name: a}, spec: {color: red, code: A1}}
  new: {apiVersion: example.com/v1, kind: Widget, metadata: {name: a}, spec: {color: green, code: A1}}
a CRD keeps its scope and its stored version:
  old:
    apiVersion: apiextensions.k8s.io/v1
    kind: CustomResourceDefinition
    metadata: {name: as.example.com}
    spec: {group: example.com, scope: Cluster, names: {kind: A, plural: as}, versions: [{name: v1, served: true, storage: true, schema: {openAPIV3Schema: {type: object}}}]}
  new:
    apiVersion: apiextensions.k8s.io/v1
    kind: CustomResourceDefinition
    metadata: {name: as.example.com}
    spec: {group: example.com, scope: Namespaced, names: {kind: A, plural: as}, versions: [{name: v2, served: true, storage: true, schema: {openAPIV3Schema: {type: object}}}]}
server-side apply cannot merge a variable that is listed twice:
  old: {apiVersion: v1, kind: PodTemplate, metadata: {name: a}, template: {spec: {containers: [{name: a, image: a, env: [{name: A}]}]}}}
  new: {apiVersion: v1, kind: PodTemplate, metadata: {name: a}, template: {spec: {containers: [{name: a, image: a, env: [{name: A}, {name: A}]}]}}}
one that was listed twice before is applied in another way:
  old: {apiVersion: v1, kind: PodTemplate, metadata: {name: a}, template: {spec: {containers: [{name: a, image: a, env: [{name: A}, {name: A}]}]}}}
  new: {apiVersion: v1, kind: PodTemplate, metadata: {name: a}, template: {spec: {containers: [{name: a, image: b, env: [{name: A}, {name: A}]}]}}}
an empty map is not stored:
  old: {apiVersion: v1, kind: ConfigMap, metadata: {name: a}, immutable: true, binaryData: {}}
  new: {apiVersion: v1, kind: ConfigMap, metadata: {name: a}, immutable: true}
a Job that could not be created can be mended:
  old: {apiVersion: batch/v1, kind: Job, metadata: {name: a}, spec: {template: {spec: {containers: [{name: a, image: a}]}}}}
  new: {apiVersion: batch/v1, kind: Job, metadata: {name: a}, spec: {template: {spec: {restartPolicy: Never, containers: [{name: a, image: a}]}}}}
a Job whose value a later tool filled in is live:
  old: {apiVersion: batch/v1, kind: Job, metadata: {name: a}, spec: {template: {spec: {restartPolicy: "${POLICY}", containers: [{name: a, image: a}]}}}}
  new: {apiVersion: batch/v1, kind: Job, metadata: {name: a}, spec: {template: {spec: {restartPolicy: Never, containers: [{name: a, image: b}]}}}}
a fault in other words is not the update's:
  old: {apiVersion: rbac.authorization.k8s.io/v1, kind: Role, metadata: {name: a}, rules: [{apiGroups: [""], resources: [pods]}]}
  new: {apiVersion: rbac.authorization.k8s.io/v1, kind: Role, metadata: {name: a, labels: {a: b}}, rules: [{apiGroups: [""], resources: [pods]}]}
a live resource is not deleted by a manifest:
  old: {apiVersion: v1, kind: ConfigMap, metadata: {name: a, creationTimestamp: "2024-01-01T00:00:00Z"}}
  new: {apiVersion: v1, kind: ConfigMap, metadata: {name: a, creationTimestamp: "2024-01-01T00:00:00Z", deletionTimestamp: "2024-01-02T00:00:00Z"}}
server-side apply keeps a null:
  old: {apiVersion: example.com/v1, kind: Widget, metadata: {name: a}, spec: {color: red, code: a}}
  new: {apiVersion: example.com/v1, kind: Widget, metadata: {name: a}, spec: {color: red, code: null, min: null}}
one that had a null before is applied in another way:
  old: {apiVersion: example.com/v1, kind: Widget, metadata: {name: a}, spec: {color: red, class: null}}
  new: {apiVersion: example.com/v1, kind: Widget, metadata: {name: a}, spec: {color: red, code: null}}
