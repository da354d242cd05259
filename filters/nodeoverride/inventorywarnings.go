package nodeoverride

import (
	"regexp"
	"slices"

	"sigs.k8s.io/kustomize/kyaml/yaml"

	"github.com/strata-krm/strata/internal/finding"
	"github.com/strata-krm/strata/internal/yaml/tree"
)

// manyLoneRows is where rows with a DaemonSet each stop being exceptions.
const manyLoneRows = 20

var rowPlaceholder = regexp.MustCompile(`\{\{[^}]*\.Host[. ]`)

// warnOfPlaceholders finds a row's placeholder in the entries beside an inventory, whose strings are no templates.
func (f *family) warnOfPlaceholders(entries []*rule) {
	if f.overrides.Inventory == nil {
		return
	}
	for _, r := range entries {
		for _, section := range []*yaml.Node{r.conf, r.patch, r.env, r.args} {
			if section == nil {
				continue
			}
			tree.Walk(section, func(n *yaml.Node) {
				if rowPlaceholder.MatchString(n.Value) {
					f.warn(finding.PlaceholderNotFilled, f.base, tree.Errorf(n, r.path,
						"this .Host placeholder is written as it stands; only those in inventory.each are filled in"))
				}
			})
		}
	}
}

// warnOfLoneRows says why an inventory has come to a DaemonSet for most of its rows.
func (f *family) warnOfLoneRows(lone []*member, rows int) {
	if len(lone) < manyLoneRows || 2*len(lone) < rows {
		return
	}
	each := lone[0].rule().written()
	f.warn(finding.DaemonSetPerRow, f.base, each.errorf(each.path,
		"%d rows get a DaemonSet each, so a new image restarts all their nodes at once: they differ in %s",
		len(lone), lone[0].differenceFrom(lone[1])))
}

func (m *member) differenceFrom(other *member) string {
	for _, section := range podSections {
		if !slices.Equal(m.valuesOf(section), other.valuesOf(section)) {
			return section + ", and only files can differ within a DaemonSet"
		}
	}
	for _, e := range m.common {
		isEqual := func(o edit) bool { return o.file == e.file && o.content == e.content }
		if !slices.ContainsFunc(other.common, isEqual) {
			return e.file.String() + ", which the pod reads as a variable, or through a mount that cannot differ by node"
		}
	}
	return "the entries that they extend"
}
