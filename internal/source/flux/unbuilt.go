package flux

import (
	"strings"

	"github.com/strata-krm/strata/internal/yaml/tree"
)

// unbuilt says which objects of Flux may be in the bundles that Strata could not build.
type unbuilt struct {
	anything bool
	// templates are the specs of the ResourceSets, each of which brings only kinds that it names.
	templates string
}

func (c *cluster) unbuilt() unbuilt {
	var templates strings.Builder
	for _, n := range c.nodes {
		switch {
		case !c.built[n.ID].Failed || n.lacksSource != "" || n.object.is(helmGroup, "HelmRelease"):
		case !n.object.is(operatorGroup, "ResourceSet"):
			return unbuilt{anything: true}
		case n.object.get() != nil:
			templates.WriteString(tree.JSON(n.object.get()))
		}
	}
	return unbuilt{anything: strings.Contains(templates.String(), "Kustomization"), templates: templates.String()}
}

func (u unbuilt) mayBring(kind string) bool { return u.anything || strings.Contains(u.templates, kind) }
