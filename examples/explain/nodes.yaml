# What `kubectl get nodes -o yaml` prints, cut down to what counts.
apiVersion: v1
kind: List
items:
- apiVersion: v1
  kind: Node
  metadata:
    name: node-1
    labels: {kubernetes.io/hostname: node-1}
- apiVersion: v1
  kind: Node
  metadata:
    name: node-2
    labels: {kubernetes.io/hostname: node-2}
- apiVersion: v1
  kind: Node
  metadata:
    name: node-3
    labels: {kubernetes.io/hostname: node-3}
- apiVersion: v1
  kind: Node
  metadata:
    name: node-4
    labels: {kubernetes.io/hostname: node-4}
- apiVersion: v1
  kind: Node
  metadata:
    name: node-5
    labels: {kubernetes.io/hostname: node-5}
- apiVersion: v1
  kind: Node
  metadata:
    name: node-6
    labels: {kubernetes.io/hostname: node-6, pool: big}
- apiVersion: v1
  kind: Node
  metadata:
    name: node-7
    labels: {kubernetes.io/hostname: node-7, pool: big}
- apiVersion: v1
  kind: Node
  metadata:
    name: node-8
    labels: {kubernetes.io/hostname: node-8, pool: big}
