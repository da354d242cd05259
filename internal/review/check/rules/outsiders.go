package rules

import (
	"slices"
	"strings"

	"github.com/strata-krm/strata/internal/finding"
)

// outsiders says where somebody other than the manifests is known to make objects.
type outsiders struct {
	// hasOperators is set for OpenShift, and for any cluster that installs operators from a catalogue.
	hasOperators, isOpenShift bool
	// withOperators are the namespaces that such operators are installed in.
	withOperators map[string]bool
	// withAccounts are those in which the manifests have a pod or a ServiceAccount.
	withAccounts map[string]bool
}

func (in *Inspection) findOutsiders() outsiders {
	o := outsiders{withOperators: map[string]bool{}, withAccounts: map[string]bool{}}
	for _, r := range in.Objects {
		switch {
		case r.ID.Group == "operators.coreos.com":
			o.hasOperators, o.withOperators[r.Namespace] = true, true
		case strings.HasSuffix(r.ID.Group, ".openshift.io"):
			o.hasOperators, o.isOpenShift = true, true
		case r.Is("", "ServiceAccount") || r.Pod() != nil:
			o.withAccounts[r.Namespace] = true
		}
	}
	return o
}

// mayMake reports whether they may make an object. IsSubject says that it is the subject of a binding.
func (o outsiders) mayMake(id finding.ID, isSubject bool) bool {
	switch {
	case id.Namespace == "openshift" || strings.HasPrefix(id.Namespace, "openshift-"):
		return true
	case id.Kind == "ClusterRole":
		return o.hasOperators
	case id.Kind == "ServiceAccount" && o.isOpenShift && (id.Name == "builder" || id.Name == "deployer"):
		return true // each namespace gets these
	case isSubject && id.Namespace != "" && !o.withAccounts[id.Namespace] && !o.withAccounts[""]:
		return true // the manifests only grant rights to whoever runs there
	default:
		return o.withOperators[id.Namespace] && slices.Contains([]string{"Service", "ServiceAccount", "Role"}, id.Kind)
	}
}
