package managed

import (
	"errors"
	"slices"

	"sigs.k8s.io/kustomize/kyaml/yaml"

	"github.com/strata-krm/strata/filters"
	"github.com/strata-krm/strata/internal/finding"
	"github.com/strata-krm/strata/internal/history"
	"github.com/strata-krm/strata/internal/krm/host"
	"github.com/strata-krm/strata/internal/kube/apis"
	"github.com/strata-krm/strata/internal/kube/kinds"
	"github.com/strata-krm/strata/internal/kube/manifest"
	"github.com/strata-krm/strata/internal/yaml/tree"
)

// placeAll puts the results for one namespace among the items. Its faults have the template's lines.
func (p *pass) placeAll(resource Resource, namespace string, results []*yaml.RNode) error {
	if slices.ContainsFunc(results, p.isNewDefinition) {
		p.scopes = kinds.ScopesOf(slices.Concat(p.definitions, results))
	}
	var faults []error
	for _, result := range results {
		faults = append(faults, p.place(resource, maker{resource.Name, namespace}, result))
	}
	return errors.Join(faults...)
}

func (p *pass) isNewDefinition(result *yaml.RNode) bool {
	return manifest.IsCRD(result) && p.current[p.canonical(manifest.IDOf(result))] == nil
}

// checkResult refuses what the operator could not create.
func (p *pass) checkResult(result *yaml.RNode, id filters.ID) error {
	unknown := apis.Unknown(manifest.APIVersion(result), id.Kind)
	switch {
	case host.IsStrata(result):
		return tree.Errorf(nil, "kind", "a template cannot make a config; move this document to a file of its own")
	case host.IsConfig(result):
		return tree.Errorf(nil, "kind", "a template cannot make a config; move this document to a file of its own, "+
			"or annotate it %s: \"false\" to leave it for the operator", host.RenderAnnotation)
	case id.Name == "":
		return tree.Errorf(nil, "metadata.name", "is missing; a result needs a name of its own")
	case unknown != "" && host.IsResource(result):
		return tree.Errorf(nil, "kind", "%s", unknown)
	case id.Namespace == "" && !p.scopes.ClusterScoped(id.Group, id.Kind):
		return tree.Errorf(nil, "metadata.namespace", "is missing; write `namespace: {{ .Namespace.Name }}`, "+
			"or add the CustomResourceDefinition of a cluster-scoped kind to the input")
	default:
		return manifest.CheckDataSize(result)
	}
}

func (p *pass) place(resource Resource, by maker, result *yaml.RNode) error {
	at, id := filters.Source{Line: result.YNode().Line}, p.canonical(manifest.IDOf(result))
	if err := p.checkResult(result, id); err != nil {
		return at.Locate(id, err)
	}
	tree.Walk(result.YNode(), func(n *yaml.Node) { n.Line = resource.fileLine(n.Line) })
	change := filters.Change{
		Stage: filters.Template, Layer: resource.Name, Source: resource.literalSource().At(result.YNode().Line),
	}

	existing := slices.DeleteFunc(slices.Clone(p.current[id]), func(item *yaml.RNode) bool {
		return host.IsResource(item) != host.IsResource(result)
	})
	if len(existing) == 0 {
		for _, item := range p.previous[id] {
			if manifest.IDOf(item).Namespace == id.Namespace {
				p.Record.Warn(change.Source.Messagef(id, "",
					"is added beside %s, which had this name before kustomize renamed it; "+
						"results miss that kustomization's prefix and suffix",
					manifest.IDOf(item)).WithCode(finding.MissesKustomization))
			}
		}
		change.Action, change.Item = filters.Added, result
		p.Record.SetOrigin(result, filters.Origin{Source: change.Source, Path: resource.Origin.Path})
		p.Record.Add(change)
		p.items, p.madeBy[result] = append(p.items, result), by
		p.index(result)
		return nil
	}
	for _, item := range p.nearest(existing, nil) {
		differences := tree.Diff(host.Content(item), host.Content(result))
		earlier, made := p.madeBy[item]
		switch {
		case made && len(differences) > 0:
			return at.Messagef(id, string(differences[0].Path),
				"differs from what %s rendered under the same name", earlier)
		case made, resource.Spec.AvoidResourceUpdate, !host.IsResource(item):
		case p.inScope(item):
			p.replace(item, result, change)
			p.madeBy[item] = by
		case len(differences) > 0:
			return at.Messagef(filters.ID{}, "", "would replace %s", p.outOfScope(item))
		}
	}
	return nil
}

// replace gives item the content of result. To its host it stays the same item, in the same file.
func (p *pass) replace(item, result *yaml.RNode, change filters.Change) {
	change.Action, change.Item, change.From = filters.Replaced, item, yaml.NewRNode(tree.Clone(item.YNode()))
	if !tree.Equal(host.Content(item), host.Content(result)) {
		replacement := yaml.NewRNode(tree.Clone(result.YNode()))
		// later messages name the item's file
		tree.Walk(replacement.YNode(), func(n *yaml.Node) { n.Line = item.YNode().Line })
		if upstream := host.Annotation(item, host.UpstreamIdentifier); upstream != "" {
			host.SetAnnotation(replacement, host.UpstreamIdentifier, upstream)
		}
		host.Overwrite(item, replacement)
		change.Fields = history.FieldsBetween(change.From.YNode(), item.YNode())
	}
	change.Written = []*yaml.Node{result.YNode()}
	p.Record.Add(change)
}
