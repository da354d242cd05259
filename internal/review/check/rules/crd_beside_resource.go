package rules

import (
	"github.com/strata-krm/strata/internal/finding"
	"github.com/strata-krm/strata/internal/model"
	"github.com/strata-krm/strata/internal/yaml/tree"
)

func crdBesideResource() Rule {
	return Rule{
		Code: "crd-beside-resource", Severity: finding.Error,
		Doc: "One Helm release has a CRD and a resource of its kind. Helm looks up every kind before it creates " +
			"anything, so a first install fails with \"no matches for kind\"",
		Remedy: "Move the CRD to the chart's `crds/` or to a bundle of its own, or make the resource a " +
			"`post-install` hook",
		Run: reportCRDsBesideResources,
	}
}

func reportCRDsBesideResources(p *Pass) {
	crdsOf := map[finding.ID][]*Resource{}
	for _, crd := range p.OfKind("apiextensions.k8s.io", "CustomResourceDefinition") {
		spec := crd.Get("spec")
		kind := finding.ID{Group: tree.Text(spec, "group"), Kind: tree.Text(spec, "names", "kind")}
		crdsOf[kind] = append(crdsOf[kind], crd)
	}
	for _, r := range p.Resources {
		crds := crdsOf[finding.ID{Group: r.ID.Group, Kind: r.ID.Kind}]
		// A second CRD comes from elsewhere, or from crds/.
		if len(crds) != 1 || crds[0].Bundle != r.Bundle || !isRelease(r.Bundle) {
			continue
		}
		crd, own := p.turnOf(crds[0]), p.turnOf(r)
		isTooLate := own.phase == withRelease && p.Result.Role(crds[0].Item) != model.InCRDsDir ||
			own.phase == beforeRelease && own.isBefore(crd)
		if isTooLate {
			found := p.AtPath(r, "kind", "its CRD %s is in the same release, so Helm cannot install that on a "+
				"cluster which lacks the CRD", crds[0].ID.Name)
			found.Target = crds[0].ID
			p.Report(found)
		}
	}
}
