package nodeoverride

import (
	"cmp"
	"encoding/json"
	"errors"
	"slices"
	"strings"

	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
	"k8s.io/apimachinery/pkg/labels"
	"sigs.k8s.io/kustomize/kyaml/yaml"

	"github.com/strata-krm/strata/filters"
	"github.com/strata-krm/strata/internal/host"
	"github.com/strata-krm/strata/internal/manifest"
	"github.com/strata-krm/strata/internal/patch"
	"github.com/strata-krm/strata/internal/tree"
)

// applyPatch patches the variant, which must stay a DaemonSet of the same pods.
func (v *variant) applyPatch() error {
	result, err := patch.Apply(v.item.YNode(), v.patch)
	if err != nil {
		return v.inPatch(err)
	}
	for _, warning := range result.Warnings {
		v.warn(v.base, v.inPatch(warning))
	}
	if result.Document == nil {
		return tree.Errorf(v.patch, v.path.Key("patch"), "an override cannot delete its DaemonSet; keep the pods off these nodes with the DaemonSet's own affinity")
	}
	if err := manifest.Check(result.Document); err != nil {
		return v.brokenByPatch(err)
	}
	v.item, v.lines = yaml.NewRNode(result.Document), map[tree.Path]int{}
	for _, change := range result.Changes {
		v.lines[change.Path] = change.Line
	}
	v.restoreIdentity()

	var faults []error
	for _, keys := range [][]string{{"apiVersion"}, {"kind"}, {"metadata", "name"}, {"metadata", "namespace"}, {"spec", "selector"}} {
		if !tree.Equal(tree.Get(v.original.YNode(), keys...), tree.Get(result.Document, keys...)) {
			line := cmp.Or(v.lines[tree.Keys(keys...)], v.patch.Line)
			faults = append(faults, &tree.Error{Line: line, Field: v.path.Key("patch"), Message: "a patch cannot change " + strings.Join(keys, ".") + ": a variant's identity and selector come from its DaemonSet"})
		}
	}
	if len(faults) == 0 && selectsOwnPods(v.original.YNode()) && !selectsOwnPods(result.Document) {
		return tree.Errorf(v.patch, v.path.Key("patch"), "the patch changes a label of the pods that the DaemonSet's selector needs")
	}
	return errors.Join(faults...)
}

// restoreIdentity lets a patch use a name or a namespace that kustomize has since changed.
func (v *variant) restoreIdentity() {
	metadata := tree.Get(v.item.YNode(), "metadata")
	if slices.Contains(host.Names(v.base), manifest.Name(v.item)) {
		setText(metadata, "name", manifest.Name(v.base))
		delete(v.lines, "metadata.name")
	}
	wasThere := func(old host.PreviousID) bool { return old.Namespace == manifest.Namespace(v.item) }
	if manifest.Namespace(v.base) != "" && slices.ContainsFunc(host.History(v.base), wasThere) {
		setText(metadata, "namespace", manifest.Namespace(v.base))
	}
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
func (v *variant) inPatch(err error) error {
	var faults []error
	for _, fault := range filters.Messages(err) {
		line := cmp.Or(fault.Source.Line, v.patch.Line, v.line)
		fault.Source = filters.Source{}
		faults = append(faults, &tree.Error{Line: line, Field: v.path.Key("patch"), Message: fault.Error()})
	}
	return errors.Join(faults...)
}

// brokenByPatch blames the patch for faults of a variant that its base does not have.
func (v *variant) brokenByPatch(err error) error {
	var faults []error
	for _, fault := range filters.Messages(err) {
		faults = append(faults, v.errorf(v.path.Key("patch"), "after the patch, %s %s", cmp.Or(fault.Field, "the DaemonSet"), fault.Text))
	}
	return errors.Join(faults...)
}
