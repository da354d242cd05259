// Package check says whether a result will work: whether the API server accepts
// each resource, and each reference has a target. It also judges Strata's own
// changes, in every command. It reads a result and its record, and changes no resource.
package check

import (
	"cmp"
	"slices"
	"sync"

	"sigs.k8s.io/kustomize/kyaml/yaml"

	"github.com/strata-krm/strata/filters"
	"github.com/strata-krm/strata/internal/krm/host"
	"github.com/strata-krm/strata/internal/kube/validate"
	"github.com/strata-krm/strata/internal/model"
)

// Options say what holds for every cluster. All are optional.
type Options struct {
	// KubeVersion and APIVersions hold for the clusters that do not state their own.
	KubeVersion string
	APIVersions []string
	// Namespace is that of the resources which state none. Without it they may be in any.
	Namespace string
	// Existing are the objects that the clusters have already, CRDs among them. They are not checked.
	Existing []*yaml.RNode
}

// Checker remembers each verdict, so that a resource which several clusters get
// is judged once. It is safe for concurrent use.
type Checker struct {
	options   Options
	validator *validate.Validator
	verdicts  sync.Map // verdictKey to func() validate.Verdict
}

// New returns a Checker. Nothing is prepared before it is needed.
func New(options Options) *Checker { return &Checker{options: options, validator: validate.New()} }

// Server returns the API server of a cluster that gets items. A CRD among them beats one that exists.
func (c *Checker) Server(items []*yaml.RNode) validate.Server {
	return c.validator.With(slices.Concat(c.options.Existing, items))
}

// Subject is what one cluster gets.
type Subject struct {
	Items []*yaml.RNode
	// Record places the findings, and says which are accepted. It may be nil.
	Record  *filters.Record
	Cluster model.Cluster
	// Incomplete is set if some bundles are left out. They may hold any target, so none counts as missing.
	Incomplete bool
	// Unrendered has the release namespace of each bundle that has failed. What it may hold is not missing.
	Unrendered []string
}

// Severity says whether a finding fails a check.
type Severity string

// The severities.
const (
	Error   Severity = "error"   // the API server would refuse it, or it cannot be rendered
	Warning Severity = "warning" // fails only in strict mode
	Note    Severity = "note"    // says what could not be checked, and fails nothing
)

// Finding is a message with its severity.
type Finding struct {
	filters.Message
	Severity Severity
}

func (f Finding) isError() bool { return f.Severity == Error }

// inspection is the state of one look at a Subject.
type inspection struct {
	Subject
	checker *Checker
	// resources are the items that are bound for the cluster.
	resources []*yaml.RNode
	server    validate.Server
	served    servedAPIs
	history   history
}

func (c *Checker) inspect(subject Subject) *inspection {
	subject.Record = cmp.Or(subject.Record, &filters.Record{})
	resources := deployable(subject.Items)
	return &inspection{
		Subject: subject, checker: c, resources: resources,
		server:  c.Server(resources),
		served:  c.servedBy(subject.Cluster),
		history: historyOf(subject.Record),
	}
}

// deployable returns the items that are bound for a cluster.
func deployable(items []*yaml.RNode) []*yaml.RNode {
	return slices.DeleteFunc(slices.Clone(items), func(item *yaml.RNode) bool {
		return !filters.IsResource(item) || host.IsConfig(item) || host.IsCarrier(item)
	})
}

// all returns every finding about some of the resources, accepted ones too, and the resources that have no schema.
func (in *inspection) all(resources []*yaml.RNode) (findings []Finding, unchecked []*yaml.RNode) {
	present := make(map[*yaml.RNode]bool, len(resources))
	for _, item := range resources {
		present[item] = true
	}
	// Much of the search for targets runs on one core, so it goes beside the verdicts.
	var unmetNeeds []unmetNeed
	var search sync.WaitGroup
	search.Go(func() { unmetNeeds = in.unmetNeeds(resources) })
	verdicts := in.judgeAll(resources)
	search.Wait()

	for i, verdict := range verdicts {
		item := resources[i]
		if !verdict.Checked && len(verdict.Problems) == 0 {
			unchecked = append(unchecked, item)
		}
		findings = append(findings, in.history.misfires(item)...)
		for _, refusal := range in.refusals(item, verdict.Problems) {
			// What a copy inherits is said of its original.
			if refusal.brought || !present[in.history.originalOf(item)] {
				findings = append(findings, Finding{refusal.Message, Error})
			}
		}
	}
	for _, unmet := range unmetNeeds {
		findings = append(findings, Finding{unmet.Message, Warning})
	}
	return findings, unchecked
}
