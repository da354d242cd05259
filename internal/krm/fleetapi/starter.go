package fleetapi

import (
	"cmp"
	"maps"
	"regexp"
	"slices"
	"strconv"
	"strings"

	"sigs.k8s.io/kustomize/kyaml/yaml"

	"github.com/strata-krm/strata/internal/model"
	"github.com/strata-krm/strata/internal/yaml/structs"
	"github.com/strata-krm/strata/internal/yaml/tree"
	"github.com/strata-krm/strata/internal/yaml/yamlio"
)

const (
	starterHeading = "# These Clusters are guesses, from the names and labels that targets use. " +
		"Correct them, or replace them:\n" +
		"#   kubectl get clusters.fleet.cattle.io,clustergroups.fleet.cattle.io -A -o yaml\n"
	// unknownLabel is the value of a label that a cluster must have, where nothing says what it is.
	unknownLabel = "unknown"
	// groupLabel selects the clusters of a guessed ClusterGroup.
	groupLabel = "strata.krm/guessed-group"
)

// Hints are what the bundles of a repository tell of its clusters. The zero value is ready to use.
type Hints struct {
	targets []Target
	// readLabels are those that templates read.
	readLabels []string
}

// AddConfig notes the targets of a fleet.yaml, which may be nil.
func (h *Hints) AddConfig(document *yaml.Node) {
	for _, key := range []string{"targets", "targetCustomizations", "overrideTargets"} {
		var targets []Target
		_, _ = structs.DecodeLoosely(tree.Get(document, key), "", &targets) // a run reports the faults
		h.targets = append(h.targets, targets...)
	}
}

var labelUse = regexp.MustCompile(
	`\.ClusterLabels\.(\w+)|index \.ClusterLabels "([^"]+)"|global\.fleet\.clusterLabels\.([\w./-]+)`)

// AddTemplate notes the labels that a text reads.
func (h *Hints) AddTemplate(text []byte) {
	for _, match := range labelUse.FindAllSubmatch(text, -1) {
		h.readLabels = append(h.readLabels, string(slices.Concat(match[1:]...)))
	}
}

// Starter returns a file of Clusters such that each target has one, or "" if no target asks for any.
func (h Hints) Starter(given Inventory) string {
	repos := given.GitRepos
	if len(repos) == 0 && len(h.targets) == 0 {
		return ""
	} else if len(repos) == 0 {
		repos = []*GitRepo{{Targets: []Target{{ClusterSelector: &Selector{}}}}}
	}
	s := starter{Hints: h, given: given}
	for _, repo := range repos {
		targets := repo.Targets
		if len(targets) == 0 {
			targets = []Target{{ClusterGroup: defaultGroup}}
		}
		for _, outer := range targets {
			s.add(repo, outer)
		}
	}
	for _, repo := range repos { // a GitRepo's target that names no cluster may stand for many
		for _, outer := range repo.Targets {
			for i := 0; i < len(h.targets) && len(namesIn(outer)) == 0; i++ {
				s.add(repo, outer, h.targets[i])
			}
		}
	}
	return s.text()
}

// StarterFor is Starter for bundles whose GitRepo is not known. It has one that offers their paths to every cluster.
func (h Hints) StarterFor(paths []string) string {
	const namespace = "fleet-default"
	everywhere := &GitRepo{Namespace: namespace, Targets: []Target{{ClusterSelector: &Selector{}}}}
	text := h.Starter(Inventory{GitRepos: []*GitRepo{everywhere}}) + `---
apiVersion: ` + apiGroup + `/v1alpha1
kind: GitRepo
metadata: {name: guessed, namespace: ` + namespace + `}
spec:
  targets: [{clusterSelector: {}}]
  paths:
`
	for _, path := range paths {
		text += "  - " + strconv.Quote(path) + "\n"
	}
	return text
}

type starter struct {
	Hints
	given    Inventory
	clusters []model.Cluster
}

// namesIn returns the names of the clusters that a target is for, if it says.
func namesIn(target Target) []string {
	if target.ClusterName != "" {
		return []string{target.ClusterName}
	}
	return demandsOf(target.ClusterSelector)[model.DisplayNameLabel]
}

// demandsOf returns, for each label that a selector needs, the values that it takes.
func demandsOf(selector *Selector) map[string][]string {
	demands := map[string][]string{}
	for _, requirement := range selector.requirements() {
		if requirement.Operator == "In" && len(requirement.Values) > 0 {
			demands[requirement.Key] = requirement.Values
		} else if requirement.Operator == "Exists" {
			demands[requirement.Key] = []string{unknownLabel}
		}
	}
	return demands
}

// add makes up clusters that meet all of targets, unless there are such already.
func (s *starter) add(repo *GitRepo, targets ...Target) {
	last := targets[len(targets)-1]
	meets := func(cluster model.Cluster) bool {
		return repo.Reaches(&cluster) && !slices.ContainsFunc(targets, func(t Target) bool { return !t.matches(&cluster) })
	}
	names := namesIn(last)
	if len(names) == 0 && !slices.ContainsFunc(s.clusters, meets) {
		names = []string{s.freeName(cmp.Or(last.Name, last.ClusterGroup, "cluster"))}
	}
	for _, name := range names {
		cluster := s.clusterFor(repo, name, targets)
		isTaken := func(other model.Cluster) bool { return other.String() == cluster.String() }
		if meets(cluster) && !slices.ContainsFunc(s.clusters, isTaken) {
			s.clusters = append(s.clusters, cluster)
		}
	}
}

func (s *starter) freeName(name string) string {
	for slices.ContainsFunc(s.clusters, func(cluster model.Cluster) bool { return cluster.Name == name }) {
		name += "-2"
	}
	return name
}

func (s *starter) clusterFor(repo *GitRepo, name string, targets []Target) model.Cluster {
	cluster := model.Cluster{Name: name, Namespace: repo.Namespace, Labels: map[string]string{}}
	for _, key := range s.readLabels {
		cluster.Labels[key] = unknownLabel
	}
	// A GitRepo with the path sites/eu/* is likely for the clusters with site: eu.
	segments := strings.Split(strings.Join(repo.Paths, "/"), "/")
	for _, target := range s.targets {
		for key, values := range demandsOf(target.ClusterSelector) {
			at := slices.IndexFunc(values, func(value string) bool { return slices.Contains(segments, value) })
			if at >= 0 && len(repo.Paths) == 1 {
				cluster.Labels[key] = values[at]
			}
		}
	}
	for _, target := range targets {
		selectors := []*Selector{target.ClusterSelector}
		if target.ClusterGroup != "" {
			cluster.Groups = append(cluster.Groups, model.Group{Name: target.ClusterGroup})
			selectors = append(selectors, s.selectorOf(cluster.Namespace, target.ClusterGroup))
		}
		for _, selector := range selectors {
			for key, values := range demandsOf(selector) {
				cluster.Labels[key] = values[0]
			}
		}
	}
	cluster.Labels[model.DisplayNameLabel] = name
	return cluster
}

func (s *starter) givenGroup(namespace, name string) int {
	return slices.IndexFunc(s.given.groups[namespace], func(group clusterGroup) bool { return group.Name == name })
}

// selectorOf returns that of a ClusterGroup of the repository, or else of one that is made up.
func (s *starter) selectorOf(namespace, group string) *Selector {
	if at := s.givenGroup(namespace, group); at >= 0 {
		return s.given.groups[namespace][at].selector
	}
	return &Selector{MatchLabels: map[string]string{groupLabel + "-" + group: "true"}}
}

func (s *starter) text() string {
	objects := map[string]*yaml.RNode{}
	add := func(kind string, meta metadata, selector *Selector) {
		type spec struct {
			Selector *Selector `json:"selector,omitempty"`
		}
		objects[kind+" "+model.Qualified(meta.Namespace, meta.Name)] = yaml.NewRNode(structs.Encode(struct {
			APIVersion string   `json:"apiVersion"`
			Kind       string   `json:"kind"`
			Metadata   metadata `json:"metadata"`
			Spec       spec     `json:"spec"`
		}{apiGroup + "/v1alpha1", kind, meta, spec{selector}}))
	}
	for _, cluster := range s.clusters {
		add("Cluster", metadata{Name: cluster.Name, Namespace: cluster.Namespace, Labels: cluster.Labels}, nil)
		for _, group := range cluster.Groups {
			if s.givenGroup(cluster.Namespace, group.Name) < 0 {
				add("ClusterGroup", metadata{Name: group.Name, Namespace: cluster.Namespace},
					s.selectorOf(cluster.Namespace, group.Name))
			}
		}
	}
	var items []*yaml.RNode
	for _, key := range slices.Sorted(maps.Keys(objects)) {
		items = append(items, objects[key])
	}
	text, err := yamlio.Stream(items)
	if err != nil || len(items) == 0 {
		return ""
	}
	return starterHeading + string(text)
}
