# Where a controller's installation decides the namespace, its usual one comes first.
renames:
- {kind: Secret, namespace: shop, suffix: -shop}
- {kind: Secret, namespace: cert-manager, suffix: -cm}
---
{apiVersion: v1, kind: Secret, metadata: {name: a, namespace: shop}}
---
{apiVersion: v1, kind: Secret, metadata: {name: a, namespace: cert-manager}}
---
{apiVersion: v1, kind: Secret, metadata: {name: b, namespace: shop}}
---
apiVersion: cert-manager.io/v1
kind: ClusterIssuer
metadata: {name: usual}
spec: {ca: {secretName: a}}
---
apiVersion: cert-manager.io/v1
kind: ClusterIssuer
metadata: {name: unusual}
spec: {acme: {privateKeySecretRef: {name: b}}}
---
apiVersion: networking.istio.io/v1
kind: Gateway
metadata: {name: front, namespace: shop}
spec: {servers: [{tls: {credentialName: a}}]}
---
apiVersion: monitoring.coreos.com/v1
kind: Prometheus
metadata: {name: main, namespace: shop}
spec: {secrets: [a]}
