package argocd

import (
	"errors"
	"slices"
	"strings"

	"github.com/strata-krm/strata/internal/build"
	"github.com/strata-krm/strata/internal/finding"
	"github.com/strata-krm/strata/internal/model"
	"github.com/strata-krm/strata/internal/source"
	"github.com/strata-krm/strata/internal/source/argocd/appset"
	"github.com/strata-krm/strata/internal/sys/folder"
	"github.com/strata-krm/strata/internal/yaml/tree"
)

// generation says how an Application came from its set.
type generation struct {
	object
	appset.Application
	keepsApplications bool
}

// follow gives clusters the bundles of an Application or a set, and returns them.
func (w *walk) follow(o object) []placed {
	if o.id.Kind == "Application" {
		return w.followApplication(readApplication(o, nil))
	}
	if _, isRepeated := w.defined[hosted{o.host, o.id}]; isRepeated {
		return nil // the render says that two bundles have it
	}
	w.defined[hosted{o.host, o.id}], w.makers = o, append(w.makers, standInID(o))
	w.owners[w.nameOf(o)] = ownershipByParent(o)
	result, err := appset.Expand(o.document, appset.World{
		Clusters: w.registry.seenFrom(o.id.Namespace),
		Repository: func(url, revision string) (*folder.Folder, error) {
			files, err := w.checkout(url, revision, o.at(""))
			return files.Folder, err
		},
	})
	plan := w.plan(o.host)
	for _, field := range result.UnknownFields {
		plan.Warnings = append(plan.Warnings, o.placeField(field).WithCode(finding.UnknownArgoField))
	}
	for _, field := range result.Unmatched {
		plan.Warnings = append(plan.Warnings, o.placeField(field).WithCode(finding.NothingDeployed))
	}
	var bundles []placed
	if faults := finding.Split(err); len(faults) > 0 {
		for i, fault := range faults {
			faults[i] = o.placeField(fault)
		}
		w.failSet(o, faults)
	}
	for _, skipped := range result.NotFollowed {
		fault := source.NotFollowed(o.placeField(skipped).Source, o.id, skipped.Text)
		w.add(placed{Bundle: standIn(o, []finding.Finding{fault}), cluster: o.host})
	}
	for _, generated := range result.Applications {
		made := o
		made.document, made.id.Kind = generated.Document, "Application"
		made.id.Name = tree.Text(made.document, "metadata", "name")
		a := readApplication(made, &generation{o, generated, result.KeepsApplications})
		bundles = append(bundles, w.followApplication(a)...)
	}
	return bundles
}

// failSet fails the one cluster that a set's template names, or else every cluster.
func (w *walk) failSet(set object, faults []finding.Finding) {
	spec := tree.Get(set.document, "spec")
	cluster, err := w.registry.resolve(destinationIn(tree.Get(spec, "template")), set.host)
	overrides := tree.JSON(tree.Get(spec, "generators")) + tree.Text(spec, "templatePatch")
	if err == nil && !strings.Contains(overrides, "destination") {
		w.add(placed{Bundle: standIn(set, faults), cluster: cluster})
		return
	}
	w.blockers = append(w.blockers, w.add(placed{Bundle: standIn(set, faults), cluster: set.host}))
}

func standInID(set object) string { return set.id.Name + "@set" }

// standIn is the bundle that takes the place of what a set could not generate.
func standIn(set object, faults []finding.Finding) *source.Bundle {
	at := set.at("")
	return &source.Bundle{
		Bundle: model.Bundle{ID: standInID(set), Name: set.id.String(), Source: at, Home: at, Parents: set.parents()},
		Inputs: &build.Inputs{Faults: faults},
	}
}

func (w *walk) followApplication(a *application) []placed {
	cluster, err := w.registry.resolve(a.Destination, a.host)
	if err != nil {
		cluster, a.faults = a.host, errors.Join(a.faults, a.place(err))
	}
	key := hosted{a.host, a.id}
	first, isRepeated := w.defined[key]
	if !isRepeated {
		w.defined[key], w.owners[w.nameOf(a.object)] = a.definition(), w.ownershipOf(a)
		// Applications mostly go where Argo CD itself is.
		isParent := cluster == a.host && a.Destination.Namespace == a.id.Namespace
		return []placed{w.add(placed{w.bundleOf(a), cluster, isParent})}
	}
	if a.set != nil || first.id.Kind != "Application" { // else the render says that two bundles have it
		fault := a.place(tree.Errorf(nil, "metadata.name",
			"two Applications are named %q; the other comes from %s at %s",
			a.id.Name, first.id, first.at("")))
		for _, name := range slices.Compact([]string{a.host, cluster}) {
			plan := w.plan(name)
			plan.Warnings = append(plan.Warnings, source.Rejection(finding.Split(fault)[0],
				finding.DuplicateApplication))
		}
	}
	return nil
}
