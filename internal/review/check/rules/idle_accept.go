package rules

import (
	"cmp"
	"fmt"
	"slices"

	"github.com/strata-krm/strata/filters"
	"github.com/strata-krm/strata/internal/finding"
)

func idleAccept() Rule {
	return Rule{
		Code: "idle-accept", Severity: finding.Warning,
		Doc: "An entry of `accept` in a file accepts no finding of any cluster. Not reported if a bundle " +
			"fails, or with `--cluster`, `--bundle` or `--overlay`",
		Remedy: "Correct it, or remove it if its finding is gone. `name` is that of the resource which has the " +
			"finding; `target` names the object that it needs",
		Run: func(p *Pass) {
			for _, entry := range p.Result.Record.Acceptances() {
				if entry.Config == (finding.Position{}) {
					continue
				}
				at := entry.Config.At(entry.Line)
				claim := Claim{Key: fmt.Sprint(entry)}
				if why, isIdle := judgeAcceptance(p, entry); isIdle {
					claim.Finding = at.Messagef(finding.ID{}, "accept", "this entry accepts nothing%s", why)
					entry.Config, entry.Line = finding.Position{}, 0
					claim.Finding.Cause = fmt.Sprint(entry)
				}
				p.Claim(claim)
			}
		},
		Settle: func(claims []Claimed, partial bool) []Claimed {
			claims = unlessUsed(claims, partial)
			for i := range claims { // one cluster may have a hint that the others lack
				claims[i].Finding.Text = slices.MaxFunc(claims, func(a, b Claimed) int {
					return cmp.Compare(a.Finding.Text, b.Finding.Text)
				}).Finding.Text
			}
			return claims
		},
	}
}

// judgeAcceptance reports whether an entry accepts nothing on this cluster. Why ends the message.
func judgeAcceptance(p *Pass, entry filters.Acceptance) (why string, isIdle bool) {
	var codes []string
	var named, others []Rule
	for _, rule := range p.Rules {
		switch codes = append(codes, rule.Code); {
		case !(filters.Acceptance{Code: entry.Code}).Matches(finding.Finding{Code: rule.Code}):
			others = append(others, rule)
		case rule.Conditional || rule.OnlyRender || rule.Code == entry.Code && entry.Code == p.rule.Code:
			return "", false
		default:
			named = append(named, rule)
		}
	}
	if len(named) == 0 { // a later release may have the code
		meant := finding.NamesOf(codes).Typo(entry.Code)
		return finding.Finding{}.Suggesting(meant).Text, meant != ""
	}

	byTarget := entry
	byTarget.Name, byTarget.Target = "", "*/"+entry.Name
	isUsed := func(findings ...finding.Finding) bool {
		return slices.ContainsFunc(findings, func(f finding.Finding) bool {
			if entry.Name != "" && entry.Target == "" && byTarget.Matches(f) {
				why = fmt.Sprintf("; name is that of the resource which has the finding, so write target: %s", f.Target)
			}
			// With no cluster, no customization is applied, and the entry may be for one.
			return entry.Matches(f) || entry.Matches(p.Real(f)) || f.Code == finding.NoCluster
		})
	}
	if isUsed(slices.Concat(p.RenderWarnings(), p.Result.Record.Accepted)...) {
		return "", false
	}
	// One rule may give another's code. A diff runs no more of them on all resources than it takes.
	for _, rule := range slices.Concat(named, others) {
		if rule.Code == p.rule.Code {
			continue
		}
		outcome := p.outcomeOf(rule, p.Deployed)
		if isUsed(outcome.Findings...) || slices.ContainsFunc(outcome.Claims, func(c Claim) bool { return isUsed(c.Finding) }) {
			return "", false
		}
	}
	return why, true
}
