package rules

import (
	"slices"

	"github.com/strata-krm/strata/internal/finding"
	"github.com/strata-krm/strata/internal/model"
	"github.com/strata-krm/strata/internal/render"
)

// Claim is what one cluster says towards a finding that only all clusters together can prove.
type Claim struct {
	// Key names what it is about, such as a file.
	Key string
	// Finding is zero in a claim that the cluster uses the thing.
	Finding finding.Finding
	// Certain is set if the clusters and the bundles that the run has not seen could not use the thing.
	Certain bool
	// Accepted says that the cluster accepts the Finding.
	Accepted bool

	code string
}

// Claimed is a Claim with the clusters that make it.
type Claimed struct {
	Claim
	Clusters []model.Cluster
}

// Claim adds a claim, for the rule's Settle to judge.
func (p *Pass) Claim(claim Claim) {
	if claim.code = p.rule.Code; claim.Finding != (finding.Finding{}) {
		claim.Finding.Code, claim.Finding.Severity = p.rule.Code, p.rule.Severity
	}
	p.outcome.Claims = append(p.outcome.Claims, claim)
}

// Ledger gathers the claims of the clusters of a run. The zero value is ready to use.
type Ledger struct {
	// clusters has none for a claim with no finding.
	clusters map[Claim][]model.Cluster
	// partial is set if some clusters or bundles were not seen.
	partial bool
}

// Add gathers the claims that rules have made in an Inspection, which stands for some clusters.
func (l *Ledger) Add(in *Inspection, claims []Claim, clusters []model.Cluster) {
	if l.clusters == nil {
		l.clusters = map[Claim][]model.Cluster{}
	}
	failed := func(b render.Bundle) bool { return b.Err != nil }
	l.partial = l.partial || in.Options.Partial || slices.ContainsFunc(in.Result.Bundles, failed)
	for _, claim := range claims {
		if claim.Finding == (finding.Finding{}) {
			l.clusters[claim] = nil
			continue
		}
		claim.Accepted, claim.Finding = in.Accepts(claim.Finding), in.Real(claim.Finding)
		l.clusters[claim] = append(l.clusters[claim], clusters...)
	}
}

// AsWhole returns the Ledger as if it had seen all clusters and bundles.
func (l *Ledger) AsWhole() Ledger { return Ledger{clusters: l.clusters} }

// Settle returns the claims that stand, in no order.
func (l *Ledger) Settle(registry Registry) (standing []Claimed) {
	byKey := map[Claim][]Claimed{}
	for claim, clusters := range l.clusters {
		key := Claim{Key: claim.Key, code: claim.code}
		byKey[key] = append(byKey[key], Claimed{claim, clusters})
	}
	for key, claims := range byKey {
		standing = append(standing, registry.Lookup(key.code).Settle(claims, l.partial)...)
	}
	return standing
}

// unlessUsed is the Settle of a rule that finds what no cluster uses.
func unlessUsed(claims []Claimed, partial bool) []Claimed {
	if slices.ContainsFunc(claims, func(c Claimed) bool { return c.Finding == finding.Finding{} }) {
		return nil
	}
	return slices.DeleteFunc(claims, func(c Claimed) bool { return partial && !c.Certain })
}
