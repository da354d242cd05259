package kustomize

import (
	"errors"
	"net/url"
	"path"
	"regexp"
	"strings"

	"sigs.k8s.io/kustomize/kyaml/yaml"

	"github.com/strata-krm/strata/internal/tree"
)

// remote matches all that kustomize would download or clone.
var remote = regexp.MustCompile(`(?i)^(https?:|ssh:|file:|git::|github\.com[/:]|[a-z][a-z0-9-]*@[^/]*[:/])`)

// reference is a place in a kustomization, or in a built-in plugin's config, that names a file.
type reference struct {
	field string // keys, through any lists
	role  role
	// inline says that the value may be the content itself.
	inline bool
}

func kustomizationReferences() []reference {
	return []reference{
		{"resources", document, false}, {"bases", document, false}, {"components", document, false},
		{"crds", document, false}, {"configurations", document, false}, {"openapi.path", document, false},
		{"patches.path", document, false}, {"patchesJson6902.path", document, false}, {"replacements.path", document, false},
		{"patchesStrategicMerge", document, true},
		{"generators", plugin, true}, {"transformers", plugin, true}, {"validators", plugin, true},
		{"configMapGenerator.files", data, false}, {"configMapGenerator.envs", settings, false}, {"configMapGenerator.env", settings, false},
		{"secretGenerator.files", data | secret, false}, {"secretGenerator.envs", settings | secret, false}, {"secretGenerator.env", settings | secret, false},
	}
}

// valuesAt returns the scalars at a field. Like kustomize's decoder, it ignores the case of keys.
func valuesAt(n *yaml.Node, field string) []*yaml.Node {
	var found []*yaml.Node
	for _, element := range tree.Items(n) {
		found = append(found, valuesAt(element, field)...)
	}
	if field == "" && tree.IsScalar(n) {
		return []*yaml.Node{n}
	}
	first, rest, _ := strings.Cut(field, ".")
	for key, value := range tree.Pairs(n) {
		if strings.EqualFold(textOf(key), first) {
			found = append(found, valuesAt(value, rest)...)
		}
	}
	return found
}

// textOf decodes !!binary, as kustomize does.
func textOf(scalar *yaml.Node) string {
	if text, ok := tree.Value(scalar).(string); ok {
		return text
	}
	return scalar.Value
}

func (d *disk) vetKustomization(dir string, kustomization *yaml.Node) error {
	var faults []error
	for _, field := range []string{"helmCharts.name", "helmChartInflationGenerator.chartName"} {
		for _, chart := range valuesAt(kustomization, field) {
			faults = append(faults, tree.Errorf(chart, tree.Path(field), "kustomize does not run Helm here, as in Fleet; name the chart under helm: in fleet.yaml"))
		}
	}
	d.changedSchema = d.changedSchema || len(valuesAt(kustomization, "openapi.path"))+len(valuesAt(kustomization, "openapi.version")) > 0
	for _, literal := range valuesAt(kustomization, "secretGenerator.literals") {
		d.addSettings([]string{literal.Value})
	}
	for _, patch := range append(valuesAt(kustomization, "patches.patch"), valuesAt(kustomization, "patchesJson6902.patch")...) {
		_, err := d.inline(patch)
		faults = append(faults, err)
	}
	for _, ref := range kustomizationReferences() {
		for _, value := range valuesAt(kustomization, ref.field) {
			faults = append(faults, d.vetReference(dir, ref, value))
		}
	}
	return errors.Join(faults...)
}

func (d *disk) vetReference(dir string, ref reference, value *yaml.Node) error {
	target := textOf(value)
	if _, file, keyed := strings.Cut(target, "="); keyed && strings.HasSuffix(ref.field, "files") {
		target = file
	}
	if remote.MatchString(target) {
		return refuseRemote(value, ref.field, target)
	}
	if ref.inline {
		documents, err := d.inline(value)
		if err != nil || len(documents) > 0 && !tree.IsScalar(documents[0]) {
			return errors.Join(err, d.vetPlugins(documents))
		}
	}
	name := path.Join(dir, target)
	switch {
	case path.IsAbs(target) || name == ".." || strings.HasPrefix(name, "../"):
		return tree.Errorf(value, tree.Path(ref.field), "%q is outside the bundle, and kustomize sees only the bundle's files", target)
	case d.files.IsDir(name) && ref.role == plugin:
		return d.vetPluginDir(value, name)
	case !d.files.IsDir(name) && !d.isFile(name):
		return tree.Errorf(value, tree.Path(ref.field), "%q is not among the bundle's files, which leave out hidden ones and those in .fleetignore", target)
	}
	d.roles[name] |= ref.role
	return nil
}

func refuseRemote(value *yaml.Node, field, target string) error {
	if address, err := url.Parse(target); err == nil && address.Host != "" {
		address.User, address.RawQuery = nil, ""
		target = address.String()
	}
	return tree.Errorf(value, tree.Path(field), "%s is remote, and rendering is offline; copy it into the bundle, as `kustomize localize` does", target)
}

// inline reads YAML that is written inside a string, within the limits.
func (d *disk) inline(value *yaml.Node) ([]*yaml.Node, error) {
	documents, err := d.budget.Parse([]byte(textOf(value)))
	if err != nil {
		return nil, tree.Errorf(value, "", "in this text, %v", err)
	}
	d.noteSecrets(documents)
	return documents, nil
}

// vetPlugins looks at the configs of kustomize's built-in generators and transformers.
func (d *disk) vetPlugins(documents []*yaml.Node) error {
	var faults []error
	for _, config := range documents {
		faults = append(faults, d.vetPlugins(tree.Items(config, "items")))
		if !strings.HasSuffix(tree.Text(config, "apiVersion"), "builtin") {
			continue
		}
		for _, field := range []string{"path", "paths", "files", "envs", "env", "targetFilePath", "replacements.path"} {
			for _, value := range valuesAt(config, field) {
				_, file, _ := strings.Cut(textOf(value), "=")
				for _, target := range []string{textOf(value), file} {
					if remote.MatchString(target) {
						faults = append(faults, refuseRemote(value, field, target))
					}
				}
			}
		}
		for _, literal := range valuesAt(config, "literals") {
			d.addSettings([]string{literal.Value})
		}
	}
	return errors.Join(faults...)
}

// vetPluginDir builds a directory of plugin configs ahead of kustomize, since its patches may change what they name.
func (d *disk) vetPluginDir(value *yaml.Node, dir string) error {
	if d.checking[dir] {
		return tree.Errorf(value, "", "%q leads back to itself", value.Value)
	}
	d.checking[dir] = true
	defer delete(d.checking, dir)
	documents, err := d.build(dir)
	if err != nil {
		return tree.Errorf(value, "", "%s", d.explain(err))
	}
	if err := d.vetPlugins(documents); err != nil {
		return tree.Errorf(value, "", "in the output of %q, %v", value.Value, err)
	}
	return nil
}

// noteSecrets keeps the values of Secrets, and of what may be patches of them, for explain.
func (d *disk) noteSecrets(documents []*yaml.Node) {
	for _, document := range documents {
		d.noteSecrets(tree.Items(document, "items"))
		d.noteSecrets(tree.Items(document))
		values := []*yaml.Node{tree.Get(document, "stringData")}
		if kind := tree.Text(document, "kind"); kind == "Secret" || kind == "" {
			values = append(values, tree.Get(document, "data"))
		}
		if pointer := tree.Text(document, "path"); strings.HasPrefix(pointer, "/data") || strings.HasPrefix(pointer, "/stringData") {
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
