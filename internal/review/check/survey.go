package check

import (
	"cmp"
	"fmt"
	"slices"
	"sync"

	"sigs.k8s.io/kustomize/kyaml/yaml"

	"github.com/strata-krm/strata/filters"
	"github.com/strata-krm/strata/internal/bundle"
	"github.com/strata-krm/strata/internal/finding"
	"github.com/strata-krm/strata/internal/kube/manifest"
	"github.com/strata-krm/strata/internal/kube/nodes"
	"github.com/strata-krm/strata/internal/kube/validate"
	"github.com/strata-krm/strata/internal/model"
)

// Survey checks the results of many clusters, and makes one Report of them. It is safe for concurrent use.
type Survey struct {
	checker *Checker
	nodes   *nodes.Set

	mutex                     sync.Mutex
	findings, notes, accepted folder
	displayNames              map[string]string
	resources                 map[filters.ID]bool
	unchecked                 map[apiKind]*folded
	clusters                  int
	incomplete, strict        bool
	commands                  []string
}

type apiKind struct{ apiVersion, kind string }

// NewSurvey returns a Survey that has seen no cluster. Without a set of nodes, it does not ask which of them get a pod.
func (c *Checker) NewSurvey(set *nodes.Set) *Survey {
	go validate.Prepare() // while the input is read
	return &Survey{
		checker: c, nodes: set,
		displayNames: map[string]string{}, resources: map[filters.ID]bool{}, unchecked: map[apiKind]*folded{},
	}
}

// Add checks a result for the clusters that get it.
func (s *Survey) Add(result *bundle.Result, clusters []model.Cluster) {
	alike := map[string][]model.Cluster{}
	for _, cluster := range clusters {
		served := fmt.Sprint(s.checker.servedBy(cluster))
		alike[served] = append(alike[served], cluster)
	}
	for _, clusters := range alike {
		s.add(result, clusters)
	}
}

func (s *Survey) add(result *bundle.Result, clusters []model.Cluster) {
	subject := Subject{Items: result.Items(), Record: result.Record, Cluster: clusters[0]}
	for _, b := range result.Bundles {
		if b.Err != nil {
			subject.Unrendered = append(subject.Unrendered, b.Namespace)
		}
	}
	resources, refusals := deployable(result.Shown()), refusalsOf(result)
	findings, unchecked := s.checker.inspect(subject).all(resources)
	review, err := s.reviewNodes(result)
	// An invalid DaemonSet has no placement, and is reported already.
	if !slices.ContainsFunc(findings, Finding.isError) {
		refusals = append(refusals, filters.Messages(err)...)
	}
	warnings := slices.Concat(result.Record.Warnings, result.Record.Accepted, review.Findings)
	findings = append(findings, findingsOf(warnings)...)

	s.mutex.Lock()
	defer s.mutex.Unlock()
	names := s.addClusters(clusters)
	s.commands = append(s.commands, review.Commands...)
	s.incomplete = s.incomplete || len(subject.Unrendered) > 0
	s.strict = s.strict || result.Record.Policy == filters.Strict
	for _, refusal := range refusals {
		s.findings.add(notRendered(refusal), names)
	}
	for _, found := range findings {
		switch {
		case result.Record.Accepts(found.Message):
			s.accepted.add(found, nil)
		case found.Severity == Note:
			s.notes.add(found, names)
		default:
			s.findings.add(found, names)
		}
	}
	for _, item := range resources {
		s.resources[filters.IDOf(item)] = true
	}
	for _, item := range unchecked {
		s.addUnchecked(item, names)
	}
}

// addClusters counts clusters, and returns the names of those that have one.
func (s *Survey) addClusters(clusters []model.Cluster) (names []string) {
	s.clusters += len(clusters)
	for _, cluster := range clusters {
		if cluster.Name != "" {
			names = append(names, cluster.String())
		}
		if shown := cluster.DisplayName(); shown != "" {
			s.displayNames[cluster.String()] = shown
		}
	}
	return names
}

// findingsOf returns the warnings of a render as findings. Those that caution
// against applying what render prints say nothing of whether a deployment will work.
func findingsOf(warnings []filters.Message) []Finding {
	var findings []Finding
	for _, warning := range warnings {
		switch warning.Code {
		case finding.RemovalHook:
		case finding.ChartNotice:
			findings = append(findings, Finding{warning, Note})
		default:
			findings = append(findings, Finding{warning, Warning})
		}
	}
	return findings
}

// reviewNodes asks which of the nodes get a pod of each DaemonSet that is shown and has overrides.
func (s *Survey) reviewNodes(result *bundle.Result) (nodes.Review, error) {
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

// refusalsOf returns the faults of a result, less the one which only says that there were warnings.
func refusalsOf(result *bundle.Result) []filters.Message {
	isVerdict := func(fault filters.Message) bool { return fault == filters.Message{Text: filters.ErrWarnings.Error()} }
	return slices.DeleteFunc(filters.Messages(result.Err), isVerdict)
}

func notRendered(refusal filters.Message) Finding {
	return Finding{refusal.WithCode(cmp.Or(refusal.Code, finding.NotRendered)), Error}
}

func (s *Survey) addUnchecked(item *yaml.RNode, clusters []string) {
	kind := apiKind{manifest.APIVersion(item), manifest.Kind(item)}
	if s.unchecked[kind] == nil {
		s.unchecked[kind] = newFolded(0)
	}
	s.unchecked[kind].add(filters.IDOf(item), clusters)
}

// Refused returns the report on faults that kept every cluster from being rendered.
func Refused(err error) Report {
	var s Survey
	for _, refusal := range filters.Messages(err) {
		s.findings.add(notRendered(refusal), nil)
	}
	return s.Report()
}

// Report returns what has been found.
func (s *Survey) Report() Report {
	s.mutex.Lock()
	defer s.mutex.Unlock()
	report := Report{
		Findings: s.findings.entries(), Unchecked: []Unchecked{}, Notes: s.notes.entries(),
		Accepted: len(s.accepted.byKey), Resources: len(s.resources), Clusters: s.clusters,
		DisplayNames: s.displayNames,
		Incomplete:   s.incomplete, Commands: s.commands, Strict: s.strict,
	}
	for kind, same := range s.unchecked {
		report.Unchecked = append(report.Unchecked,
			Unchecked{kind.apiVersion, kind.kind, len(same.resources), sortedKeys(same.clusters)})
	}
	slices.SortFunc(report.Unchecked, func(a, b Unchecked) int {
		return cmp.Or(cmp.Compare(a.APIVersion, b.APIVersion), cmp.Compare(a.Kind, b.Kind))
	})
	return report
}
