package validate_test

import (
	"testing"

	"github.com/strata-krm/strata/internal/kube/validate"
	"github.com/strata-krm/strata/internal/testkit"
)

const daemonSet = `
apiVersion: apps/v1
kind: DaemonSet
metadata: {name: agent, labels: {app: agent}}
spec:
  selector: {matchLabels: {app: agent}}
  template:
    metadata: {labels: {app: agent}}
    spec:
      containers:
      - name: agent
        image: agent:1
        env: [{name: MODE, value: prod}, {name: NODE, valueFrom: {fieldRef: {fieldPath: spec.nodeName}}}]
        resources: {requests: {cpu: 100m, memory: 64Mi}}
        volumeMounts: [{name: etc, mountPath: /etc/agent}]
      volumes: [{name: etc, secret: {secretName: agent}}]
`

func BenchmarkCreate(b *testing.B) {
	server, item := validate.New().With(nil), testkit.Items(b, daemonSet)[0]
	for b.Loop() {
		server.Create(item)
	}
}

func BenchmarkUpdate(b *testing.B) {
	server, item := validate.New().With(nil), testkit.Items(b, daemonSet)[0]
	for b.Loop() {
		server.Update(item, item)
	}
}
