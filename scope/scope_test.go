package scope_test

import (
	"fmt"
	"io/fs"
	"testing"

	"pgregory.net/rapid"

	"github.com/strata-krm/strata/internal/testkit"
	"github.com/strata-krm/strata/scope"
)

func Example() {
	reach := scope.Of("shop/functions/nodes.yaml")
	fmt.Println(reach.Contains("shop/web/app.yaml"), reach.Contains("shop-old/app.yaml"))
	fmt.Println(reach.DefaultPath("prod", "DaemonSet", "agent-big"))
	// Output:
	// true false
	// shop/nodes/prod/daemonset_agent-big.yaml
}

func TestContains(t *testing.T) {
	for _, c := range []struct {
		config, item string
		want         bool
	}{
		{"", "", true},
		{"fn.yaml", "", true},
		{"functions/fn.yaml", "a/b.yaml", true},
		{"app/fn.yaml", "", false},
		{"app/fn.yaml", "apps/b.yaml", false},
		{"app/fn.yaml", "app/../b.yaml", false},
		{"./app//fn.yaml", `app\deep\b.yaml`, true},
		{"app/my-functions/fn.yaml", "app/b.yaml", false},
	} {
		if got := scope.Of(c.config).Contains(c.item); got != c.want {
			t.Errorf("%q reaches %q: got %t", c.config, c.item, got)
		}
		if !scope.Of(c.config).Global().Contains(c.item) {
			t.Errorf("%q does not reach %q when it is global", c.config, c.item)
		}
	}
}

func TestNoNameLeavesThePackage(t *testing.T) {
	text := rapid.StringMatching(`[a./\\:]{0,6}`)
	testkit.Property(t, func(t *rapid.T) {
		path := scope.Of(text.Draw(t, "config")).DefaultPath(text.Draw(t, "namespace"), text.Draw(t, "kind"), text.Draw(t, "name"))
		if !fs.ValidPath(path) {
			t.Fatalf("%q is not inside the package", path)
		}
	})
}
