package diff

import (
	"cmp"
	"slices"
	"sync"

	"sigs.k8s.io/kustomize/kyaml/yaml"

	"github.com/strata-krm/strata/internal/render"
	"github.com/strata-krm/strata/internal/review/fielddiff"
	"github.com/strata-krm/strata/internal/yaml/tree"
)

// install is a bundle as one cluster has it on one side.
type install struct {
	render.Bundle
	// chart and values are empty if the bundle cannot be rendered on either side.
	chart  Chart
	values func() *yaml.Node
	// hooks names the resources that run at each update.
	hooks []string

	// counterpart is the same bundle on the other side, or nil.
	counterpart *install
	// swapsChart is set on both sides if the deployer installs anew, since the chart gets another name.
	swapsChart bool
	// The rest is set on the new side. Touched says whether any of its resources changes, and
	// isReconfigured whether its deployer would update it even if none did.
	touched        bool
	isReconfigured func() bool
}

func installOf(b render.Bundle, failed bool) *install {
	in := &install{Bundle: b, values: tree.Map, isReconfigured: func() bool { return false }}
	if !failed {
		in.chart = Chart(b.Chart)
	}
	if !failed && b.Helm != nil {
		in.values = func() *yaml.Node { return tree.FromValue(b.Helm.Values.Given) }
	}
	return in
}

// lasts reports whether the other side has the same install, so that the deployer updates it in place.
func (in *install) lasts() bool {
	other := in.counterpart
	switch {
	case other == nil || in.swapsChart || in.Displaced != "" || other.Displaced != "":
		return false
	case !in.Lifecycle.IsKnown() && !other.Lifecycle.IsKnown():
		return true
	case !in.Lifecycle.IsKnown() || !other.Lifecycle.IsKnown(): // as when the only fleet.yaml comes or goes
		return in.Name == other.Name && in.releaseName() == other.releaseName()
	default:
		return in.Name == other.Name && in.Lifecycle.Deployer == other.Lifecycle.Deployer &&
			in.Lifecycle.Release == other.Lifecycle.Release && in.Lifecycle.Identity == other.Lifecycle.Identity
	}
}

// releaseName is that of the Helm release, or the one that a release would get by default.
func (in *install) releaseName() string {
	return cmp.Or(in.Lifecycle.Release, in.Namespace+"/"+in.Name)
}

// isUpdated reports whether the change makes the deployer update a bundle of the new side.
func (in *install) isUpdated() bool { return in.lasts() && (in.touched || in.isReconfigured()) }

// linkInstalls finds each bundle's counterpart: the one with its ID and its name, or else its name, or else
// its ID, or else its resources.
func (c comparison) linkInstalls() {
	link := func(old, current *install) {
		if old != nil && old.counterpart == nil && current.counterpart == nil {
			old.counterpart, current.counterpart = current, old
			was, is := old.chart.Name, current.chart.Name
			old.swapsChart = current.Lifecycle.PerChart && was != "" && is != "" && was != is
			current.swapsChart = old.swapsChart
			current.isReconfigured = sync.OnceValue(func() bool { return c.reconfigures(old, current) })
		}
	}
	for _, key := range []func(*install) [2]string{
		func(in *install) [2]string { return [2]string{in.ID, in.Name} },
		func(in *install) [2]string { return [2]string{in.Name} },
		func(in *install) [2]string { return [2]string{in.ID} },
	} {
		unlinked := map[[2]string]*install{}
		for _, in := range c.old.installs {
			if in.counterpart == nil && key(in) != [2]string{} {
				unlinked[key(in)] = in
			}
		}
		for _, in := range c.current.installs {
			link(unlinked[key(in)], in)
		}
	}
	for _, m := range c.matches {
		if m.old != nil && m.current != nil {
			link(m.old.in, m.current.in)
		}
	}
}

// reconfigures reports whether a Helm release is upgraded for its chart, its values, its options or its files.
func (c comparison) reconfigures(old, current *install) bool {
	lifecycle := current.Lifecycle
	startsUpdate := func(option fielddiff.Field) bool { return !isAtAny(option.Path, lifecycle.InertOptions) }
	return lifecycle.Release != "" && (old.chart != current.chart ||
		slices.ContainsFunc(optionChanges(old.Options, current.Options), startsUpdate) ||
		len(c.valueChanges(old, current)) > 0 || c.pair.StoresOther(old.Bundle, current.Bundle))
}

func isAtAny(path string, fields []string) bool {
	return slices.ContainsFunc(fields, func(field string) bool { return isAt(path, field) })
}
