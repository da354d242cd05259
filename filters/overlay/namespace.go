package overlay

import (
	"errors"
	"slices"

	"sigs.k8s.io/kustomize/kyaml/yaml"

	"github.com/strata-krm/strata/filters"
	"github.com/strata-krm/strata/internal/krm/host"
	"github.com/strata-krm/strata/internal/kube/kinds"
	"github.com/strata-krm/strata/internal/kube/manifest"
	"github.com/strata-krm/strata/internal/yaml/tree"
)

func (f Filter) writeNamespaces(items []*yaml.RNode) error {
	setting, namespace := "namespace", f.Namespace
	if namespace == "" {
		setting, namespace = "defaultNamespace", f.DefaultNamespace
	}
	if namespace == "" {
		return nil
	}
	scopes := kinds.ScopesOf(slices.Concat(f.Definitions, items))
	var faults []error
	for _, item := range items {
		if !host.IsResource(item) || host.IsConfig(item) || !f.Scope.Contains(f.Record.Origin(item).Path) {
			continue
		}
		id := manifest.IDOf(item)
		switch clusterScoped := scopes.ClusterScoped(id.Group, id.Kind); {
		case clusterScoped && f.Namespace != "":
			faults = append(faults, f.Record.Messagef(item, "",
				"is cluster-scoped, but its bundle puts every resource in namespace %q; use defaultNamespace instead",
				namespace))
		case !clusterScoped && id.Namespace != namespace && (f.Namespace != "" || id.Namespace == ""):
			field, err := setNamespace(item, namespace)
			faults = append(faults, f.Record.Locate(item, err))
			f.Record.Add(filters.Change{
				Stage: filters.Namespace, Layer: setting, Action: filters.Changed, Source: f.Source, Item: item,
				Fields: []filters.Field{field},
			})
		}
	}
	return errors.Join(faults...)
}

func setNamespace(item *yaml.RNode, namespace string) (filters.Field, error) {
	field := filters.Field{Path: "metadata.namespace", New: tree.String(namespace)}
	metadata, err := tree.Ensure(item.YNode(), "metadata")
	if err != nil {
		return field, err
	}
	if current := tree.Get(metadata, "namespace"); current != nil {
		field.Old = tree.Clone(current)
		tree.SetText(current, namespace)
		return field, nil
	}
	afterName := slices.Index(metadata.Content, tree.Get(metadata, "name")) + 1
	metadata.Content = slices.Insert(metadata.Content, afterName, tree.String("namespace"), tree.String(namespace))
	return field, nil
}
