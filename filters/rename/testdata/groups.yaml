# A group tells kinds of one name apart, in rules and in references.
renames:
- {kind: Service, group: serving.knative.dev, suffix: -fn}
- {kind: Service, group: core, name: api, to: api-v2}
- {kind: Deployment, suffix: -v2}
---
{apiVersion: v1, kind: Service, metadata: {name: web}}
---
{apiVersion: v1, kind: Service, metadata: {name: api}}
---
{apiVersion: serving.knative.dev/v1, kind: Service, metadata: {name: web}}
---
{apiVersion: apps/v1, kind: Deployment, metadata: {name: web}}
---
apiVersion: networking.k8s.io/v1
kind: Ingress
metadata: {name: site}
spec: {rules: [{http: {paths: [{backend: {service: {name: web}}}, {backend: {service: {name: api}}}]}}]}
---
apiVersion: autoscaling/v2
kind: HorizontalPodAutoscaler
metadata: {name: old-group}
spec: {scaleTargetRef: {apiVersion: extensions/v1beta1, kind: Deployment, name: web}}
---
apiVersion: autoscaling/v2
kind: HorizontalPodAutoscaler
metadata: {name: no-group}
spec: {scaleTargetRef: {kind: Deployment, name: web}}
---
apiVersion: autoscaling/v2
kind: HorizontalPodAutoscaler
metadata: {name: other-group}
spec: {scaleTargetRef: {apiVersion: other.example/v1, kind: Deployment, name: web}}
---
apiVersion: autoscaling/v2
kind: HorizontalPodAutoscaler
metadata: {name: other-kind}
spec: {scaleTargetRef: {apiVersion: apps/v1, kind: StatefulSet, name: web}}
