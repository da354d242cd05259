package nodeoverride_test

import (
	"fmt"
	"log"

	"sigs.k8s.io/kustomize/kyaml/kio"
	"sigs.k8s.io/kustomize/kyaml/yaml"

	"github.com/strata-krm/strata/filters/nodeoverride"
)

func Example() {
	items, err := kio.FromBytes([]byte(`
apiVersion: v1
kind: ConfigMap
metadata: {name: agent-etc}
data:
  agent.conf: |
    [main]
    workers = 2
---
apiVersion: apps/v1
kind: DaemonSet
metadata: {name: agent}
spec:
  selector: {matchLabels: {app: agent}}
  template:
    metadata: {labels: {app: agent}}
    spec:
      containers:
      - {name: agent, image: example.com/agent:1, volumeMounts: [{name: etc, mountPath: /etc/agent}]}
      volumes:
      - {name: etc, configMap: {name: agent-etc}}
`))
	if err != nil {
		log.Fatal(err)
	}

	items, err = nodeoverride.Filter{Overrides: map[string]nodeoverride.Overrides{
		"agent": {Labels: []nodeoverride.LabelOverride{{
			Name:  "big",
			Label: nodeoverride.Label{Key: "pool", Values: []string{"big"}},
			Conf:  yaml.MustParse("agent.conf: {main: {workers: 16}}").YNode(),
		}}},
	}}.Filter(items)
	if err != nil {
		log.Fatal(err)
	}

	for _, item := range items {
		fmt.Println(item.GetKind(), item.GetName())
		fmt.Print(item.GetDataMap()["agent.conf"])
	}
	// Output:
	// ConfigMap agent-etc
	// [main]
	// workers = 2
	// ConfigMap agent-etc-big
	// [main]
	// workers = 16
	// DaemonSet agent
	// DaemonSet agent-big
}
