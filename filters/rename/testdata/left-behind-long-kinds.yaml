# A field may give a kind of several words by its last. A word that is a kind by itself does so only in its family.
renames:
- {kind: SQLInstance, prefix: p-}
- {kind: StorageBucket, prefix: p-}
- {kind: IAMServiceAccount, prefix: p-}
- {kind: VirtualService, prefix: p-}
- {kind: Secret, prefix: p-}
---
{apiVersion: sql.cloud.example.com/v1, kind: SQLInstance, metadata: {name: leader}}
---
{apiVersion: storage.cloud.example.com/v1, kind: StorageBucket, metadata: {name: dumps}}
---
{apiVersion: iam.cloud.example.com/v1, kind: IAMServiceAccount, metadata: {name: robot}}
---
{apiVersion: networking.istio.io/v1, kind: VirtualService, metadata: {name: web}}
---
{apiVersion: v1, kind: Secret, metadata: {name: login}}
---
apiVersion: sql.cloud.example.com/v1
kind: SQLDatabase
metadata: {name: leader}
spec:
  instanceRef: {name: leader}
  replicaInstanceRefs: [{name: leader}]
  bucketName: dumps
  serviceAccount: robot
  passwordRef: {name: login, key: a}
  quiet: {service: web, topic: dumps, instanceRef: {kind: Instance, name: leader}}
