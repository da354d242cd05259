a Service whose name starts with a digit:
  {apiVersion: v1, kind: Service, metadata: {name: 3scale}, spec: {ports: [{port: 80}]}}
a CIDR with host bits:
  apiVersion: networking.k8s.io/v1
  kind: NetworkPolicy
  metadata: {name: a}
  spec: {podSelector: {}, ingress: [{from: [{ipBlock: {cidr: 10.1.2.3/16}}]}]}
fields that came late:
  apiVersion: v1
  kind: Pod
  metadata: {name: a}
  spec:
    hostUsers: false
    hostnameOverride: other
    securityContext: {appArmorProfile: {type: RuntimeDefault}}
    containers: [{name: a, image: a, lifecycle: {stopSignal: SIGUSR1}}]
    os: {name: linux}
a field that has been removed:
  apiVersion: v1
  kind: Pod
  metadata: {name: a}
  spec:
    resourceClaims: [{name: gpu, source: {resourceClaimName: gpu}}]
    containers: [{name: a, image: a}]
