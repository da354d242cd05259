package rules

import (
	"slices"

	corev1 "k8s.io/api/core/v1"
	"k8s.io/apimachinery/pkg/labels"

	"github.com/strata-krm/strata/internal/finding"
)

// namespaces are those that a cluster is known to have.
type namespaces struct {
	names finding.Names
	// labelsOf has all the labels of those that a manifest defines.
	labelsOf map[string]labels.Set
}

func (in *Inspection) indexNamespaces() namespaces {
	names := []string{"default", "kube-system", "kube-public", "kube-node-lease", in.Options.Namespace}
	labelsOf := map[string]labels.Set{}
	for _, r := range slices.Concat(in.OfKind("", "Namespace"), in.OfKind("project.openshift.io", "Project")) {
		if names = append(names, r.ID.Name); r.Bundle != nil {
			labelsOf[r.ID.Name] = labels.Merge(ownLabelsOf(r), labels.Set{corev1.LabelMetadataName: r.ID.Name})
		}
	}
	for _, b := range in.Result.Bundles {
		if b.Lifecycle.Release != "" { // Helm makes the namespace of a release, and the deployer may label it
			names = append(names, b.Namespace)
			delete(labelsOf, b.Namespace)
		}
	}
	return namespaces{finding.NamesOf(slices.DeleteFunc(names, func(name string) bool { return name == "" })), labelsOf}
}
