package check

import (
	"cmp"
	"maps"
	"slices"
	"sync"

	"sigs.k8s.io/kustomize/kyaml/yaml"

	"github.com/strata-krm/strata/filters"
	"github.com/strata-krm/strata/internal/finding"
	"github.com/strata-krm/strata/internal/kube/apis"
	"github.com/strata-krm/strata/internal/kube/manifest"
	"github.com/strata-krm/strata/internal/kube/nodes"
	"github.com/strata-krm/strata/internal/kube/validate"
	"github.com/strata-krm/strata/internal/model"
	"github.com/strata-krm/strata/internal/render"
	"github.com/strata-krm/strata/internal/review/check/rules"
)

// Survey checks the results of many clusters, and makes one Report of them. It is safe for concurrent use.
type Survey struct {
	checker *Checker
	nodes   *nodes.Set

	mutex                     sync.Mutex
	findings, notes, accepted finding.Fold
	displayNames, realBundles map[string]string
	deployed                  map[string][]string
	ledger                    rules.Ledger
	resources                 map[filters.ID]bool
	unchecked                 map[apiKind]uncheckedKind
	unknown                   map[finding.ID]int
	clusters                  int
	incomplete, strict        bool
	commands                  []string
	assumedVersion            string
}

type apiKind struct{ apiVersion, kind string }

// uncheckedKind has the resources of a kind with no schema, and the clusters that get them.
type uncheckedKind struct {
	resources map[finding.ID]bool
	clusters  map[string]bool
}

// Prepare starts to load the API server's code, which can go on while the input is read.
func Prepare() { go validate.Prepare() }

// NewSurvey returns a Survey that has seen no cluster. Without a set of nodes, it does not ask which of them get a pod.
func (c *Checker) NewSurvey(set *nodes.Set) *Survey {
	return &Survey{
		checker: c, nodes: set, findings: finding.Fold{ByCause: true},
		notes: finding.Fold{ByCause: true}, accepted: finding.Fold{ByCause: true},
		displayNames: map[string]string{}, resources: map[filters.ID]bool{}, unchecked: map[apiKind]uncheckedKind{},
		unknown: map[finding.ID]int{}, deployed: map[string][]string{}, realBundles: map[string]string{},
	}
}

// Add checks a result for the clusters that get it.
func (s *Survey) Add(result *render.Result, clusters []model.Cluster) {
	alike := map[string][]model.Cluster{}
	for _, cluster := range clusters {
		server := s.checker.of(result).ServerOf(cluster)
		alike[server] = append(alike[server], cluster)
	}
	for _, clusters := range alike {
		s.add(result, clusters)
	}
}

func (s *Survey) add(result *render.Result, clusters []model.Cluster) {
	in := s.checker.Inspect(result, clusters[0])
	resources, refusals := in.Shown(), in.Faults()
	outcome := in.Run(in.Rules, resources)
	review, err := s.reviewNodes(result)
	// An invalid DaemonSet has no placement, and is reported already.
	if !slices.ContainsFunc(outcome.Findings, isError) {
		refusals = append(refusals, finding.Split(err)...)
	}
	findings := slices.Concat(outcome.Findings, in.RenderWarnings(),
		in.Rules.OfRender(slices.Concat(result.Record.Accepted, review.Findings)))
	findings, refusals = result.WithBundles(findings), result.WithBundles(refusals)

	s.mutex.Lock()
	defer s.mutex.Unlock()
	names := s.addClusters(clusters, result.Deployed())
	for _, b := range result.Bundles {
		s.realBundles[b.ID] = b.RealID
	}
	hasChart := slices.ContainsFunc(result.Bundles, func(b render.Bundle) bool { return b.Chart.Name != "" })
	if hasChart && clusters[0].KubeVersion()+in.Options.KubeVersion == "" {
		s.assumedVersion = apis.Newest.String()
	}
	s.commands = append(s.commands, review.Commands...)
	s.incomplete = s.incomplete || len(in.Unrendered) > 0
	s.strict = s.strict || result.Record.Policy == filters.Strict
	for _, refusal := range refusals {
		s.findings.Add(in.Real(notRendered(refusal)), names...)
	}
	for _, found := range findings {
		s.gather(in.Real(found), in.Accepts(found), names)
	}
	s.ledger.Add(in, outcome.Claims, clusters)
	for _, r := range resources {
		s.resources[r.ID] = true
	}
	for _, r := range outcome.Unchecked {
		s.addUnchecked(r, names)
	}
	for id, count := range outcome.Unknown {
		s.unknown[id] = max(s.unknown[id], count)
	}
}

func (s *Survey) gather(found finding.Finding, accepted bool, clusters []string) {
	switch {
	case accepted:
		s.accepted.Add(found)
	case found.Severity == finding.Note:
		s.notes.Add(found, clusters...)
	default:
		s.findings.Add(found, clusters...)
	}
}

// namesOf returns the names of the clusters that have one.
func namesOf(clusters []model.Cluster) (names []string) {
	for _, cluster := range clusters {
		if cluster.String() != "" {
			names = append(names, cluster.String())
		}
	}
	return names
}

// addClusters counts clusters, and returns their names.
func (s *Survey) addClusters(clusters []model.Cluster, bundles []string) []string {
	s.clusters += len(clusters)
	for _, cluster := range clusters {
		s.deployed[cluster.String()] = bundles
		if shown := cluster.DisplayName(); shown != "" {
			s.displayNames[cluster.String()] = shown
		}
	}
	return namesOf(clusters)
}

// reviewNodes asks which of the nodes get a pod of each DaemonSet that is shown and has overrides.
func (s *Survey) reviewNodes(result *render.Result) (nodes.Review, error) {
	if s.nodes == nil {
		return nodes.Review{}, nil
	}
	review, err := s.nodes.Review(result.Items(), result.Record)
	hidden := map[*yaml.RNode]bool{}
	for _, b := range result.Bundles {
		for _, item := range b.Items {
			hidden[item] = b.Hidden
		}
	}
	review.Findings = nil
	for _, outcome := range review.Outcomes {
		if !hidden[outcome.Base] {
			review.Findings = append(review.Findings, outcome.Findings...)
		}
	}
	return review, err
}

func notRendered(refusal finding.Finding) finding.Finding {
	refusal.Code, refusal.Severity = cmp.Or(refusal.Code, finding.NotRendered), finding.Error
	return refusal
}

func (s *Survey) addUnchecked(r *rules.Resource, clusters []string) {
	kind := apiKind{manifest.APIVersion(r.Item), r.ID.Kind}
	if _, known := s.unchecked[kind]; !known {
		s.unchecked[kind] = uncheckedKind{map[finding.ID]bool{}, map[string]bool{}}
	}
	s.unchecked[kind].resources[r.ID] = true
	for _, cluster := range clusters {
		s.unchecked[kind].clusters[cluster] = true
	}
}

// Refused returns the report on faults that kept every cluster from being rendered.
func Refused(err error) Report {
	s := Survey{checker: New(Options{})}
	for _, refusal := range finding.Split(err) {
		s.findings.Add(notRendered(refusal))
	}
	return s.Report()
}

// Report returns what has been found, once all clusters are added.
func (s *Survey) Report() Report {
	s.mutex.Lock()
	defer s.mutex.Unlock()
	for _, claim := range s.ledger.Settle(s.checker.Rules) {
		s.gather(claim.Finding, claim.Accepted, namesOf(claim.Clusters))
	}
	report := Report{
		Findings: s.findings.List(), Unchecked: []Unchecked{}, Notes: s.notes.List(),
		Accepted: s.accepted.Len(), Resources: len(s.resources), Clusters: s.clusters,
		DisplayNames: s.displayNames, Deployed: s.deployed, RealBundles: s.realBundles,
		Incomplete: s.incomplete, Commands: s.commands, Strict: s.strict, AssumedKubeVersion: s.assumedVersion,
	}
	report.UnknownValues = sum(s.unknown)
	for kind, same := range s.unchecked {
		report.Unchecked = append(report.Unchecked,
			Unchecked{kind.apiVersion, kind.kind, len(same.resources), sortedKeys(same.clusters)})
	}
	slices.SortFunc(report.Unchecked, func(a, b Unchecked) int {
		return cmp.Or(cmp.Compare(a.APIVersion, b.APIVersion), cmp.Compare(a.Kind, b.Kind))
	})
	return report
}

func sum(counts map[finding.ID]int) (total int) {
	for _, count := range counts {
		total += count
	}
	return total
}

// sortedKeys never returns nil, which JSON would write as null.
func sortedKeys[V any](set map[string]V) []string {
	keys := slices.AppendSeq(make([]string, 0, len(set)), maps.Keys(set))
	slices.Sort(keys)
	return keys
}
