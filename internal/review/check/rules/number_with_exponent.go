package rules

import (
	"encoding/base64"
	"fmt"
	"math"
	"regexp"
	"slices"
	"strconv"
	"strings"

	"sigs.k8s.io/kustomize/kyaml/yaml"

	"github.com/strata-krm/strata/internal/finding"
	"github.com/strata-krm/strata/internal/kube/manifest"
	"github.com/strata-krm/strata/internal/render"
	"github.com/strata-krm/strata/internal/yaml/tree"
)

func numberWithExponent() Rule {
	return Rule{
		Code: "number-with-exponent", Severity: finding.Warning,
		Doc: "A chart prints a whole number of a million or more into a text as `4.32e+07`, as it does under Helm. " +
			"Most programs want the digits",
		Remedy: "Quote the value, or print it with `int64` in the template",
		Run:    reportExponents,
	}
}

var exponent = regexp.MustCompile(`\b\d(\.\d+)?e\+\d\d\b`)

func reportExponents(p *Pass) {
	printed := map[*render.Bundle]map[string]tree.Path{}
	for _, r := range p.Resources {
		if r.Bundle.Chart == (render.Chart{}) || manifest.IsCRD(r.Item) {
			continue
		}
		isSecret := manifest.IsSecret(r.Item)
		tree.Walk(r.Item.YNode(), func(n *yaml.Node) {
			text := n.Value
			if isSecret {
				decoded, _ := base64.StdEncoding.DecodeString(text)
				text += " " + string(decoded)
			}
			// Kubernetes reads a number, and a quantity, rightly in either spelling.
			if !strings.Contains(text, "e+") || !tree.IsString(n) || isQuantityAt(p.locator(r).StepsTo(n)) {
				return
			}
			if printed[r.Bundle] == nil {
				printed[r.Bundle] = printedNumbersOf(r.Bundle)
			}
			for _, number := range slices.Compact(exponent.FindAllString(text, -1)) {
				if value, isValue := printed[r.Bundle][number]; isValue {
					spelling := "as " + number
					if isSecret {
						spelling = "with an exponent"
					}
					found := p.At(r, n, "the chart prints the value %s %s; quote the value", value, spelling)
					found.Cause = string(value)
					p.Report(found)
				}
			}
		})
	}
}

func isQuantityAt(steps []tree.Step) bool {
	return len(steps) > 1 && slices.Contains([]string{"requests", "limits", "hard"}, steps[len(steps)-2].Key)
}

// printedNumbersOf returns the whole numbers among a chart's values, by the way in which a template prints them.
func printedNumbersOf(b *render.Bundle) map[string]tree.Path {
	printed := map[string]tree.Path{}
	if b.Helm == nil {
		return nil
	}
	settings, _ := b.Helm.Settings() // the bundle has rendered, so its values merge
	for _, setting := range slices.Backward(settings) {
		tree.Walk(tree.FromValue(setting.Value), func(n *yaml.Node) {
			if number, err := strconv.ParseFloat(n.Value, 64); err == nil && !tree.IsString(n) && number == math.Trunc(number) {
				printed[fmt.Sprint(math.Abs(number))] = setting.Path
			}
		})
	}
	return printed
}
