package fleetapi

import (
	"fmt"
	"maps"
	"slices"
	"strings"

	"github.com/strata-krm/strata/internal/finding"
	"github.com/strata-krm/strata/internal/sys/graph"
	"github.com/strata-krm/strata/internal/yaml/structs"
	"github.com/strata-krm/strata/internal/yaml/tree"
)

// Dependency is an entry of dependsOn. Both Name and Selector must hold for the bundles that it waits for.
type Dependency struct {
	Name           string    `json:"name"`
	Selector       *Selector `json:"selector"`
	AcceptedStates []string  `json:"acceptedStates"`

	Line int `json:"-"`
}

func bundleStates() []string {
	return []string{"Ready", "NotReady", "Pending", "OutOfSync", "Modified", "WaitApplied", "ErrApplied"}
}

func (c *Config) dependencies() []Dependency {
	var dependencies []Dependency
	_, _ = structs.DecodeLoosely(c.DependsOn, "", &dependencies) // Notes has the faults
	return dependencies
}

func (c *Config) rejectedDependencies() []finding.Finding {
	var notes []finding.Finding
	for i, dependency := range c.dependencies() {
		entry, path := tree.Items(c.DependsOn)[i], tree.Path("dependsOn").Index(i)
		if tree.IsMap(entry) && dependency.Name == "" && dependency.Selector == nil {
			notes = append(notes, rejections(tree.Errorf(entry, path, "needs a name or a selector"))...)
		}
		notes = append(notes, rejections(dependency.Selector.validate(path.Key("selector")))...)
		for _, state := range dependency.AcceptedStates {
			if !slices.Contains(bundleStates(), state) {
				list := tree.Get(entry, "acceptedStates")
				notes = append(notes, rejections(tree.Errorf(list, path.Key("acceptedStates"),
					"%q is not a state (%s)", state, structs.Suggest(state, bundleStates())))...)
			}
		}
	}
	return notes
}

// needsInstall reports whether only an installed bundle can be in a state that d accepts.
func (d Dependency) needsInstall() bool {
	return !slices.ContainsFunc(d.AcceptedStates, func(state string) bool {
		return state != "Ready" && state != "NotReady" && state != "Modified"
	})
}

// Deployment is a bundle as dependsOn sees it.
type Deployment struct {
	name         string
	labels       map[string]string
	dependencies []Dependency
}

// Deployment returns the bundle that has this config and this name.
func (c Config) Deployment(name string) *Deployment {
	labels := map[string]string{"fleet.cattle.io/bundle-name": name, "fleet.cattle.io/managed": "true"}
	if c.repo != nil {
		labels["fleet.cattle.io/repo-name"], labels["fleet.cattle.io/bundle-namespace"] = c.repo.Name, c.repo.Namespace
	}
	for key, value := range tree.Pairs(c.Labels) {
		labels[key.Value] = tree.Text(value)
	}
	return &Deployment{name, labels, c.dependencies()}
}

// Dependencies looks at the bundles of one cluster. For each, it returns notes on the
// cycle that starts with it, and on its entries of dependsOn that match no bundle.
func Dependencies(bundles []*Deployment) (cycles, unmet map[*Deployment][]finding.Finding) {
	var waits []wait
	named := map[string][]*Deployment{}
	for _, bundle := range bundles {
		named[bundle.name] = append(named[bundle.name], bundle)
	}
	unmet = map[*Deployment][]finding.Finding{}
	for _, bundle := range bundles {
		for i, dependency := range bundle.dependencies {
			if dependency.Name == "" && dependency.Selector == nil {
				continue
			}
			entry := tree.ErrorAt(dependency.Line, tree.Path("dependsOn").Index(i), "")
			candidates := bundles
			if dependency.Name != "" {
				candidates = named[dependency.Name]
			}
			matched := false
			for _, other := range candidates {
				admitted := dependency.Selector.admits(other.labels)
				if matched = matched || admitted; admitted && dependency.needsInstall() {
					waits = append(waits, wait{From: bundle, To: other, Label: entry})
				}
			}
			if !matched {
				entry.Text, entry.Code = dependency.unmet(named), finding.MissingDependency
				unmet[bundle] = append(unmet[bundle], entry)
			}
		}
	}
	return cyclesAmong(waits), unmet
}

func (d Dependency) unmet(named map[string][]*Deployment) string {
	const effect = "so Fleet waits for ever, unless another repository has one"
	if d.Name != "" && named[d.Name] == nil {
		return fmt.Sprintf("the cluster gets no bundle %q, %s; %s", d.Name, effect,
			structs.Suggest(d.Name, slices.Collect(maps.Keys(named))))
	}
	return fmt.Sprintf("the cluster gets no bundle whose labels have %s, %s", d.Selector.describe(), effect)
}

// wait says that a bundle is not installed before another is, because of an entry of its dependsOn.
type wait = graph.Edge[*Deployment, finding.Finding]

func cyclesAmong(waits []wait) map[*Deployment][]finding.Finding {
	notes := map[*Deployment][]finding.Finding{}
	for _, cycle := range graph.Cycles(waits) {
		names := []string{cycle[0].From.name}
		for _, w := range cycle {
			names = append(names, w.To.name)
		}
		note := cycle[0].Label.WithCode(finding.DependencyCycle)
		note.Text = "the bundle waits for itself, so Fleet never installs it: " + strings.Join(names, " -> ")
		notes[cycle[0].From] = []finding.Finding{note}
	}
	return notes
}
