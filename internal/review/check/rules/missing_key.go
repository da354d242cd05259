package rules

import (
	"strings"

	"github.com/strata-krm/strata/internal/finding"
	"github.com/strata-krm/strata/internal/yaml/tree"
)

func missingKey() Rule {
	return Rule{
		Code: "missing-key", Severity: finding.Warning,
		Doc:    "A required reference names a key that its ConfigMap or Secret lacks: `key: loglevel` for `logLevel`",
		Remedy: "Mend or add the key, or set `optional: true`",
		Run: func(p *Pass) {
			for _, r := range p.Resources {
				reportMissingKeys(p, r)
			}
		},
	}
}

func reportMissingKeys(p *Pass, r *Resource) {
	t := p.targets()
	said := map[[2]string]bool{} // a pod may read one key in several containers
	for _, need := range t.needsOf[r.Item] {
		wanted, required := t.wantedBy(need)
		if !required || len(need.Keys) == 0 {
			continue
		}
		keys, known := t.keysOf(t.resolve(r.Item, need, wanted))
		for _, key := range need.Keys {
			if same := [2]string{wanted.String(), key.Name}; known && !said[same] && !keys.Has(key.Name) &&
				!strings.Contains(key.Name, "${") {
				said[same] = true
				found := p.AtPath(r, tree.Path(key.Path), "%s %q has no key %q", need.Kind, need.Name, key.Name)
				found.Target = wanted
				p.Report(found.Suggesting(keys.Typo(key.Name)))
			}
		}
	}
}
