accept: [{code: parted-resources}]
renames:
- {kind: SealedSecret, prefix: new-}
- {kind: StatefulSet, prefix: new-}
- {kind: PersistentVolumeClaim, name: data-kept-0, to: data-new-kept-0}
- {kind: ServiceAccount, prefix: new-}
- {kind: Cluster, prefix: new-}
---
{apiVersion: bitnami.com/v1alpha1, kind: SealedSecret, metadata: {name: login}}
---
{apiVersion: apps/v1, kind: StatefulSet, metadata: {name: lost}, spec: {volumeClaimTemplates: [{metadata: {name: data}}]}}
---
{apiVersion: apps/v1, kind: StatefulSet, metadata: {name: kept}, spec: {volumeClaimTemplates: [{metadata: {name: data}}]}}
---
{apiVersion: v1, kind: PersistentVolumeClaim, metadata: {name: data-lost-0}}
---
{apiVersion: v1, kind: PersistentVolumeClaim, metadata: {name: data-kept-0}}
---
{apiVersion: v1, kind: ServiceAccount, metadata: {name: default}}
---
{apiVersion: v1, kind: ServiceAccount, metadata: {name: default, namespace: no-pods}}
---
{apiVersion: postgresql.cnpg.io/v1, kind: Cluster, metadata: {name: orders}}
---
apiVersion: v1
kind: Pod
metadata: {name: web}
spec:
  containers:
  - env: [{name: PGHOST, value: orders-rw}]
    envFrom: [{secretRef: {name: login}}, {secretRef: {name: orders-app}}]
