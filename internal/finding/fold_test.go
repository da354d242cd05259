package finding_test

import (
	"fmt"
	"strings"
	"testing"

	"pgregory.net/rapid"

	"github.com/strata-krm/strata/internal/finding"
	"github.com/strata-krm/strata/internal/testkit"
)

func TestFindingsWithOneCauseAreOneInAnyOrder(t *testing.T) {
	type had struct {
		finding.Finding
		cluster string
	}
	needs := func(cluster string, line int, namespace, pod, secret string) had {
		found := finding.Position{File: "a.yaml", Line: line}.Messagef(
			finding.ID{Kind: "Pod", Namespace: namespace, Name: pod}, "", "no %s", secret)
		found.Target = finding.ID{Kind: "Secret", Namespace: namespace, Name: secret}
		return had{found, cluster}
	}
	all := []had{
		needs("eu", 1, "shop", "web", "login"), needs("us", 1, "shop", "web", "login"), needs("eu", 2, "shop", "db", "login"),
		needs("eu", 3, "blog", "web", "login"),
		needs("eu", 4, "blog", "made", "token"), needs("eu", 4, "shop", "made", "token"),
		needs("us", 5, "blog", "web", "token"),
	}
	testkit.Property(t, func(t *rapid.T) {
		fold := finding.Fold{ByCause: true}
		for _, one := range rapid.Permutation(all).Draw(t, "order") {
			fold.Add(one.Finding, one.cluster)
		}
		var got strings.Builder
		for _, folded := range fold.List() {
			fmt.Fprintln(&got, folded.Counted(), folded.Clusters)
		}
		testkit.Same(t, got.String(), `a.yaml:1: Pod/shop/web: no login [and 1 more resource] [eu us]
a.yaml:3: Pod/blog/web: no login [eu]
a.yaml:4: Pod/blog/made: no token [and 1 more resource] [eu]
a.yaml:5: Pod/blog/web: no token [us]
`)
	})
}
