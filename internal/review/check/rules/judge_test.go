package rules

import (
	"fmt"
	"strings"
	"testing"

	"github.com/strata-krm/strata/filters"
	"github.com/strata-krm/strata/internal/model"
	"github.com/strata-krm/strata/internal/render"
	"github.com/strata-krm/strata/internal/testkit"
)

func TestAResourceThatClustersShareIsJudgedOnce(t *testing.T) {
	const clusters = 5
	checker := NewChecker(Options{})
	for i := range clusters {
		items := testkit.Items(t, strings.Repeat("# shifted\n", i)+
			"{apiVersion: v1, kind: ConfigMap, metadata: {name: shared}}\n---\n"+
			fmt.Sprintf("{apiVersion: v1, kind: Service, metadata: {name: own}, spec: {ports: [{port: %d}]}}", 80+i))
		in := checker.Inspect(&render.Result{Bundles: []render.Bundle{{Items: items}}, Record: &filters.Record{}},
			model.Cluster{})
		in.Run([]Rule{invalidField()}, in.Deployed)
	}
	judged := 0
	for range checker.verdicts.Range {
		judged++
	}
	if judged != clusters+1 {
		t.Errorf("judged %d resources, want %d", judged, clusters+1)
	}
}
