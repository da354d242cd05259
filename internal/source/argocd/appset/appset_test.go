package appset

import (
	"errors"
	"fmt"
	"io/fs"
	"strings"
	"testing"
	"testing/fstest"

	"sigs.k8s.io/kustomize/kyaml/yaml"

	"github.com/strata-krm/strata/internal/sys/folder"
	"github.com/strata-krm/strata/internal/testkit"
	"github.com/strata-krm/strata/internal/yaml/tree"
	"github.com/strata-krm/strata/internal/yaml/yamlio"
)

func testWorld() World {
	files := folder.Open(fstest.MapFS{
		"apps/Web_UI/x.yaml": {}, "apps/db/prod/x.yaml": {}, "apps/.hidden/x.yaml": {}, "apps/empty": {Mode: fs.ModeDir},
		"teams/red/config.json":      {Data: []byte(`{"team": "red", "size": 1000000, "tags": ["a"]}`)},
		"teams/blue/old/config.json": {Data: []byte("\xef\xbb\xbf{\"team\": \"blue\"}\r\n")},
		"teams/more.yaml":            {Data: []byte("- team: one\n- team: two\n")},
		"broken.yaml":                {Data: []byte("a: 1\nb: [\n")},
	}, "repo", &yamlio.Budget{}, nil)
	return World{
		Clusters: []Cluster{
			{Name: "East_1", Server: "https://admin:hunter2@east", Labels: map[string]string{"env": "prod"},
				Annotations: map[string]string{"token": "hunter2"}},
			{Name: "west", Server: "https://west", Labels: map[string]string{"env": "dev"}},
		},
		Repository: func(url, _ string) (*folder.Folder, error) {
			if url == "far" {
				return nil, errors.New("far is not fetched")
			}
			return files, nil
		},
	}
}

func expand(t *testing.T, spec *yaml.Node) (Result, error) {
	t.Helper()
	set := testkit.Node(t, "metadata: {name: set, namespace: argocd}")
	tree.Set(set, "spec", spec)
	return Expand(set, testWorld())
}

func TestSets(t *testing.T) {
	testkit.Cases(t, "testdata/sets.yaml", func(t *testing.T, c struct {
		Spec *yaml.Node `json:"spec"`
		// Name is the template's, for a spec that has none, and Names has what it gives.
		Name        string     `json:"name"`
		Names       []string   `json:"names"`
		Application *yaml.Node `json:"application"`
		NotFollowed string     `json:"notFollowed"`
		Error       []string   `json:"error"`
	}) {
		if tree.Get(c.Spec, "template") == nil {
			tree.Set(c.Spec, "template", tree.FromValue(row{"metadata": row{"name": c.Name}}))
		}
		result, err := expand(t, c.Spec)
		if c.Error != nil {
			if testkit.Refused(t, err, c.Error...); strings.Contains(err.Error(), "hunter2") || result.Applications != nil {
				t.Errorf("a credential or an Application comes with: %v", err)
			}
			return
		} else if err != nil {
			t.Fatal(err)
		}
		var names, skipped []string
		for _, application := range result.Applications {
			names = append(names, tree.Text(application.Document, "metadata", "name"))
		}
		for _, reason := range result.NotFollowed {
			skipped = append(skipped, reason.Text)
		}
		testkit.Same(t, strings.Join(skipped, "; "), c.NotFollowed)
		if c.Application != nil {
			testkit.Same(t, tree.JSON(result.Applications[0].Document), tree.JSON(c.Application))
		} else {
			testkit.Same(t, fmt.Sprintf("%q", names), fmt.Sprintf("%q", c.Names))
		}
	})
}

func TestAHugeMatrixIsRefusedBeforeItIsExpanded(t *testing.T) {
	list := func(key, value string) string {
		var elements []string
		for i := range 2000 {
			elements = append(elements, fmt.Sprintf("{%s: '%s%d'}", key, value, i))
		}
		return "{list: {elements: [" + strings.Join(elements, ", ") + "]}}"
	}
	for _, second := range []string{list("b", ""), list("b", "{{a}}")} {
		_, err := expand(t, testkit.Node(t, "{template: {}, generators: [{matrix: {generators: ["+list("a", "")+", "+second+"]}}]}"))
		testkit.Refused(t, err, "spec.generators[0].matrix", "limit of 50000 rows")
	}
}
