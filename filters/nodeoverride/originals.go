package nodeoverride

import (
	"cmp"
	"slices"
	"strings"

	"sigs.k8s.io/kustomize/kyaml/yaml"

	"github.com/strata-krm/strata/internal/finding"
	"github.com/strata-krm/strata/internal/krm/host"
	"github.com/strata-krm/strata/internal/kube/backref"
	"github.com/strata-krm/strata/internal/kube/manifest"
	"github.com/strata-krm/strata/internal/yaml/tree"
)

const rbacGroup = "rbac.authorization.k8s.io"

// use is a DaemonSet's use of a Secret or a ConfigMap.
type use struct{ daemonSet, store *yaml.RNode }

// grant is a name among the resourceNames of a Role or a ClusterRole.
type grant struct {
	role *yaml.RNode
	backref.Reference
}

// access is what the input's roles and bindings say.
type access struct {
	grants   map[*yaml.RNode][]grant // by the resource that they name
	names    map[*yaml.RNode]map[string]bool
	bindings map[*yaml.RNode][]*yaml.RNode // by their role
}

// warnOfOriginal catches a pod that reads a store through the API, by its name, and so never sees the copy.
// The files of an inventory's rows are in no copy, and copyName is then "".
func (d *draft) warnOfOriginal(store *yaml.RNode, copyName string) {
	warn := func(about *yaml.RNode, field, text string) {
		if place := (placeInItem{about, field, store}); !d.warned[place] {
			d.warned[place] = true
			message := d.record.Messagef(about, field, "%s", text).WithCode(finding.StaleName)
			steps, _ := tree.Path(field).Steps() // a path that Strata wrote
			if _, written := tree.Follow(about.YNode(), steps); written != nil && message.Source.Line > 0 {
				message.Source = message.Source.At(written.Line)
			}
			d.record.Warn(message)
		}
	}
	cause := "names " + manifest.IDOf(store).String() + ", but a variant of " + manifest.Name(d.base) +
		" has its changes in " + copyName
	inText := "give the entry that name there, with args, env or a patch"
	inRole := "if the pod reads it through the API, add that name, and have the pod ask for it"
	if copyName == "" {
		cause = "names " + manifest.IDOf(store).String() + ", but the rows of " + manifest.Name(d.base) +
			" have their changes only in mounted files"
		inText = "if the pod reads it through the API, use entries in hosts"
		inRole = inText
	}
	if at := (use{d.item, store}); !d.searched[at] {
		d.searched[at] = true
		for _, field := range d.index.Mentions(d.finder, d.item, store) {
			warn(d.base, field, "this still "+cause+"; "+inText)
		}
	}
	access := d.accessOnce()
	for _, g := range access.grants[store] {
		if !access.names[g.role][copyName] && d.mayHold(access.bindings[g.role]) {
			warn(g.role, g.Path, "this "+cause+"; "+inRole)
		}
	}
}

// placeInItem is a field that names a store.
type placeInItem struct {
	item  *yaml.RNode
	field string
	store *yaml.RNode
}

// mayHold reports whether the pod's account has a role with these bindings. With none, they are elsewhere.
func (d *draft) mayHold(bindings []*yaml.RNode) bool {
	account := cmp.Or(tree.Text(d.item.YNode(), "spec", "template", "spec", "serviceAccountName"),
		tree.Text(d.item.YNode(), "spec", "template", "spec", "serviceAccount"), "default")
	isPod := func(subject *yaml.Node) bool {
		name := tree.Text(subject, "name")
		return name == account || strings.HasPrefix(name, "system:serviceaccounts") ||
			strings.HasPrefix(name, "system:serviceaccount:") && strings.HasSuffix(name, ":"+account)
	}
	return len(bindings) == 0 || slices.ContainsFunc(bindings, func(binding *yaml.RNode) bool {
		return slices.ContainsFunc(tree.Items(binding.YNode(), "subjects"), isPod)
	})
}

func (in *input) accessOnce() *access {
	if in.access != nil {
		return in.access
	}
	a := &access{map[*yaml.RNode][]grant{}, map[*yaml.RNode]map[string]bool{}, map[*yaml.RNode][]*yaml.RNode{}}
	for _, item := range in.rbac {
		a.names[item] = map[string]bool{}
		for _, reference := range new(backref.Finder).References(item) {
			a.names[item][reference.Name] = true
			for _, target := range in.index.Resolve(item, reference) {
				if host.IsConfigMap(target) || manifest.IsSecret(target) {
					a.grants[target] = append(a.grants[target], grant{item, reference})
				} else if strings.HasPrefix(reference.Path, "roleRef") {
					a.bindings[target] = append(a.bindings[target], item)
				}
			}
		}
	}
	in.access = a
	return a
}
