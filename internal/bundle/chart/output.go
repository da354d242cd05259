package chart

import (
	"bytes"
	"regexp"
	"slices"
	"strings"

	releaseutil "helm.sh/helm/v4/pkg/release/v1/util"
	"sigs.k8s.io/kustomize/kyaml/yaml"

	"github.com/strata-krm/strata/internal/host"
	"github.com/strata-krm/strata/internal/manifest"
	"github.com/strata-krm/strata/internal/tree"
	"github.com/strata-krm/strata/internal/yamlio"
)

// Helm splits "---apiVersion: v1", which a template that trims too much leaves.
var gluedSeparator = regexp.MustCompile(`(?m)^---[ \t]*([^\s#])`)

// Documents parses a file of a chart as Helm and Kubernetes would. So, unlike
// in a user's own file, the last of two equal keys wins: published charts have those.
func (f File) Documents(budget *yamlio.Budget) (documents []*yaml.Node, repeated []*tree.Error, err error) {
	text, err := budget.ReadAll(bytes.NewReader(f.Text))
	if err == nil {
		text, err = yamlio.Text(text)
	}
	if err != nil {
		return nil, nil, err
	}
	text = gluedSeparator.ReplaceAll(text, []byte("---\n$1"))
	if !bytes.HasSuffix(text, []byte("\n")) {
		text = append(text, '\n')
	}
	documents, err = yamlio.ParseVerbatim(text)
	for _, document := range documents {
		tree.Walk(document, func(n *yaml.Node) { repeated = append(repeated, keepLastKeys(n)...) })
		if err := budget.Normalize(document); err != nil {
			return nil, nil, err
		}
	}
	return documents, repeated, err
}

// keepLastKeys returns a warning for each key that loses a different value.
func keepLastKeys(m *yaml.Node) (lost []*tree.Error) {
	if !tree.IsMap(m) {
		return nil
	}
	last := tree.Fields(m)
	if 2*len(last) == len(m.Content) {
		return nil
	}
	var kept []*yaml.Node
	for key, value := range tree.Pairs(m) {
		switch {
		case value == last[key.Value] || key.Kind != yaml.ScalarNode:
			kept = append(kept, key, value)
		case !tree.Equal(value, last[key.Value]):
			lost = append(lost, tree.Errorf(key, "", "the key %q is given again with another value, and the last counts, as in Helm", key.Value))
		}
	}
	m.Content = kept
	return lost
}

// SortForInstall puts items in the order of kinds in which Helm installs them.
func SortForInstall(items []*yaml.RNode) {
	rank := map[string]int{}
	for i, kind := range releaseutil.InstallOrder {
		rank[kind] = i - len(releaseutil.InstallOrder)
	}
	slices.SortStableFunc(items, func(a, b *yaml.RNode) int { return rank[manifest.Kind(a)] - rank[manifest.Kind(b)] })
}

// RemovalHook returns the events of a hook that Helm runs only to delete or roll back a release, or "".
func RemovalHook(item *yaml.RNode) string {
	events := host.Annotation(item, "helm.sh/hook")
	for event := range strings.SplitSeq(events, ",") {
		if event = strings.TrimSpace(event); !strings.HasSuffix(event, "-delete") && !strings.HasSuffix(event, "-rollback") {
			return ""
		}
	}
	return events
}
