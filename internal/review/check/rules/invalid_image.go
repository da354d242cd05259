package rules

import (
	"strings"

	"github.com/distribution/reference"

	"github.com/strata-krm/strata/internal/finding"
	"github.com/strata-krm/strata/internal/yaml/tree"
)

func invalidImage() Rule {
	return Rule{
		Code: "invalid-image", Severity: finding.Warning,
		Doc: "The kubelet cannot read an image's name, such as `shop//web:1`, `Web:1` or `web:`. " +
			"The API server takes it, and the pod never starts",
		Remedy: "Correct the name. Accept it if a webhook or a later tool replaces it",
		Run:    reportImages, Local: true, RunOwn: broughtBy(reportImages),
	}
}

func reportImages(p *Pass) {
	verdicts := map[string]error{}
	for _, r := range p.Resources {
		for _, container := range containersOf(r.Pod()) {
			// OpenShift's triggers fill a blank image in, and an image that is left out is the server's to refuse.
			name := tree.Text(container, "image")
			if strings.TrimSpace(name) == "" || isFilledIn(name) {
				continue
			}
			err, known := verdicts[name]
			if !known {
				_, err = reference.ParseNormalizedNamed(name)
				verdicts[name] = err
			}
			if err != nil {
				found := p.At(r, tree.Get(container, "image"), "%q is no image's name, so the pod will not start", name)
				if _, err := reference.ParseNormalizedNamed(strings.ToLower(name)); err == nil {
					found.Text += "; write the repository in lower case"
				}
				p.Report(found)
			}
		}
	}
}
