package rules

import (
	"regexp"

	"github.com/prometheus/prometheus/promql/parser"

	"github.com/strata-krm/strata/internal/finding"
	"github.com/strata-krm/strata/internal/yaml/tree"
)

func invalidPromQL() Rule {
	return Rule{
		Code: "invalid-promql", Severity: finding.Warning,
		Doc: "Prometheus' parser refuses an `expr` of a PrometheusRule, so the operator loads none of that " +
			"resource's rules. An expression in Loki's language is no fault",
		Remedy: "Mend the expression at the place that the message gives",
		Local:  true,
		Run: func(p *Pass) {
			for _, r := range p.Resources {
				if !r.Is("monitoring.coreos.com", "PrometheusRule") {
					continue
				}
				for _, group := range tree.Items(r.Get("spec", "groups")) {
					for _, rule := range tree.Items(group, "rules") {
						if fault := p.faultIn("PromQL", tree.Text(rule, "expr"), faultInPromQL); fault != "" {
							p.Report(p.At(r, tree.Get(rule, "expr"), "%s", fault))
						}
					}
				}
			}
		},
	}
}

// logQL matches a stream selector with a pipeline. Grafana Alloy reads Loki's rules from PrometheusRules.
var logQL = regexp.MustCompile(`\}\s*(\||![=~]\s*["` + "`" + `])|bytes_(rate|over_time)\(`)

func faultInPromQL(text string) string {
	if text == "" {
		return ""
	}
	// Strata does not know which features the cluster's Prometheus turns on.
	_, err := parser.NewParser(parser.Options{
		EnableExperimentalFunctions: true, ExperimentalDurationExpr: true, EnableExtendedRangeSelectors: true,
		EnableBinopFillModifiers: true,
	}).ParseExpr(text)
	if err == nil || isFilledIn(text) || logQL.MatchString(text) {
		return ""
	}
	return "this is not PromQL: " + err.Error()
}
