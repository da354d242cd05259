package nodeoverride

import (
	"cmp"
	"encoding/json"
	"errors"
	"maps"
	"slices"
	"strings"

	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
	"k8s.io/apimachinery/pkg/labels"
	"sigs.k8s.io/kustomize/kyaml/yaml"

	"github.com/strata-krm/strata/filters"
	"github.com/strata-krm/strata/internal/edit/patch"
	"github.com/strata-krm/strata/internal/finding"
	"github.com/strata-krm/strata/internal/krm/host"
	"github.com/strata-krm/strata/internal/kube/manifest"
	"github.com/strata-krm/strata/internal/yaml/tree"
)

// applyPatch patches the draft, which must stay a DaemonSet of the same pods.
func (d *draft) applyPatch(r *rule) error {
	result, err := patch.Apply(d.item.YNode(), r.patch)
	if err != nil {
		return r.inPatch(err)
	}
	for _, warning := range result.Warnings {
		d.warn(finding.OverridePatch, d.base, r.inPatch(warning))
	}
	field := r.path.Key("patch")
	if result.Document == nil {
		return tree.Errorf(r.patch, field,
			"an override cannot delete its DaemonSet; for no pod on these nodes, use skip: true")
	}
	if err := errors.Join(manifest.Check(result.Document), checkOutline(result.Document)); err != nil {
		return r.brokenByPatch(err)
	}
	before := d.item.YNode()
	d.item, d.knownPod, d.patchedBy = yaml.NewRNode(result.Document), nil, r
	d.patches, d.sources = append(slices.Clip(d.patches), r.patch), maps.Clone(d.sources)
	for _, change := range result.Changes {
		d.sources[change.Path] = d.sourceInPatch(r.patch, change)
	}
	d.restoreIdentity()
	d.warnOfLostTolerations(before, r)

	var faults []error
	for _, fixed := range []string{"apiVersion", "kind", "metadata.name", "metadata.namespace", "spec.selector"} {
		keys := strings.Split(fixed, ".")
		if !tree.Equal(tree.Get(d.original.YNode(), keys...), tree.Get(result.Document, keys...)) {
			faults = append(faults, tree.Errorf(cmp.Or(tree.Get(r.patch, keys...), r.patch), field,
				"a patch cannot change %s: a variant's identity and selector come from its DaemonSet", fixed))
		}
	}
	if len(faults) == 0 && selectsOwnPods(d.original.YNode()) && !selectsOwnPods(result.Document) {
		return tree.Errorf(r.patch, field, "the patch changes a label of the pods that the DaemonSet's selector needs")
	}
	return errors.Join(faults...)
}

// sourceInPatch returns where a change is written: in the config, or in an overlay that added to the patch.
func (c config) sourceInPatch(written *yaml.Node, change patch.Change) filters.Source {
	steps, _ := change.Path.Steps() // Diff wrote the path
	for _, step := range steps {
		next := step.From(written)
		if next == nil {
			break
		}
		written = next
	}
	if source := c.record.Place(c.source, written); source.File != c.source.File {
		return source
	}
	return c.source.At(change.Line)
}

// restoreIdentity lets a patch use a name or a namespace that kustomize has since changed.
func (d *draft) restoreIdentity() {
	metadata := tree.Get(d.item.YNode(), "metadata")
	if slices.Contains(host.Names(d.base), manifest.Name(d.item)) {
		setText(metadata, "name", manifest.Name(d.base))
		delete(d.sources, "metadata.name")
	}
	wasThere := func(old host.PreviousID) bool { return old.Namespace == manifest.Namespace(d.item) }
	if manifest.Namespace(d.base) != "" && slices.ContainsFunc(host.History(d.base), wasThere) {
		setText(metadata, "namespace", manifest.Namespace(d.base))
	}
}

// warnOfLostTolerations catches a patch that was meant to add one: tolerations
// have no merge key, so it replaces them all.
func (d *draft) warnOfLostTolerations(before *yaml.Node, r *rule) {
	keys := []string{"spec", "template", "spec", "tolerations"}
	kept := tree.Items(d.item.YNode(), keys...)
	var lost []string
	for _, old := range tree.Items(before, keys...) {
		if !slices.ContainsFunc(kept, func(toleration *yaml.Node) bool { return covers(toleration, old) }) {
			lost = append(lost, cmp.Or(tree.Text(old, "key"), "any taint"))
		}
	}
	if len(lost) > 0 {
		written := cmp.Or(tree.Get(r.patch, keys...), r.patch)
		d.warn(finding.TolerationLost, d.base, tree.Errorf(written, r.path.Key("patch"),
			"the variant loses its tolerations of %s, so a node with such a taint gets no pod; a patch replaces the "+
				"whole list, so repeat them, or add to it with a JSON patch at /spec/template/spec/tolerations/-",
			listOf(distinct(lost))))
	}
}

// covers reports whether a toleration tolerates every taint that the old one does.
func covers(toleration, old *yaml.Node) bool {
	anyValue := func(n *yaml.Node) bool { return tree.Text(n, "operator") == opExists }
	same := func(key string) bool { return tree.Text(toleration, key) == tree.Text(old, key) }
	sameOrAny := func(key string) bool { return same(key) || tree.Text(toleration, key) == "" }
	return sameOrAny("effect") &&
		(anyValue(toleration) && sameOrAny("key") || !anyValue(old) && same("key") && same("value"))
}

func selectsOwnPods(daemonSet *yaml.Node) bool {
	var written metav1.LabelSelector
	if json.Unmarshal([]byte(tree.JSON(tree.Get(daemonSet, "spec", "selector"))), &written) != nil {
		return false
	}
	podLabels := labels.Set{}
	for key, value := range tree.Pairs(tree.Get(daemonSet, "spec", "template", "metadata", "labels")) {
		podLabels[key.Value] = value.Value
	}
	selector, err := metav1.LabelSelectorAsSelector(&written)
	return err == nil && selector.Matches(podLabels)
}

// inPatch places the faults that the patch has below its field of the config.
func (r *rule) inPatch(err error) error {
	var faults []error
	for _, fault := range finding.Split(err) {
		line := cmp.Or(fault.Source.Line, r.patch.Line, r.line)
		fault.Source = filters.Source{}
		inConfig := tree.ErrorAt(line, r.path.Key("patch"), fault.Error())
		inConfig.Node = nodeAt(r.patch, line)
		faults = append(faults, inConfig)
	}
	return errors.Join(faults...)
}

// nodeAt returns a node of a line, which tells the file that the line counts in, or nil.
func nodeAt(root *yaml.Node, line int) (found *yaml.Node) {
	tree.Walk(root, func(n *yaml.Node) {
		if n.Line == line && line > 0 {
			found = n
		}
	})
	return found
}

// brokenByPatch blames the patch for faults of a variant that its base does not have.
func (r *rule) brokenByPatch(err error) error {
	var faults []error
	for _, fault := range finding.Split(err) {
		faults = append(faults, r.errorf(r.path.Key("patch"),
			"after the patch, %s %s", cmp.Or(fault.Field, "the DaemonSet"), fault.Text))
	}
	return errors.Join(faults...)
}
