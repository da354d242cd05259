renames: [{kind: Service, to: pg, name: db}]
---
{apiVersion: v1, kind: Service, metadata: {name: db}}
---
{apiVersion: v1, kind: Endpoints, metadata: {name: db}}
