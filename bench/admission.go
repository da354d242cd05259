//go:build unix

package main

import (
	"fmt"
	"strings"
)

// admitted has size Deployments, 30 to a namespace. Each namespace enforces Pod Security and has a LimitRange
// and a quota, and a policy is asked about every pod.
func (b bench) admitted(size int) workload {
	const ofEach = 30
	var all strings.Builder
	all.WriteString(podPolicy)
	for i := range size {
		if i%ofEach == 0 {
			fmt.Fprintf(&all, guardedNamespace, i/ofEach)
		}
		fmt.Fprintf(&all, guardedDeployment, i/ofEach, i)
	}
	run := b.render(b.write(fmt.Sprint("admitted-", size), map[string]string{"all.yaml": all.String()}))
	return workload{command: run, check: counts(run.stdout, "\nkind: Deployment", size)}
}

const podPolicy = `apiVersion: admissionregistration.k8s.io/v1
kind: ValidatingAdmissionPolicy
metadata: {name: fixed-tags}
spec:
  matchConstraints:
    resourceRules: [{apiGroups: [""], apiVersions: [v1], operations: [CREATE], resources: [pods]}]
  validations: [{expression: "object.spec.containers.all(c, !c.image.endsWith(':latest'))"}]
---
apiVersion: admissionregistration.k8s.io/v1
kind: ValidatingAdmissionPolicyBinding
metadata: {name: fixed-tags}
spec: {policyName: fixed-tags, validationActions: [Deny]}
`

const guardedNamespace = `---
apiVersion: v1
kind: Namespace
metadata: {name: team-%[1]d, labels: {pod-security.kubernetes.io/enforce: baseline}}
---
apiVersion: v1
kind: LimitRange
metadata: {name: bounds, namespace: team-%[1]d}
spec: {limits: [{type: Container, max: {memory: 1Gi}}]}
---
apiVersion: v1
kind: ResourceQuota
metadata: {name: cap, namespace: team-%[1]d}
spec: {hard: {limits.memory: 100Gi}}
`

const guardedDeployment = `---
apiVersion: apps/v1
kind: Deployment
metadata:
  name: app-%[2]d
  namespace: team-%[1]d
  labels:
    app: app-%[2]d
spec:
  replicas: 2
  selector:
    matchLabels:
      app: app-%[2]d
  template:
    metadata:
      labels:
        app: app-%[2]d
    spec:
      containers:
      - name: app
        image: example.com/app:1.0
        args:
        - --listen=:8080
        env:
        - name: MODE
          value: live
        ports:
        - name: http
          containerPort: 8080
        resources:
          requests:
            cpu: 100m
            memory: 128Mi
`
