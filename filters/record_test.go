package filters_test

import (
	"errors"
	"testing"

	"sigs.k8s.io/kustomize/kyaml/yaml"

	"github.com/strata-krm/strata/filters"
	"github.com/strata-krm/strata/internal/kube/manifest"
	"github.com/strata-krm/strata/internal/testkit"
	"github.com/strata-krm/strata/internal/yaml/tree"
)

func TestMessagesNameThePlace(t *testing.T) {
	id := filters.ID{Kind: "Pod", Namespace: "shop", Name: "web"}
	placed := filters.Source{File: "b.yaml", Line: 1}.Messagef(filters.ID{Kind: "Node", Name: "a"}, "", "placed already")
	err := filters.Source{File: "a.yaml", Stream: "stdin", Line: 3}.Locate(id,
		errors.Join(errors.New("plain"), tree.ErrorAt(9, "spec.x", "inside"), placed))
	testkit.Same(t, err.Error(), `a.yaml (stdin:3): Pod/shop/web: plain
a.yaml (stdin:9): Pod/shop/web: spec.x: inside
b.yaml:1: Node/a: placed already`)
}

func TestAdmitTakesItemsThatKyamlParsed(t *testing.T) {
	var record filters.Record
	aliased := yaml.MustParse("metadata: {labels: {a: &n web}, name: *n}")
	if err := record.Admit([]*yaml.RNode{aliased}); err != nil || manifest.IDOf(aliased).Name != "web" {
		t.Fatalf("got %v and %v, want the name web", err, manifest.IDOf(aliased))
	}
	twice := yaml.MustParse("kind: Pod\nmetadata: {annotations: {config.kubernetes.io/path: a.yaml}}\nkind: Node")
	testkit.Refused(t, record.Admit([]*yaml.RNode{twice, nil}), `a.yaml:3: Pod: the key "kind" is given twice`, "an item is empty")
}

func TestAdoptedChangesFollowTheCopies(t *testing.T) {
	var first, second filters.Record
	items := testkit.Items(t, "kind: Pod")
	first.SetOrigin(items[0], filters.Origin{Path: "a.yaml"})
	first.Add(filters.Change{Item: items[0]})
	copies := second.Adopt(&first, items)
	if copies[0] == items[0] || second.Changes[0].Item != copies[0] || second.Origin(copies[0]).Path != "a.yaml" {
		t.Errorf("got %+v for the copy %p", second.Changes, copies[0])
	}
}
