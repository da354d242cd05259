package fleet

import (
	"cmp"
	"errors"
	"slices"

	"github.com/strata-krm/strata/internal/build"
	"github.com/strata-krm/strata/internal/build/values"
	"github.com/strata-krm/strata/internal/finding"
	"github.com/strata-krm/strata/internal/krm/fleetapi"
	"github.com/strata-krm/strata/internal/kube/manifest"
	"github.com/strata-krm/strata/internal/secret"
	"github.com/strata-krm/strata/internal/source"
	"github.com/strata-krm/strata/internal/yaml/yamlio"
)

// objects are those that a cluster's bundles bring.
type objects = map[finding.ID][]source.Object

func (a *assignment) readsValuesFrom() bool {
	return a.recipe != nil && a.recipe.values != nil && len(a.choice.Resolution.Helm.ValuesFrom) > 0
}

// withValuesFrom returns a plan in which helm.valuesFrom reads what the bundles have been built to.
func withValuesFrom(plan source.Plan, assignments []*assignment, built []source.Built) source.Plan {
	brought := source.ObjectsOf(built)
	plan.Bundles = slices.Clone(plan.Bundles)
	for i, a := range assignments {
		if a.readsValuesFrom() {
			plan.Bundles[i] = new(*a.described)
			plan.Bundles[i].Inputs = a.inputs(brought)
		}
	}
	return plan
}

// withObjects returns the bundle's values with those of helm.valuesFrom merged over them.
func (a *assignment) withObjects(brought objects) build.Values {
	all := a.values
	if !a.readsValuesFrom() {
		return all
	}
	all.Layers, all.Warnings, all.Faults = slices.Clip(all.Layers), slices.Clip(all.Warnings), slices.Clip(all.Faults)
	all.Secrets = slices.Clip(all.Secrets)
	for _, entry := range a.choice.Resolution.Helm.ValuesFrom {
		layer, warnings, err := a.readObject(entry, brought, &all.Secrets)
		all.Given, all.Layers = values.Merge(all.Given, values.Decode(layer.Node)), append(all.Layers, layer)
		all.Warnings, all.Faults = append(all.Warnings, warnings...), append(all.Faults, finding.Split(err)...)
	}
	return all
}

// readObject reads an entry of helm.valuesFrom from another bundle, or else from the clusters file.
// The bundle's own objects do not count: Fleet reads the values before it installs.
// Those of a Secret are added to secrets.
func (a *assignment) readObject(
	entry fleetapi.ValuesObject, brought objects, secrets *[]string,
) (_ values.Layer, warnings []finding.Finding, _ error) {
	id := finding.ID{Kind: entry.Kind, Namespace: cmp.Or(entry.Namespace, a.described.Namespace), Name: entry.Name}
	key := cmp.Or(entry.Key, "values.yaml")
	listed, isListed := a.repo.Listed(id)
	object := listed
	if at := slices.IndexFunc(brought[id], func(o source.Object) bool { return o.From.ID != a.described.ID }); at >= 0 {
		object = brought[id][at]
	} else if !isListed {
		return values.Layer{}, nil, a.messagef(entry.Place, "helm.valuesFrom",
			"%s is on the cluster, and rendering is offline; add it to the --clusters file, or to another bundle", id)
	}

	text, node, err := object.Entry(key)
	if node == nil {
		err = object.Source.Messagef(id, "",
			"has no key %q, which helm.valuesFrom in %s reads", key, a.selected.SourceOf(entry.Place))
	}
	if err != nil {
		return values.Layer{}, nil, err
	}
	if manifest.IsSecret(object.Item) {
		*secrets = append(*secrets, secret.ValuesIn(text)...)
	}
	if node, err = values.Parse(new(yamlio.Budget), []byte(text)); err != nil {
		return values.Layer{}, nil, object.FaultAt(key, errors.New(secret.Text(err.Error(), *secrets, nil)))
	}
	layer, warnings := values.Layer{Node: node, Source: object.Source, Kind: values.From, Owner: id.String()}.Respelled()
	if isListed {
		if stale, _, _ := listed.Entry(key); stale != text {
			warnings = append(warnings, listed.Source.Messagef(id, "",
				"is not used for helm.valuesFrom, since %s replaces it with other values",
				object.Source).WithCode(finding.StaleValuesFrom))
		}
	}
	return layer, warnings, nil
}
