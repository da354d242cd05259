package argocd

import (
	"maps"
	"slices"
	"strconv"
	"strings"

	"github.com/strata-krm/strata/internal/build"
	"github.com/strata-krm/strata/internal/finding"
	"github.com/strata-krm/strata/internal/source"
	"github.com/strata-krm/strata/internal/sys/parallel"
	"github.com/strata-krm/strata/internal/yaml/tree"
)

// These stop Applications that make Applications without end.
const (
	maxLevels       = 20
	maxApplications = 100_000
)

// settings is what the output tells of Argo CD itself. It bears on every Application, wherever it is found.
type settings struct {
	// registered has the cluster Secrets of the output, and listed those of the --clusters files.
	registered, listed []registration
	// unrestricted is set if kustomize.buildOptions lifts the load restriction.
	unrestricted bool
	// deployed has the Applications and sets of the roots that an Application then replaces, by their ID in the roots.
	deployed map[finding.ID]object
}

// placed is a bundle on a cluster.
type placed struct {
	*source.Bundle
	cluster string
	// isParent is set if it probably holds Applications, so that any cluster may lack some when it fails.
	isParent bool
}

// mayHideApplications reports whether a fault of b must fail every cluster. What is only out of reach does not,
// since that is most often Argo CD's own chart.
func (b placed) mayHideApplications(fault finding.Finding) bool {
	return b.ID == rootID || b.isParent && fault.Code != finding.NotFollowed && fault.Code != finding.NotFetched
}

// walk goes from the roots down, one level of Applications at a time.
type walk struct {
	*reader
	*settings
	registry registry
	plans    map[string]*source.Plan
	// taken has the IDs of each cluster's bundles, and defined the Applications and sets that each cluster has.
	taken   map[[2]string]bool
	defined map[hosted]object
	// inRoots has the ID of each resource of the roots, and whether an Application deploys it too.
	inRoots map[finding.ID]bool
	// blockers are the failed bundles that may have hidden Applications.
	blockers []placed
	// makers has the ID of each bundle and set that would be a blocker if it failed.
	makers []string
	owners source.Owners
	// hasLearnt is set once the settings have changed, after which the walk must start again.
	hasLearnt bool
}

type hosted struct {
	host string
	id   finding.ID
}

// discover walks until a walk learns nothing new. The builder keeps the builds, so later walks cost little.
func (r *reader) discover() (*estate, error) {
	known := &settings{listed: r.listedClusters(), deployed: map[finding.ID]object{}}
	for range maxLevels {
		w := &walk{
			reader: r, settings: known, registry: newRegistry(slices.Concat(known.registered, known.listed)),
			plans: map[string]*source.Plan{}, taken: map[[2]string]bool{}, defined: map[hosted]object{},
			inRoots: map[finding.ID]bool{}, owners: source.Owners{},
		}
		if err := w.run(); err != nil {
			return nil, err
		} else if !w.hasLearnt {
			return w.estate(), nil
		}
	}
	return nil, errEndless(r)
}

func errEndless(r *reader) error {
	return r.Folder.Messagef(".", "Applications make Applications past the limit of %d levels, or of %d in all",
		maxLevels, maxApplications)
}

func (w *walk) run() error {
	root, err := w.rootBundle(nil)
	if err != nil {
		return err
	}
	level := []placed{w.add(placed{Bundle: root, cluster: w.registry.home, isParent: true})}
	for depth := 0; len(level) > 0; depth++ {
		if depth > maxLevels {
			return errEndless(w.reader)
		}
		objects := w.objectsIn(level)
		if w.hasLearnt {
			return nil
		}
		level = nil
		for _, o := range objects {
			if level = append(level, w.follow(o)...); len(w.defined) > maxApplications {
				return errEndless(w.reader)
			}
		}
	}
	if plan := w.plan(w.registry.home); len(w.defined) == 0 && len(w.blockers) == 0 {
		plan.Warnings = append(plan.Warnings, finding.Position{Stream: "--" + flag}.Messagef(finding.ID{}, "",
			"%s has no Application and no ApplicationSet", strings.Join(w.Roots[flag], ", "),
		).WithCode(finding.NothingDeployed))
	}
	return w.trimRoot()
}

// objectsIn builds bundles, and returns the Applications and sets that are new.
func (w *walk) objectsIn(level []placed) (objects []object) {
	outputs := make([]*build.Output, len(level))
	parallel.Each(len(level), func(i int) {
		outputs[i] = w.Builder.Build(level[i].Inputs, w.surroundings(level[i].cluster))
	})
	for i, b := range level {
		if faults := finding.Split(outputs[i].Err); len(faults) > 0 && b.mayHideApplications(faults[0]) {
			w.blockers = append(w.blockers, b)
		}
		if b.isParent {
			w.makers = append(w.makers, b.ID)
		}
		for _, o := range objectsOf(outputs[i], b) {
			w.learn(o)
			if isNew := w.meet(o); isNew && o.isDeployer() {
				objects = append(objects, w.asDeployed(o))
			}
		}
	}
	return objects
}

// surroundings is what the first round of a cluster's render tells a build, and that Argo CD is there.
func (w *walk) surroundings(name string) build.Surroundings {
	c := w.Build.CapabilitiesOf(w.registry.cluster(name))
	c.APIs = append(slices.Clip(c.APIs), group+"/v1alpha1", group+"/v1alpha1/Application",
		group+"/v1alpha1/ApplicationSet")
	return build.Surroundings{Cluster: c}
}

// learn takes from an object what it says of Argo CD.
func (w *walk) learn(o object) {
	if r, isCluster := registrationOf(o.asSource()); isCluster && (!r.isLocal() || o.host == w.registry.home) {
		isSame := func(other registration) bool { return other.clusterName() == r.clusterName() }
		if !slices.ContainsFunc(w.registered, isSame) {
			w.registered, w.hasLearnt = append(w.registered, r), true
		}
	}
	var options string
	if o.is("", "ConfigMap") && o.id.Name == "argocd-cm" {
		options = tree.Text(o.document, "data", "kustomize.buildOptions")
	} else if o.is(group, "ArgoCD") {
		options = tree.Text(o.document, "spec", "kustomizeBuildOptions")
	}
	if !w.unrestricted && strings.Contains(options, "LoadRestrictionsNone") {
		w.unrestricted, w.hasLearnt = true, true
	}
}

// meet reports whether an object is other than one of the roots. Those only start Argo CD, which often goes on to
// deploy them itself.
func (w *walk) meet(o object) (isNew bool) {
	if o.from.ID == rootID {
		w.inRoots[o.written] = false
		return true
	}
	id, withoutNamespace := o.written, o.written
	withoutNamespace.Namespace = ""
	if _, found := w.inRoots[id]; !found {
		id = withoutNamespace
	}
	if _, found := w.inRoots[id]; !found || o.host != w.registry.home {
		return true
	}
	w.inRoots[id] = true
	if _, isKnown := w.deployed[id]; o.isDeployer() && !isKnown {
		w.deployed[id], w.hasLearnt = o, true
	}
	return false
}

func (w *walk) asDeployed(o object) object {
	if deployed, found := w.deployed[o.written]; found && o.from.ID == rootID {
		deployed.host = o.host
		return deployed
	}
	return o
}

// trimRoot leaves to the Applications what they deploy of the roots.
func (w *walk) trimRoot() (err error) {
	maps.DeleteFunc(w.inRoots, func(_ finding.ID, isDeployed bool) bool { return !isDeployed })
	if len(w.inRoots) > 0 {
		w.plans[w.registry.home].Bundles[0], err = w.rootBundle(w.inRoots)
	}
	return err
}

func (w *walk) plan(cluster string) *source.Plan {
	if w.plans[cluster] == nil {
		w.plans[cluster] = &source.Plan{MayOverlap: true, OneOwner: true, InfersAPIs: true}
	}
	return w.plans[cluster]
}

// add gives a cluster a bundle. One whose ID is taken, as by an Application of another namespace, gets a number.
func (w *walk) add(b placed) placed {
	for n, name := 2, b.ID; w.taken[[2]string{b.cluster, b.ID}]; n++ {
		b.ID = name + "@" + strconv.Itoa(n)
	}
	w.taken[[2]string{b.cluster, b.ID}] = true
	plan := w.plan(b.cluster)
	plan.Bundles = append(plan.Bundles, b.Bundle)
	return b
}

func (w *walk) estate() *estate {
	for _, c := range w.registry.all {
		w.plan(c.clusterName())
	}
	e := &estate{plans: w.plans}
	for _, name := range slices.Sorted(maps.Keys(w.plans)) {
		for _, b := range w.blockers {
			if b.cluster != name {
				failed := *b.Bundle
				failed.Deployed = false
				w.add(placed{Bundle: &failed, cluster: name})
			}
		}
		slices.SortStableFunc(w.plans[name].Bundles, func(a, b *source.Bundle) int {
			return source.ComparePaths(a.ID, b.ID)
		})
		w.plans[name].Elsewhere, w.plans[name].Owners = w.makers, w.owners
		e.clusters = append(e.clusters, w.registry.cluster(name))
	}
	return e
}
