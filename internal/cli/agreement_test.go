package cli

import (
	"fmt"
	"io/fs"
	"maps"
	"os"
	"path"
	"path/filepath"
	"regexp"
	"slices"
	"strings"
	"testing"

	"pgregory.net/rapid"
	"sigs.k8s.io/kustomize/kyaml/yaml"

	"github.com/strata-krm/strata/internal/krm/host"
	"github.com/strata-krm/strata/internal/testkit"
	"github.com/strata-krm/strata/internal/yaml/tree"
	"github.com/strata-krm/strata/internal/yaml/yamlio"
)

// layout has the text of each file of a directory.
type layout map[string]string

// onlyForRender matches the files that mean something in a directory, and that no host sends to a function.
var onlyForRender = regexp.MustCompile(`(^|/)(Chart\.yaml|[kK]ustomization[^/]*|templates/.*|\..*|overlays/.*/fleet\.yaml)$`)

// readLayout returns nil for a directory that is not made of plain bundles.
func readLayout(dir string) layout {
	files, plain := layout{}, true
	err := fs.WalkDir(os.DirFS(dir), ".", func(name string, entry fs.DirEntry, err error) error {
		if err != nil || entry.IsDir() {
			return err
		}
		plain = plain && entry.Type().IsRegular() && !onlyForRender.MatchString(name)
		text, err := os.ReadFile(filepath.Join(dir, name))
		files[name] = string(text)
		// Only the function takes back the work of a config that it does not see. inplace_test.go has the rest.
		plain = plain && !strings.Contains(files[name], host.Applied)
		return err
	})
	if err != nil || !plain {
		return nil
	}
	return files
}

// resourceList returns the files as kpt would send them. It reports false if one cannot be sent.
func (l layout) resourceList(t testkit.Fataler) (string, bool) {
	items := tree.List()
	for _, name := range slices.Sorted(maps.Keys(l)) {
		if !slices.Contains([]string{".yaml", ".yml", ".json"}, path.Ext(name)) {
			continue
		}
		documents, err := new(yamlio.Budget).ParseManifests([]byte(l[name]))
		if err != nil || len(documents) == 0 {
			return "", false
		}
		for i, document := range documents {
			if !tree.IsMap(document) || strings.HasSuffix(tree.Text(document, "kind"), "List") {
				return "", false
			}
			host.SetPath(yaml.NewRNode(document), name, i)
			items.Content = append(items.Content, document)
		}
	}
	list := testkit.Node(t, "apiVersion: config.kubernetes.io/v1\nkind: ResourceList\n")
	tree.Set(list, "items", items)
	return testkit.Text(t, []*yaml.RNode{yaml.NewRNode(list)}), true
}

// deployed returns the resources among items as sorted JSON, without what a host or a run in place has put on them.
func deployed(items []*yaml.Node) string {
	var lines []string
	for _, item := range items {
		if resource := yaml.NewRNode(item); host.IsResource(resource) {
			lines = append(lines, tree.JSON(host.AsWritten(item)))
		}
	}
	slices.Sort(lines)
	return strings.Join(slices.Compact(lines), "\n")
}

// agree holds the function's answer for the files of dir to that of render. It reports whether they could be compared.
func agree(t testkit.Fataler, dir string) bool {
	t.Helper()
	files := readLayout(dir)
	input, sendable := files.resourceList(t)
	if len(files) == 0 || !sendable {
		return false
	}
	rendered, renderErrors, renderCode := runStrata("", "render", dir)
	if strings.Contains(renderErrors, "is defined twice") || strings.Contains(renderErrors, "nothing to render") {
		return false // a host judges that itself
	}
	answer, functionErrors, functionCode := runStrata(input)
	if renderCode != functionCode {
		t.Fatalf("render exits %d and the function %d\n%s\n%s\n%s", renderCode, functionCode, renderErrors, functionErrors, input)
	}
	if renderCode == exitDone {
		var resources []*yaml.Node
		for _, item := range testkit.Items(t, rendered) {
			resources = append(resources, item.YNode())
		}
		if got, want := deployed(tree.Items(testkit.Node(t, answer), "items")), deployed(resources); got != want {
			t.Fatalf("the function gives\n%s\nand render\n%s\nfor\n%s", got, want, input)
		}
	}
	return true
}

func TestTheFunctionAgreesWithRenderOnTheExamples(t *testing.T) {
	for _, dir := range []string{
		"overlays/bundle", "fleet/repo/settings", "fleet/repo/debug", "node-overrides/manifests", "renames/shop",
		"templates/in", "kustomize-fn-run/package",
	} {
		if !agree(t, filepath.Join("..", "..", "examples", dir)) {
			t.Errorf("%s is no plain bundle", dir)
		}
	}
}

// Each directory that a script renders is compared, as it is at that point of the script.
func TestTheFunctionAgreesWithRenderOnTheScripts(t *testing.T) {
	compared := 0
	forEachScript(t, func(t *testing.T, _, script string) {
		_, sections := splitScript(script)
		for _, s := range sections {
			words := strings.Fields(s.header)
			switch {
			case words[0] != "$" && words[0] != "ls" && words[0] != "cat":
				playSection(t, s.header, s.body)
			case slices.Contains(words, "--flux") || slices.Contains(words, "--argocd"): // these files are no plain bundles
			case len(words) > 3 && words[2] == "render" && agree(t, words[3]):
				compared++
			}
		}
	})
	if compared < 20 {
		t.Errorf("only %d layouts could be compared", compared)
	}
}

func TestTheFunctionAgreesWithRenderOnRandomLayouts(t *testing.T) {
	testkit.Property(t, func(rt *rapid.T) {
		if files := randomLayout(rt); !agree(rt, testkit.WriteFiles(t, t.TempDir(), files)) {
			rt.Fatalf("not compared: %v", files)
		}
	})
}

// randomLayout has a resource in each of some nested directories, and may give each overlays, a fleet.yaml and a config.
func randomLayout(t *rapid.T) layout {
	files := layout{}
	sometimes := func(text string) string { return rapid.SampledFrom([]string{"", text}).Draw(t, text) }
	rarely := func(text string) string { return rapid.SampledFrom([]string{"", "", "", "", text}).Draw(t, text) }
	oneOf := func(texts ...string) string { return rapid.SampledFrom(texts).Draw(t, texts[0]) }
	for _, dir := range []string{".", "a", "a/deep", "b", "b/functions"} {
		name := "of-" + strings.NewReplacer(".", "root", "/", "-").Replace(dir)
		write := func(file, text string) {
			if text != "" {
				files[path.Join(dir, file)] = text
			}
		}
		write("app.yaml", fmt.Sprintf("{apiVersion: v1, kind: ConfigMap, metadata: {name: %s}}", name))
		selects := ""
		if rapid.Bool().Draw(t, "has overlays") {
			write("overlays/eu/app_patch.yaml", "data: {region: eu}")
			write("overlays/big/app_patch.yaml", "data: {size: big}")
			write("overlays/big/more.yaml", sometimes("{apiVersion: v1, kind: Secret, metadata: {name: "+name+"}}"))
			selects = oneOf("overlays: [big], ", "targetCustomizations: [{clusterName: eu, yaml: {overlays: [eu]}}], ", "")
		} else {
			selects = rarely(oneOf("overlays: [big], ", "overlays: [own], files: {overlays/own/app_patch.yaml: 'data: {k: v}'}, "))
		}
		customization := oneOf("defaultNamespace: shop", "doNotDeploy: true", "namespace: moved", "yaml: {overlays: [eu]}")
		fleetFile := sometimes("targetCustomizations: [{clusterName: eu, " + customization + "}]")
		write("fleet.yaml", fleetFile)
		spec := selects + sometimes("cluster: {name: "+oneOf("eu", "us")+"}, ") + rarely("globalScope: true, ") +
			sometimes("renames: [{kind: ConfigMap, suffix: -"+name+"}], ") + oneOf("warnings: lenient", "warnings: default")
		if config := "{apiVersion: strata.krm/v1alpha1, kind: Strata, metadata: {name: " + name + "}, spec: {" + spec + "}}"; fleetFile == "" {
			write("strata.yaml", config)
		} else {
			write("strata.yaml", sometimes(config))
		}
	}
	return files
}
