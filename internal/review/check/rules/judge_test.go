package rules

import (
	"fmt"
	"strings"
	"testing"

	"github.com/strata-krm/strata/filters"
	"github.com/strata-krm/strata/internal/kube/validate"
	"github.com/strata-krm/strata/internal/model"
	"github.com/strata-krm/strata/internal/render"
	"github.com/strata-krm/strata/internal/testkit"
	"github.com/strata-krm/strata/internal/yaml/tree"
)

func TestAResourceThatClustersShareIsJudgedOnce(t *testing.T) {
	checker := NewChecker(Options{})
	inspect := func(shift, port int) *Inspection {
		items := testkit.Items(t, strings.Repeat("# shifted\n", shift)+
			fmt.Sprintf("{apiVersion: v1, kind: Service, metadata: {name: web}, spec: {ports: [{port: %d}]}}", port))
		return checker.Inspect(&render.Result{Bundles: []render.Bundle{{Items: items}}, Record: &filters.Record{}},
			model.Cluster{})
	}
	first := inspect(0, 80)
	first.Run([]Rule{invalidField()}, first.Deployed)
	for port, wantKnown := range map[int]bool{80: true, 81: false} {
		later, known := inspect(3, port), true
		item := later.Deployed[0].Item
		checker.verdicts.Get(verdictKey{tree.DigestOf(item.YNode()), later.Server.Schema(item)}, func() validate.Verdict {
			known = false
			return validate.Verdict{}
		})
		if known != wantKnown {
			t.Errorf("the verdict on port %d is known: %t, want %t", port, known, wantKnown)
		}
	}
}
