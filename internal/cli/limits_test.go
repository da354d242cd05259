package cli

import (
	"fmt"
	"strings"
	"testing"

	"github.com/strata-krm/strata/internal/testkit"
)

func TestCheckAndRenderHaveTheSameLimits(t *testing.T) {
	nested := func(depth int, inner string) string {
		return strings.Repeat("{a: ", depth) + inner + strings.Repeat("}", depth)
	}
	numbers := func(count int) string { return "[" + strings.Repeat("1,", count) + "]" }
	aliases := func(count int) string {
		return "{a: &a " + strings.Repeat("x", 256_000) + ", b: [" + strings.Repeat("*a,", count) + "]}"
	}
	t.Setenv("STRATA_MAX_INPUT", "1MiB")
	for name, c := range map[string]struct{ within, past, limit string }{
		"bytes":   {strings.Repeat("x", 1<<20-100), strings.Repeat("x", 1<<20), "limit of 1 MiB"},
		"depth":   {nested(511, "1"), nested(512, "1"), "limit of 512 levels"},
		"nodes":   {nested(500, numbers(60_000)), nested(500, numbers(63_000)), "limit of 1000000 nodes"},
		"aliases": {aliases(3), aliases(1000), "aliases expand past the limit"},
	} {
		for spec, want := range map[string]int{c.within: exitDone, c.past: exitRefused} {
			text := fmt.Sprintf("apiVersion: example.com/v1\nkind: Pool\nmetadata: {name: a}\nspec: %s\n", spec)
			dir := testkit.WriteFiles(t, t.TempDir(), map[string]string{"pool.yaml": text})
			for _, args := range [][]string{{"render", dir}, {"check", dir}, {"render", "-"}, {"check", "-"}} {
				stdout, stderr, code := runStrata(text, args...)
				if code != want || want == exitRefused && !strings.Contains(stdout+stderr, c.limit) {
					t.Errorf("%s, %v: exit %d, want %d: %.300s", name, args, code, want, stderr+stdout)
				}
			}
		}
	}
}
