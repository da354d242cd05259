package appset

import (
	"slices"
	"strconv"

	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
	"k8s.io/apimachinery/pkg/labels"
	"sigs.k8s.io/kustomize/kyaml/yaml"

	"github.com/strata-krm/strata/internal/yaml/structs"
	"github.com/strata-krm/strata/internal/yaml/tree"
)

const (
	// maxRows bounds the rows of one generator, and maxRowsMade those of a whole set, before its selectors.
	maxRows     = 50_000
	maxRowsMade = 1_000_000
	// maxDepth is that of a generator in a matrix in a matrix, where Argo CD stops.
	maxDepth = 2
)

// generator is one key of an entry, such as list or git. Its body is decoded when it runs, since a matrix fills it in.
type generator struct {
	kind     string
	body     *yaml.Node
	path     tree.Path
	depth    int
	selector func(row) bool
	// isFilledIn is set if its body holds values of another generator's row.
	isFilledIn bool
}

func kinds() []string {
	return []string{
		"list", "clusters", "git", "scmProvider", "clusterDecisionResource", "pullRequest", "matrix", "merge", "plugin",
	}
}

// generatorsOf returns the generators of an entry, which nearly always has one.
func (e *expansion) generatorsOf(entry *yaml.Node, path tree.Path, depth int) ([]generator, error) {
	selector, err := e.rowSelector(tree.Get(entry, "selector"), path.Key("selector"))
	if err != nil {
		return nil, err
	}
	var generators []generator
	for key, body := range tree.Pairs(entry) {
		switch {
		case key.Value == "selector", tree.IsNull(body):
		case !slices.Contains(kinds(), key.Value):
			return nil, tree.Errorf(key, path.Key(key.Value), "unknown generator; %s",
				structs.Suggest(key.Value, kinds()))
		default:
			generators = append(generators, generator{
				kind: key.Value, body: body, path: path.Key(key.Value), depth: depth, selector: selector,
			})
		}
	}
	if len(generators) == 0 {
		return nil, tree.Errorf(entry, path, "has no generator; for every cluster, write clusters: {}")
	}
	return generators, nil
}

func (e *expansion) selectedRows(g generator) ([]row, error) {
	rows, err := e.rows(g)
	if e.rowsMade += len(rows); err == nil && e.rowsMade > maxRowsMade {
		return nil, tree.Errorf(g.body, g.path, "the generators are past the limit of %d rows in all", maxRowsMade)
	}
	return slices.DeleteFunc(rows, func(r row) bool { return !g.selector(r) }), err
}

func (e *expansion) rows(g generator) ([]row, error) {
	if (g.kind == "matrix" || g.kind == "merge") && g.depth >= maxDepth {
		return nil, tree.Errorf(g.body, g.path, "Argo CD allows a matrix or a merge only one level inside another")
	}
	switch g.kind {
	case "list":
		return e.listRows(g)
	case "clusters":
		return e.clusterRows(g)
	case "git":
		return e.gitRows(g)
	case "matrix":
		return e.matrixRows(g)
	case "merge":
		return e.mergeRows(g)
	default:
		return nil, notFollowedError{"the " + g.kind + " generator needs a live service"}
	}
}

// rowSelector returns the test of an entry's selector. That is a label selector whose values may be any text,
// such as a URL, so each value is given a number that stands for it.
func (e *expansion) rowSelector(n *yaml.Node, path tree.Path) (func(row) bool, error) {
	var written metav1.LabelSelector
	if err := e.decode(n, path, &written); err != nil || tree.IsNull(n) {
		return func(row) bool { return true }, err
	}
	numbers := map[string]string{}
	number := func(value string) string {
		if numbers[value] == "" {
			numbers[value] = strconv.Itoa(len(numbers))
		}
		return numbers[value]
	}
	for key, value := range written.MatchLabels {
		written.MatchLabels[key] = number(value)
	}
	for _, expression := range written.MatchExpressions {
		for i, value := range expression.Values {
			expression.Values[i] = number(value)
		}
	}
	selector, err := metav1.LabelSelectorAsSelector(&written)
	if err != nil {
		return nil, tree.Errorf(n, path, "%v", err)
	}
	return func(r row) bool {
		flat := flatten(r)
		for key, value := range flat {
			flat[key] = numbers[value]
		}
		return selector.Matches(labels.Set(flat))
	}, nil
}

// addValues puts a generator's `values` into a row. They are templates, which see the row and not each other.
func (e *expansion) addValues(r row, values *yaml.Node, path tree.Path) error {
	filled := map[string]string{}
	for key, value := range tree.Pairs(values) {
		text, err := e.filler.text(value.Value, r)
		if err == nil && !tree.IsString(value) {
			return tree.Errorf(value, path.Key("values").Key(key.Value), "must be a string; put it in quotes")
		} else if err != nil {
			err = tree.Errorf(value, path.Key("values").Key(key.Value), "%v", err)
			return WithParameters(err, describe(r, value.Value))
		}
		filled[key.Value] = text
	}
	if len(filled) > 0 {
		e.put(r, "values", filled)
	}
	return nil
}

// put adds texts to a row: as a map for Go templates, else under flat keys.
func (e *expansion) put(r row, key string, texts map[string]string) {
	if e.GoTemplate {
		r[key] = texts
		return
	}
	for name, text := range texts {
		r[key+"."+name] = text
	}
}
