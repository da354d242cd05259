# Some resources belong together by their names, with no field to rewrite.
accept: [{code: parted-resources}]
renames:
- {kind: Service, suffix: -v2}
- {kind: Endpoints, name: both, suffix: -v2}
- {kind: ExternalSecret, suffix: -v2}
- {kind: Secret, suffix: -v2}
---
{apiVersion: v1, kind: Service, metadata: {name: both}}
---
{apiVersion: v1, kind: Endpoints, metadata: {name: both}}
---
{apiVersion: v1, kind: Service, metadata: {name: one}}
---
{apiVersion: v1, kind: Endpoints, metadata: {name: one}}
---
{apiVersion: external-secrets.io/v1, kind: ExternalSecret, metadata: {name: implied}}
---
apiVersion: external-secrets.io/v1
kind: ExternalSecret
metadata: {name: stated}
spec: {target: {name: db}}
---
{apiVersion: monitoring.coreos.com/v1, kind: Alertmanager, metadata: {name: main}}
---
{apiVersion: v1, kind: Secret, metadata: {name: alertmanager-main}}
