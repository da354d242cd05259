package validate

import (
	"slices"
	"sync"

	"sigs.k8s.io/kustomize/kyaml/yaml"

	"github.com/strata-krm/strata/internal/finding"
	"github.com/strata-krm/strata/internal/sys/parallel"
	"github.com/strata-krm/strata/internal/yaml/tree"
)

// Admission stands for what a cluster does to valid resources, and to the pods and claims that their
// controllers make: Pod Security, limit ranges, quotas and validating policies.
type Admission struct {
	server   Server
	settings func() *settings
}

// Surroundings are what Admission reads of a cluster.
type Surroundings struct {
	// Objects are all that the cluster is known to have. Of several with one identity the last
	// counts, but a Namespace has the labels of all.
	Objects []*yaml.RNode
	// Namespace is that of the objects which state none. Without it, they share one that has no known name.
	Namespace string
	// Incomplete is set if some objects are left out. A LimitRange among them could give a pod what it lacks.
	Incomplete bool
}

// Admission returns the admission of a cluster with this server. Nothing is read before it is needed.
func (s Server) Admission(around Surroundings) Admission {
	return Admission{s, sync.OnceValue(func() *settings { return s.settingsOf(around) })}
}

// decision is what admission makes of one resource.
type decision []finding.Finding

func (d *decision) add(severity finding.Severity, problem finding.Finding) {
	problem.Severity, problem.Node, problem.Source = severity, nil, finding.Position{}
	if !slices.Contains(*d, problem) {
		*d = append(*d, problem)
	}
}

// Concerns reports whether anything could object to item. It is quick.
func (a Admission) Concerns(item *yaml.RNode) bool {
	cluster, kind := a.settings(), kindOf(item).GroupKind()
	// A StatefulSet's controller makes names and claims that the server may refuse in any namespace.
	if kind == statefulSetKind.GroupKind() || slices.ContainsFunc(cluster.policies, func(p *boundPolicy) bool {
		return p.mayMatch(kind)
	}) {
		return true
	}
	namespace := cluster.namespaces[cluster.namespaceOf(item)]
	return namespace != nil && (len(namespace.quotas) > 0 || namespace.restrictsPods() && makesPodsOrClaims(kind))
}

// Admit returns the findings about each of items, in which Create finds no problem. They have a field and no line.
// An error is a refusal. A warning is a policy's own, or a refusal that something may yet avert.
// A note names a check that needs what only a cluster knows.
func (a Admission) Admit(items []*yaml.RNode) [][]finding.Finding {
	reviews, findings := make([]*review, len(items)), make([][]finding.Finding, len(items))
	parallel.Each(len(items), func(i int) { reviews[i] = a.reviewOf(items[i]) })
	policies := a.settings().policies
	byPolicy := make([][]decision, len(policies))
	parallel.Each(len(policies), func(p int) { byPolicy[p] = policies[p].decideAll(reviews, p) })
	tooSmall := a.addUpQuotas(items, reviews)
	for i, r := range reviews {
		findings[i] = slices.Concat(r.decision, tooSmall[i])
		for _, decisions := range byPolicy {
			findings[i] = append(findings[i], decisions[i]...)
		}
	}
	return findings
}

// reviewKey is all that a review depends on.
type reviewKey struct {
	item, cluster, namespace tree.Digest
	schema                   Schema
}

// reviewOf shares a review between the clusters for which it comes out the same.
func (a Admission) reviewOf(item *yaml.RNode) *review {
	cluster := a.settings()
	namespace := cluster.namespace(cluster.namespaceOf(item))
	key := reviewKey{tree.DigestOf(item.YNode()), cluster.digest(), namespace.digest(), a.server.Schema(item)}
	return a.server.validator.reviews.Get(key, func() *review { return a.server.review(item, cluster, namespace) })
}
