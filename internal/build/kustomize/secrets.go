package kustomize

import (
	"strings"

	"sigs.k8s.io/kustomize/kyaml/yaml"

	"github.com/strata-krm/strata/internal/yaml/tree"
)

// noteSecrets keeps the values of Secrets, and of what may be patches of them, for explain.
func (d *disk) noteSecrets(documents []*yaml.Node) {
	for _, document := range documents {
		d.noteSecrets(tree.Items(document, "items"))
		d.noteSecrets(tree.Items(document))
		values := []*yaml.Node{tree.Get(document, "stringData")}
		if kind := tree.Text(document, "kind"); kind == "Secret" || kind == "" {
			values = append(values, tree.Get(document, "data"))
		}
		pointer := tree.Text(document, "path")
		if strings.HasPrefix(pointer, "/data") || strings.HasPrefix(pointer, "/stringData") {
			values = append(values, tree.Get(document, "value"))
		}
		for _, value := range values {
			d.secrets = append(d.secrets, tree.Text(value))
			for _, field := range tree.Pairs(value) {
				d.secrets = append(d.secrets, field.Value)
			}
		}
	}
}

// addSettings keeps lines such as KEY=value as secrets.
func (d *disk) addSettings(lines []string) {
	d.secrets = append(d.secrets, strings.Join(lines, "\n"))
	for _, line := range lines {
		_, value, _ := strings.Cut(line, "=")
		d.secrets = append(d.secrets, strings.Trim(value, `"'`))
	}
}
