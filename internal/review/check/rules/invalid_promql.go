package rules

import (
	"fmt"
	"regexp"
	"strings"

	"github.com/prometheus/prometheus/promql/parser"

	"github.com/strata-krm/strata/internal/finding"
	"github.com/strata-krm/strata/internal/yaml/tree"
	"github.com/strata-krm/strata/internal/yaml/yamlio"
)

func invalidPromQL() Rule {
	return Rule{
		Code: "invalid-promql", Severity: finding.Warning,
		Doc: "Prometheus' parser refuses an `expr` of a PrometheusRule, or of a rule file in a ConfigMap that " +
			"is named for Prometheus, Thanos or Mimir. The rules beside it do not load either",
		Remedy: "Mend the expression at the place that the message gives",
		Local:  true,
		Run: func(p *Pass) {
			for _, r := range p.Resources {
				if r.Is("monitoring.coreos.com", "PrometheusRule") {
					for _, expr := range valuesAt(r.Get("spec"), []string{"groups", "rules", "expr"}) {
						if fault := p.faultIn("PromQL", expr.Value, faultInPromQL); fault != "" {
							p.Report(p.At(r, expr, "this is not PromQL: %s", fault))
						}
					}
				} else if r.Is("", "ConfigMap") {
					reportRuleFiles(p, r)
				}
			}
		},
	}
}

// readsPromQL tells a rule file from those of Loki and VictoriaMetrics, which have the same form and other languages.
var readsPromQL = regexp.MustCompile(`prometheus|thanos|mimir|cortex`)

func reportRuleFiles(p *Pass, configMap *Resource) {
	for key, file := range tree.Pairs(configMap.Get("data")) {
		if !strings.Contains(file.Value, "expr:") || !readsPromQL.MatchString(configMap.ID.Name+" "+key.Value) {
			continue
		}
		if fault := p.faultIn("rule file", file.Value, faultInRuleFile); fault != "" {
			found := p.At(configMap, file, "%s", fault)
			found.Cause = ""
			p.Report(found)
		}
	}
}

func faultInRuleFile(text string) string {
	documents, _ := yamlio.Parse([]byte(text)) // the syntax of YAML is another rule's
	for _, expr := range valuesAt(tree.List(documents...), []string{"groups", "rules", "expr"}) {
		if fault := faultInPromQL(expr.Value); fault != "" {
			return fmt.Sprintf("the expr in its line %d is not PromQL: %s", expr.Line, fault)
		}
	}
	return ""
}

// logQL matches a stream selector with a pipeline. Grafana Alloy reads Loki's rules from PrometheusRules.
var logQL = regexp.MustCompile(`\}\s*(\||![=~]\s*["` + "`" + `])|bytes_(rate|over_time)\(`)

func faultInPromQL(text string) string {
	// Strata does not know which features the cluster's Prometheus turns on.
	_, err := parser.NewParser(parser.Options{
		EnableExperimentalFunctions: true, ExperimentalDurationExpr: true, EnableExtendedRangeSelectors: true,
		EnableBinopFillModifiers: true,
	}).ParseExpr(text)
	if err == nil || isFilledIn(text) || logQL.MatchString(text) {
		return ""
	}
	return err.Error()
}
