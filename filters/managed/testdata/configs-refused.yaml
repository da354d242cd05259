# A config that a template prints would reach the cluster, and run only in the next run in place.
apiVersion: automation.kubensync.com/v1alpha1
kind: ManagedResource
metadata: {name: configs}
spec:
  template:
    literal: |
      {apiVersion: strata.krm/v1alpha1, kind: Strata, metadata: {name: c, namespace: a}}
      ---
      {apiVersion: automation.kubensync.com/v1alpha1, kind: ManagedResource, metadata: {name: m}}
      ---
      apiVersion: automation.kubensync.com/v1alpha1
      kind: ManagedResource
      metadata: {name: for-the-operator, annotations: {strata.krm/render: "false"}}
---
apiVersion: v1
kind: Namespace
metadata: {name: a}
