package cli

import (
	"maps"
	"slices"
	"strings"
	"testing"

	"github.com/strata-krm/strata/internal/finding"
	"github.com/strata-krm/strata/internal/testkit"
	"github.com/strata-krm/strata/internal/yaml/tree"
	"github.com/strata-krm/strata/internal/yaml/yamlio"
)

const configMapHead = "apiVersion: v1\nkind: ConfigMap\nmetadata: {name: a}\n"

// route is a way in which the field "data" reaches the ConfigMap a. Its text takes the place of DATA.
type route struct {
	command string
	files   map[string]string
	// endsLastLine is set where the peer reads line by line, so that a block at the end keeps its newline.
	endsLastLine bool
}

func routes() map[string]route {
	const whole, overlaid = configMapHead + "DATA", "render in --overlay o"
	chart := func(files map[string]string) map[string]string {
		all := map[string]string{
			"in/Chart.yaml":       "{apiVersion: v2, name: c, version: 1.0.0}",
			"in/templates/a.yaml": configMapHead + "data: {{ toJson .Values.data }}",
		}
		maps.Copy(all, files)
		return all
	}
	return map[string]route{
		"a plain file": {"render in", map[string]string{"in/a.yaml": whole}, true},
		"a stream":     {"render -", map[string]string{"stdin": whole}, true},
		"an overlay's new file": {
			overlaid, map[string]string{"in/fleet.yaml": "{}", "in/overlays/o/a.yaml": whole}, true,
		},
		"an overlay's replacement": {
			overlaid, map[string]string{"in/a.yaml": configMapHead, "in/overlays/o/a.yaml": whole}, true,
		},
		"a patch": {
			overlaid, map[string]string{"in/a.yaml": configMapHead, "in/overlays/o/a_patch.yaml": "DATA"}, false,
		},
		"a values file": {
			"render in", chart(map[string]string{"in/fleet.yaml": "helm: {chart: ., valuesFiles: [v.yaml]}", "in/v.yaml": "DATA"}), false,
		},
		"helm.values":    {"render in", chart(map[string]string{"in/fleet.yaml": "helm:\n  values:\n    DATA"}), false},
		"a chart's file": {"render in", chart(map[string]string{"in/templates/a.yaml": whole}), true},
		"a chart's crds": {"render in", chart(map[string]string{"in/templates/a.yaml": "", "in/crds/a.yaml": whole}), true},
		"the function": {"", map[string]string{
			"stdin": "kind: ResourceList\nitems:\n- apiVersion: v1\n  kind: ConfigMap\n  metadata: {name: a}\n  DATA",
		}, true},
	}
}

func (r route) run(t *testing.T, data string, flags ...string) (stdout, stderr string, code int) {
	t.Chdir(t.TempDir())
	files := map[string]string{}
	for name, text := range r.files {
		before, _, _ := strings.Cut(text, "DATA")
		indent := before[strings.LastIndex(before, "\n")+1:]
		files[name] = strings.Replace(text, "DATA", strings.ReplaceAll(data, "\n", "\n"+indent), 1)
	}
	testkit.WriteFiles(t, ".", files)
	return runStrata(files["stdin"], append(strings.Fields(r.command), flags...)...)
}

// read returns the ConfigMap's data as JSON, and the messages.
func (r route) read(t *testing.T, data string, flags ...string) (got, stderr string) {
	stdout, stderr, code := r.run(t, data, flags...)
	documents, err := yamlio.Parse([]byte(stdout))
	if code != exitDone || err != nil || len(documents) != 1 || strings.Contains(stdout, "\u2028") {
		t.Fatalf("exit %d, %v\n%s%s", code, err, stdout, stderr)
	}
	configMap := slices.Concat(tree.Items(documents[0], "items"), documents)[0]
	return tree.JSON(tree.Get(configMap, "data")), stderr
}

func TestAKeyBeforeAMergeKeyIsReadAsHelmDoesOrRefused(t *testing.T) {
	const data = "data:\n  k: own\n  <<: {k: merged}"
	for name, r := range routes() {
		t.Run(name, func(t *testing.T) {
			if _, isChart := r.files["in/Chart.yaml"]; isChart {
				if got, stderr := r.read(t, data); got != `{"k":"merged"}` || !strings.Contains(stderr, finding.MergeKeyOrder) {
					t.Errorf("got %s, want the merged value and a warning\n%s", got, stderr)
				}
				return
			}
			if _, stderr, code := r.run(t, data); code == exitDone || strings.Count(stderr, finding.MergeKeyOrder) != 1 {
				t.Errorf("exit %d, want one refusal\n%s", code, stderr)
			}
			if r.command != "" {
				got, _ := r.read(t, data, "--accept", finding.MergeKeyOrder)
				testkit.Same(t, got, `{"k":"own"}`)
			}
		})
	}
}

func TestEveryRouteReadsYAMLAlike(t *testing.T) {
	for name, r := range routes() {
		t.Run(name, func(t *testing.T) {
			lastBlock := `{"k":"x"}`
			if r.endsLastLine {
				lastBlock = `{"k":"x\n"}`
			}
			for _, c := range []struct{ data, want, warning string }{
				{"data:\n  k: |\n    x", lastBlock, ""},
				{"data:\n  <<: {a: one, b: one}\n  <<: {b: two}", `{"a":"one","b":"two"}`, ""},
				{"data:\n  k: |\n    x\u2028\n  l: m", `{"k":"x\u2028","l":"m"}`, ""},
				{"data:\n  k:\n    l:\u00a0m", "{\"k\":\"l:\u00a0m\"}", finding.NoBreakSpace},
			} {
				got, stderr := r.read(t, c.data)
				if got != c.want || !strings.Contains(stderr, c.warning) || c.warning == "" && strings.Contains(stderr, "warning") {
					t.Errorf("%q gave %s, want %s with the warning %q\n%s", c.data, got, c.want, c.warning, stderr)
				}
			}
		})
	}
}
