package cli

import (
	"encoding/json"
	"html"
	"regexp"
	"slices"
	"strings"
	"testing"

	"github.com/strata-krm/strata/internal/report/view"
	"github.com/strata-krm/strata/internal/testkit"
)

// saidInJSON has what the JSON of check and of diff says in words.
type saidInJSON struct {
	Findings, Notes []struct{ Text string }
	Errors          []string
	Groups          []struct {
		Bundles, Changes []struct{ Notes []struct{ Text string } }
	}
}

func (s saidInJSON) texts() []string {
	said, texts := slices.Concat(s.Findings, s.Notes), s.Errors
	for _, group := range s.Groups {
		for _, change := range slices.Concat(group.Bundles, group.Changes) {
			said = append(said, change.Notes...)
		}
	}
	for _, one := range said {
		texts = append(texts, one.Text)
	}
	return texts
}

func TestTheWebPageSaysWhatTheJSONDoes(t *testing.T) {
	report := regexp.MustCompile(`^\$ strata ((check|diff) [^<'"]*)$`)
	forEachScript(t, func(t *testing.T, _, script string) {
		_, sections := splitScript(script)
		for _, s := range sections {
			if strings.Contains(s.header, " -> ") { // a page names a linked bundle by where it lies
				return
			}
			match := report.FindStringSubmatch(s.header)
			if match == nil {
				playSection(t, s.header, s.body)
				continue
			}
			args := strings.Fields(match[1])
			text, _, wantCode := runStrata("", append(args, "-o", "json")...)
			page, _, code := runStrata("", append(args, "-o", "html")...)
			if code != wantCode || (text == "") != (page == "") {
				t.Fatalf("%s: exit %d with HTML and %d with JSON:\n%s", s.header, code, wantCode, page)
			}
			var said saidInJSON
			if err := json.Unmarshal([]byte(text), &said); err != nil && text != "" {
				t.Fatal(err)
			}
			for _, want := range said.texts() {
				if !strings.Contains(html.UnescapeString(page), view.Escape(want)) {
					t.Errorf("%s: the page lacks %q", s.header, want)
				}
			}
		}
	})
}

func TestTheGridOfACheckHasEachBundleThatFails(t *testing.T) {
	const remote = "helm: {repo: 'https://charts.example.com', version: 1.0.0, chart: "
	t.Chdir(testkit.WriteFiles(t, t.TempDir(), map[string]string{
		"a/fleet.yaml": remote + "a}", "b/fleet.yaml": remote + "b}",
		"fine/fleet.yaml": "", "fine/a.yaml": "{apiVersion: v1, kind: ConfigMap, metadata: {name: a}}",
		"torn/fleet.yaml": "", "torn/a.yaml": "a: [",
		"typo/fleet.yaml": "defaultNamespac: a",
	}))
	page, _, _ := runStrata("", "check", ".", "-o", "html", "--lenient")
	var rows []string
	for _, row := range regexp.MustCompile(`<tr data-bundle.*`).FindAllString(page, -1) {
		rows = append(rows, regexp.MustCompile(`<[^>]*>`).ReplaceAllString(row, ""))
	}
	testkit.Same(t, strings.Join(rows, " "), "a× b× torn× typo! fine·")
}
