# A name inside a longer text changes alone.
renames:
- {kind: Service, suffix: -v2}
- {kind: Gateway, suffix: -v2}
---
{apiVersion: v1, kind: Service, metadata: {name: web, namespace: shop}}
---
{apiVersion: networking.istio.io/v1, kind: Gateway, metadata: {name: front, namespace: edge}}
---
apiVersion: networking.istio.io/v1
kind: VirtualService
metadata: {name: web, namespace: shop}
spec:
  gateways: [edge/front, front, mesh]
  hosts: [web, web.shop, web.shop.svc, web.shop.svc.cluster.local, web.depot.svc, web.shop.example.com, web.example, "*.shop.svc"]
