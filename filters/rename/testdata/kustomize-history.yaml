# Under kustomize build, rules and references use previous names, and a name that is taken is given up.
renames:
- {kind: Secret, name: x-a, to: b}
- {kind: Secret, name: c, to: d}
---
apiVersion: v1
kind: Secret
metadata:
  name: x-a
  annotations:
    kustomize.config.k8s.io/id: sent
    internal.config.kubernetes.io/previousNames: a
    internal.config.kubernetes.io/previousKinds: Secret
    internal.config.kubernetes.io/previousNamespaces: default
    internal.config.kubernetes.io/prefixes: x-
---
apiVersion: v1
kind: Secret
metadata:
  name: y-a
  annotations:
    kustomize.config.k8s.io/id: sent
    internal.config.kubernetes.io/previousNames: a
    internal.config.kubernetes.io/previousKinds: Secret
    internal.config.kubernetes.io/previousNamespaces: default
    internal.config.kubernetes.io/prefixes: y-
---
apiVersion: v1
kind: Secret
metadata:
  name: x-b
  annotations:
    kustomize.config.k8s.io/id: sent
    internal.config.kubernetes.io/previousNames: b
    internal.config.kubernetes.io/previousKinds: Secret
    internal.config.kubernetes.io/previousNamespaces: default
    internal.config.kubernetes.io/prefixes: x-
---
apiVersion: v1
kind: Secret
metadata:
  name: x-c
  annotations:
    kustomize.config.k8s.io/id: sent
    internal.config.kubernetes.io/previousNames: c
    internal.config.kubernetes.io/previousKinds: Secret
    internal.config.kubernetes.io/previousNamespaces: default
    internal.config.kubernetes.io/prefixes: x-
---
apiVersion: v1
kind: Pod
metadata:
  name: x-web
  annotations:
    kustomize.config.k8s.io/id: sent
    internal.config.kubernetes.io/previousNames: web
    internal.config.kubernetes.io/previousKinds: Pod
    internal.config.kubernetes.io/previousNamespaces: default
    internal.config.kubernetes.io/prefixes: x-
spec: {imagePullSecrets: [{name: a}, {name: b}, {name: c}]}
---
apiVersion: v1
kind: Pod
metadata:
  name: y-web
  annotations:
    kustomize.config.k8s.io/id: sent
    internal.config.kubernetes.io/previousNames: web
    internal.config.kubernetes.io/previousKinds: Pod
    internal.config.kubernetes.io/previousNamespaces: default
    internal.config.kubernetes.io/prefixes: y-
spec: {imagePullSecrets: [{name: a}]}
