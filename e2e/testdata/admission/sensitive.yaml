# Patches of a plain Pod, and other resources, whose fate depends on the version of Kubernetes.
pods:
- {hostUsers: false}
- {hostnameOverride: other}
- {resources: {limits: {memory: 1Gi}}}
- {schedulingGroup: {podGroupName: a}}
- {schedulingGates: [{name: a}]}
- {resourceClaims: [{name: gpu, resourceClaimName: gpu}]}
- {securityContext: {supplementalGroupsPolicy: Strict}}
- {securityContext: {seLinuxChangePolicy: Recursive}}
- {securityContext: {appArmorProfile: {type: RuntimeDefault}}}
- {volumes: [{name: a, image: {reference: a}}]}
- {volumes: [{name: a, emptyDir: {mode: 448}}]}
- {volumes: [{name: a, projected: {sources: [{clusterTrustBundle: {name: a, path: a}}]}}]}
- {dnsConfig: {searches: [_a.b]}}
- {dnsConfig: {nameservers: [010.1.1.1]}}
- {initContainers: [{name: side, image: a, restartPolicy: Always}]}
- {containers: [{name: a, image: a, restartPolicy: Never}]}
- {containers: [{name: a, image: a, env: [{name: "1 a:b"}]}]}
- {containers: [{name: a, image: a, lifecycle: {preStop: {sleep: {seconds: 0}}}}]}
- {containers: [{name: a, image: a, lifecycle: {preStop: {sleep: {seconds: 1}}}}]}
- {containers: [{name: a, image: a, lifecycle: {stopSignal: SIGUSR1}}], os: {name: linux}}
- {containers: [{name: a, image: a, resizePolicy: [{resourceName: cpu, restartPolicy: NotRequired}]}]}
- {containers: [{name: a, image: a, securityContext: {procMount: Unmasked}}], hostUsers: false}
- {containers: [{name: a, image: a, livenessProbe: {httpGet: {port: 80, protocol: HTTP2}}}]}
others:
- {apiVersion: v1, kind: Service, metadata: {name: 3scale}, spec: {ports: [{port: 80}]}}
- {apiVersion: v1, kind: Service, metadata: {name: a}, spec: {ports: [{port: 80}], externalIPs: [010.1.1.1]}}
- {apiVersion: v1, kind: Service, metadata: {name: a}, spec: {ports: [{port: 80}], trafficDistribution: PreferSameNode}}
- {apiVersion: v1, kind: Service, metadata: {name: a}, spec: {ports: [{port: 80}], trafficDistribution: PreferClose}}
- apiVersion: networking.k8s.io/v1
  kind: NetworkPolicy
  metadata: {name: a}
  spec: {podSelector: {}, ingress: [{from: [{ipBlock: {cidr: 10.1.2.3/16}}]}]}
- apiVersion: v1
  kind: PersistentVolumeClaim
  metadata: {name: a}
  spec: {accessModes: [ReadWriteOnce], resources: {requests: {storage: 1Gi}}, volumeAttributesClassName: fast}
- apiVersion: apps/v1
  kind: StatefulSet
  metadata: {name: a}
  spec:
    updateStrategy: {rollingUpdate: {partition: 0, maxUnavailable: 2}}
    selector: {matchLabels: {app: a}}
    template: {metadata: {labels: {app: a}}, spec: {containers: [{name: a, image: a}]}}
- apiVersion: batch/v1
  kind: Job
  metadata: {name: a}
  spec: {managedBy: example.com/queue, template: {spec: {restartPolicy: Never, containers: [{name: a, image: a}]}}}
- apiVersion: autoscaling/v2
  kind: HorizontalPodAutoscaler
  metadata: {name: a}
  spec:
    maxReplicas: 2
    scaleTargetRef: {apiVersion: apps/v1, kind: Deployment, name: a}
    behavior: {scaleUp: {tolerance: 50m}}
- apiVersion: autoscaling/v2
  kind: HorizontalPodAutoscaler
  metadata: {name: a}
  spec:
    minReplicas: 0
    maxReplicas: 2
    scaleTargetRef: {apiVersion: apps/v1, kind: Deployment, name: a}
    metrics: [{type: External, external: {metric: {name: a}, target: {type: Value, value: "1"}}}]
