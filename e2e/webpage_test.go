//go:build e2e

package e2e

import (
	"flag"
	"fmt"
	"os"
	"path/filepath"
	"strconv"
	"strings"
	"testing"

	"github.com/strata-krm/strata/internal/testkit"
)

var picture = flag.String("picture", "", "write a screenshot of the example's review to this `file`")

// reviewOfExample returns the page for a change to examples/fleet, on more clusters than the example has.
func reviewOfExample(t *testing.T) string {
	t.Helper()
	before, after := copyOfExample(t, "fleet"), copyOfExample(t, "fleet")
	change := func(name, from, to string) {
		text, err := os.ReadFile(filepath.Join(after, name))
		if err != nil || !strings.Contains(string(text), from) {
			t.Fatalf("%s has no %q: %v", name, from, err)
		}
		testkit.WriteFiles(t, after, map[string]string{name: strings.ReplaceAll(string(text), from, to)})
	}
	var clusters strings.Builder
	for _, name := range strings.Fields("ap-1 ap-2 eu-2 eu-3 us-1 us-2 us-3 eu-test us-test") {
		env := "prod"
		if strings.HasSuffix(name, "test") {
			env = "dev"
		}
		fmt.Fprintf(&clusters, "---\n{apiVersion: fleet.cattle.io/v1alpha1, kind: Cluster, spec: {templateValues: {replicas: 2}},"+
			" metadata: {name: %s, labels: {env: %s, region: %s}}}\n", name, env, name[:2])
	}
	change("clusters.yaml", "  - clusterSelector: {}\n", "  - clusterSelector: {}\n"+clusters.String())
	change("repo/web/chart/values.yaml", "web:1.0", "web:1.1")
	change("repo/web/chart/templates/deployment.yaml", "{app: web}",
		`{app: web{{ if eq .Values.region "ap" }}-ap{{ end }}}`)
	change("repo/settings/overlays/prod/settings_patch.yaml", "warn", "error")
	change("repo/debug/account.yaml", "  name: debugger\n", "  name: debugger\nautomountToken: false\n")
	return run(t, after, "", "strata", "diff", filepath.Join(before, "repo"), "repo",
		"--clusters", "clusters.yaml", "-o", "html")
}

const shownSubjects = `$$(".entry").filter(e => e.checkVisibility()).map(e => e.querySelector(".label").textContent + " " +
	e.querySelector(".subject").textContent).join("; ")`

func TestWebPageOfAReview(t *testing.T) {
	b, page := openBrowser(t), reviewOfExample(t)
	b.show(page)
	b.want(`$$("h2").map(h => h.firstChild.textContent.trim()).slice(0, 3).join("; ")`,
		"Needs a person; Clusters and bundles; Changes on 9 of 11 clusters")
	b.want(`$$("tr").map(r => [...r.cells].map(c => c.textContent || "_").join(" ")).join("\n")`,
		`Bundle ap-1 ap-2 eu-1 eu-2 eu-3 eu-test lab us-1 us-2 us-3 us-test
debug _ _ _ _ _ × × _ _ _ ×
web × × ↻ ↻ ↻ ↻ ↻ ↻ ↻ ↻ ↻
settings ~ ~ ~ ~ ~ · · ~ ~ ~ ·
quota · · · · · · · · · · ·`)
	const image = `$$(".sides").find(s => s.textContent.includes("web:1.1")).children`
	b.want(`[...`+image+`].map(side => side.textContent)`, "example.com/web:1.0,example.com/web:1.1")
	b.want(`(([a, b]) => a.y == b.y && a.right <= b.x)([...`+image+`].map(side => side.getBoundingClientRect()))`, "true")

	// By keyboard alone: search, clear, and a cell of the grid.
	for _, key := range strings.Split("/loglevel", "") {
		b.press(key)
	}
	b.want(shownSubjects, "changed ConfigMap/settings")
	b.tabTo("[name=clear]")
	b.press("Enter")
	b.want(`$$(".entry[hidden]").length`, "0")
	b.tabTo(`[title^="lab: error"]`)
	b.press("Enter")
	b.want(shownSubjects, "error ServiceAccount/debugger; changed ServiceAccount/debugger")

	// On a phone, nothing but the grid scrolls sideways.
	b.resize(390, 800)
	b.show(page)
	b.want("document.documentElement.scrollWidth", "390")

	if *picture != "" {
		b.resize(1000, 760)
		b.show(page)
		testkit.WriteFiles(t, filepath.Dir(*picture), map[string]string{filepath.Base(*picture): string(b.screenshot())})
	}
}

func TestWebPageWithoutScripts(t *testing.T) {
	b := openBrowser(t)
	b.call("Emulation.setScriptExecutionDisabled", params{"value": true}, nil)
	b.show(reviewOfExample(t))
	b.want(`$("form").checkVisibility()`, "false")
	b.want(`$$(".entry").length > 5 && $$(".entry, del, ins").every(e => e.checkVisibility())`, "true")
	b.want(`$$("a").filter(a => !document.getElementById(a.hash.slice(1))).length`, "0")
	b.tabTo(`details:not([open]) > summary`)
	b.press("Enter")
	b.want(`document.activeElement.parentElement.open`, "true")
	b.tabTo(`.pill.changed`)
	b.press("Enter")
	b.want(`$(":target .subject").textContent`, "ConfigMap/settings")
}

// lowContrast lists the texts whose contrast is below the 4.5 that WCAG asks for.
const lowContrast = `(() => {
	const luminance = (colour) => colour.match(/[\d.]+/g).slice(0, 3).map(c => c / 255)
		.map(c => c <= 0.04045 ? c / 12.92 : ((c + 0.055) / 1.055) ** 2.4)
		.reduce((sum, c, i) => sum + c * [0.2126, 0.7152, 0.0722][i], 0.05);
	const behind = (e) => (c => c == "rgba(0, 0, 0, 0)" ? behind(e.parentElement) : c)(getComputedStyle(e).backgroundColor);
	return $$("body :not(script)").filter(e => [...e.childNodes].some(n => n.nodeValue?.trim())).filter(e => {
		const ratio = luminance(getComputedStyle(e).color) / luminance(behind(e));
		return Math.max(ratio, 1 / ratio) < 4.5;
	}).map(e => e.outerHTML);
})()`

func TestWebPageInLightAndDark(t *testing.T) {
	b := openBrowser(t)
	b.show(reviewOfExample(t))
	for scheme, isLight := range map[string]string{"light": "true", "dark": "false"} {
		b.prefer(scheme)
		b.want(`getComputedStyle(document.body).backgroundColor.match(/\d+/)[0] > 128`, isLight)
		b.want(lowContrast, "")
	}
}

func TestWebPageKeepsTextAsText(t *testing.T) {
	const markup = `"'><img src=a.png onerror=console.log(1)><svg onload=console.log(2)><!--{{.}}&amp;`
	const value = `</script></style></title></pre><script>console.log(3)</script>` + markup
	resources := func(text string) string {
		return fmt.Sprintf(`{apiVersion: v1, kind: ConfigMap, metadata: {name: %[1]q}, data: {%[1]q: %[2]q, f: %[3]q}}
---
{apiVersion: example.com/v1, kind: %[1]q, metadata: {name: a}, spec: {url: %[4]q}}
---
{apiVersion: v1, kind: Secret, metadata: {name: login}, stringData: {password: %[5]q}}
`, value, text+value, "a\n"+text+value+"\u202e\x1b\n", "javascript:console.log(4)//"+text, "hunter2-"+text)
	}
	files := map[string]string{"clusters.yaml": fmt.Sprintf(
		"{apiVersion: fleet.cattle.io/v1alpha1, kind: Cluster, metadata: {name: a, labels: {%s: %q}}}\n---\n"+
			"{apiVersion: fleet.cattle.io/v1alpha1, kind: Cluster, metadata: {name: b}}\n",
		"management.cattle.io/cluster-display-name", markup)}
	for _, side := range []string{"old", "new"} {
		files[side+"/"+markup+"/fleet.yaml"], files[side+"/"+markup+"/all.yaml"] = "name: odd\n", resources(side)
		files[side+"/plain/fleet.yaml"] = ""
	}
	dir, b := testkit.WriteFiles(t, t.TempDir(), files), openBrowser(t)
	for _, args := range [][]string{{"check", "new"}, {"diff", "old", "new"}, {"diff", "old", value}} {
		page, _, _ := try(t, dir, "", "strata", append(args, "--clusters", "clusters.yaml", "-o", "html")...)
		if strings.Contains(page, "hunter2") || strings.ContainsAny(page, "\u202e\x1b") {
			t.Fatalf("%v: the page has a secret or a control character:\n%s", args, page)
		}
		b.show(page)
		b.want(`$$("script").length + " " + $$("img, svg, [onerror], [onload], a:not([href^='#'])").length`, "1 0")
		b.want(`$("main").textContent.includes(`+strconv.Quote(markup)+`)`, "true")
		if args[len(args)-1] == "new" {
			for _, names := range []string{"thead th", "tbody th", "[name=cluster] option", "[name=bundle] option"} {
				b.want(`$$("`+names+`").some(e => e.textContent == `+strconv.Quote(markup)+`)`, "true")
			}
			b.want(`$(".subject").closest("main").textContent.includes(`+strconv.Quote(value)+`)`, "true")
		}
	}
}

func TestWebPageOfManyResources(t *testing.T) {
	const resources, bundles, clusters = 5000, 50, 20
	files := map[string]string{}
	for i := range clusters {
		files["clusters.yaml"] += fmt.Sprintf("---\n{apiVersion: fleet.cattle.io/v1alpha1, kind: Cluster, metadata: {name: c%d}}\n", i)
	}
	for _, side := range []string{"old", "new"} {
		for i := range resources {
			dir := fmt.Sprintf("%s/b%d/", side, i%bundles)
			files[dir+"fleet.yaml"] = ""
			files[dir+"all.yaml"] += fmt.Sprintf(
				"---\n{apiVersion: v1, kind: ConfigMap, metadata: {name: r%d}, data: {a: %s-%[1]d-a, b: %[2]s-%[1]d-b}}\n", i, side)
		}
	}
	dir, b := testkit.WriteFiles(t, t.TempDir(), files), openBrowser(t)
	page := run(t, dir, "", "strata", "diff", "old", "new", "--clusters", "clusters.yaml", "-o", "html")
	if len(page) > 1000*resources {
		t.Errorf("the page has %d bytes", len(page))
	}
	b.show(page)
	b.want(`$$(".entry").length`, strconv.Itoa(resources))
	// What keeps it quick: the browser lays out only the entries near the window.
	const laidOut = `$$(".head").filter(e => e.checkVisibility({contentVisibilityAuto: true})).length < 200`
	b.want(laidOut, "true")
	b.tabTo("[name=open]")
	b.press("Enter")
	b.want(laidOut, "true")
	for _, key := range strings.Split("/new-4999-b", "") {
		b.press(key)
	}
	b.want(shownSubjects, "changed ConfigMap/r4999")
	b.want(`$("output").value`, "1 of 5000 shown")
}
