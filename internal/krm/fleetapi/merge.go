package fleetapi

import (
	"fmt"
	"slices"

	"sigs.k8s.io/kustomize/kyaml/yaml"

	"github.com/strata-krm/strata/internal/finding"
	"github.com/strata-krm/strata/internal/yaml/tree"
)

// layer is one set of options while it is merged.
type layer struct {
	node *yaml.Node
	Place
}

func (l layer) placeOf(n *yaml.Node) Place {
	if n == nil {
		return l.Place
	}
	return l.at(n.Line)
}

func (l layer) replace(setting *Setting, value string, keys ...string) {
	if value != "" {
		*setting = Setting{Value: value, Place: l.placeOf(tree.Get(l.node, keys...))}
	}
}

func (l layer) list(values []string, keys ...string) []Setting {
	settings := make([]Setting, len(values))
	for i, value := range values {
		element := tree.Step{InList: true, Index: i}.From(tree.Get(l.node, keys...))
		settings[i] = Setting{Value: value, Place: l.placeOf(element)}
	}
	return settings
}

func (r *Resolution) merge(options *Options, place Place) {
	l := layer{node: options.node, Place: place}
	r.mergeNamespace(l, &r.Namespace, options.Namespace, "namespace")
	r.mergeNamespace(l, &r.DefaultNamespace, options.DefaultNamespace, "defaultNamespace")
	l.replace(&r.KustomizeDir, options.Kustomize.Dir, "kustomize", "dir")
	for _, name := range l.list(options.YAML.Overlays, "yaml", "overlays") {
		r.Overlays = append(r.Overlays, Overlay{Name: name.Value, Place: name.Place})
	}
	switch {
	case options.Helm != nil:
		r.mergeHelm(l, options.Helm)
	case len(r.Applied) == 0:
		r.Helm.Values = []Values{{}}
	}
}

func (r *Resolution) mergeNamespace(l layer, setting *Setting, value, key string) {
	if l.replace(setting, value, key); value != "-" {
		return
	}
	if !l.FromStrata() {
		const text = `"-" clears the namespace here; Fleet would deploy to a namespace named "-", and fail`
		r.Warnings = append(r.Warnings, setting.warning(tree.Keys(key), text, finding.FleetOptions))
	}
	*setting = Setting{}
}

func (r *Resolution) mergeHelm(l layer, helm *Helm) {
	merged := &r.Helm
	if root := r.config.Helm; root != nil && len(r.Applied) > 1 && !l.FromStrata() {
		r.warnOfReset(l, "chart", helm.Chart, merged.Chart.Value, root.Chart)
		r.warnOfReset(l, "repo", helm.Repo, merged.Repo.Value, root.Repo)
		r.warnOfReset(l, "version", helm.Version, merged.Version.Value, root.Version)
	}
	l.replace(&merged.Chart, helm.Chart, "helm", "chart")
	l.replace(&merged.Repo, helm.Repo, "helm", "repo")
	l.replace(&merged.Version, helm.Version, "helm", "version")
	l.replace(&merged.ReleaseName, helm.ReleaseName, "helm", "releaseName")
	files := l.list(helm.ValuesFiles, "helm", "valuesFiles")
	merged.Values = append(merged.Values, Values{Inline: helm.Values, Files: files, Place: l.placeOf(helm.Values)})
	for key, text := range helm.TemplateValues {
		if merged.TemplateValues == nil {
			merged.TemplateValues = map[string]Setting{}
		}
		place := l.placeOf(tree.Get(l.node, "helm", "templateValues", key))
		merged.TemplateValues[key] = Setting{Value: text, Place: place}
	}
	for _, from := range helm.ValuesFrom {
		merged.addValuesFrom(l, "ConfigMap", from.ConfigMapKeyRef)
		merged.addValuesFrom(l, "Secret", from.SecretKeyRef)
	}
	merged.DisablePreProcess = merged.DisablePreProcess || helm.DisablePreProcess
	if len(r.Applied) == 0 { // Fleet does not take these from a customization
		merged.SkipSchemaValidation = helm.SkipSchemaValidation
		merged.DisableDependencyUpdate = helm.DisableDependencyUpdate
	}
}

// warnOfReset covers AllMatches in Fleet, which fills each customization's gaps
// from the bundle's own options and so undoes what an earlier one set.
func (r *Resolution) warnOfReset(l layer, key, own, merged, root string) {
	if own == "" && root != "" && merged != root {
		text := fmt.Sprintf("%q from an earlier customization is kept; Fleet would go back to %q because of this one",
			merged, root)
		r.Warnings = append(r.Warnings, l.warning(tree.Keys("helm", key), text, finding.FleetOptions))
	}
}

func (h *HelmOptions) addValuesFrom(l layer, kind string, ref *KeyRef) {
	if ref == nil {
		return
	}
	object := ValuesObject{Kind: kind, Namespace: ref.Namespace, Name: ref.Name, Key: ref.Key}
	isSame := func(other ValuesObject) bool {
		other.Place = Place{}
		return other == object
	}
	if !slices.ContainsFunc(h.ValuesFrom, isSame) {
		object.Place = l.at(ref.Line)
		h.ValuesFrom = append(h.ValuesFrom, object)
	}
}
