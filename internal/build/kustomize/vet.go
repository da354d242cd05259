package kustomize

import (
	"errors"
	"fmt"
	"io/fs"
	"net/url"
	"os"
	"path"
	"path/filepath"
	"regexp"
	"strings"

	"sigs.k8s.io/kustomize/kyaml/yaml"

	"github.com/strata-krm/strata/filters"
	"github.com/strata-krm/strata/internal/yaml/tree"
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
		{"resources", resources, false}, {"bases", resources, false}, {"components", document, false},
		{"crds", document, false}, {"configurations", document, false}, {"openapi.path", document, false},
		{"patches.path", patch, false}, {"patchesJson6902.path", patch, false}, {"replacements.path", document, false},
		{"patchesStrategicMerge", patch, true},
		{"generators", plugin, true}, {"transformers", plugin, true}, {"validators", plugin, true},
		{"configMapGenerator.files", data, false}, {"configMapGenerator.envs", settings, false},
		{"configMapGenerator.env", settings, false},
		{"secretGenerator.files", data | secretData, false}, {"secretGenerator.envs", settings | secretData, false},
		{"secretGenerator.env", settings | secretData, false},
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

func (d *disk) vetKustomization(name string, documents []*yaml.Node) error {
	if len(documents) > 1 && d.roles[name] == 0 {
		return refuseSecond(documents[1])
	}
	kustomization, dir, source := documents[0], path.Dir(name), d.sourceOf(name)
	d.kustomizations[dir] = name
	if err := d.claimGlobals(kustomization); err != nil {
		return err
	}
	var faults []error
	if d.relay != nil { // kustomize starts a function in this directory
		faults = append(faults, os.MkdirAll(filepath.Join(d.relay.root, dir), 0o700))
	}
	for _, field := range []string{"helmCharts.name", "helmChartInflationGenerator.chartName"} {
		for _, chart := range valuesAt(kustomization, field) {
			faults = append(faults, refuseHelm(chart, field))
		}
	}
	d.noteDeprecated(kustomization, source)
	d.trace.addSetters(kustomization, source)
	for _, literal := range valuesAt(kustomization, "secretGenerator.literals") {
		d.addSettings([]string{literal.Value})
	}
	texts := append(valuesAt(kustomization, "patches.patch"), valuesAt(kustomization, "patchesJson6902.patch")...)
	for _, text := range texts {
		patches, err := d.inline(text)
		d.trace.addPatches(patches, d.trace.record.Place(source, text))
		faults = append(faults, err)
	}
	for _, ref := range kustomizationReferences() {
		for _, value := range valuesAt(kustomization, ref.field) {
			faults = append(faults, d.vetReference(dir, ref, value, d.trace.record.Place(source, value).Whole()))
		}
	}
	return errors.Join(faults...)
}

func (d *disk) vetReference(dir string, ref reference, value *yaml.Node, source filters.Source) error {
	target := textOf(value)
	if _, file, keyed := strings.Cut(target, "="); keyed && strings.HasSuffix(ref.field, "files") {
		target = file
	}
	if remote.MatchString(target) {
		return refuseRemote(value, ref.field, target)
	}
	if ref.inline {
		switch documents, err := d.inline(value); {
		case err != nil:
			return err
		case len(documents) == 0 || tree.IsScalar(documents[0]):
		case ref.role == plugin:
			return d.vetPluginEntry(dir, value, documents, source)
		default:
			d.trace.addPatches(documents, source)
			return nil
		}
	}
	name, err := d.find(dir, target)
	switch {
	case err != nil:
		return tree.Errorf(value, tree.Path(ref.field), "%v", err)
	case ref.role == plugin && d.Files.IsDir(name):
		documents, err := d.buildPlugins(value, name)
		if err != nil {
			return err
		}
		return d.vetPluginEntry(dir, value, documents, source)
	}
	d.roles[name] |= ref.role
	return nil
}

// find returns the file or directory that a kustomization in dir names.
func (d *disk) find(dir, target string) (string, error) {
	name := path.Join(dir, target)
	if path.IsAbs(target) {
		name = target
	}
	if !fs.ValidPath(name) || d.resolved(name) == "" {
		return "", fmt.Errorf("%q %s", target, d.Files.Lacks(name))
	}
	return d.resolved(name), nil
}

func refuseHelm(chart *yaml.Node, field string) error {
	return tree.Errorf(chart, tree.Path(field),
		"kustomize does not run Helm here, as in Fleet; name the chart under helm: in fleet.yaml")
}

func refuseRemote(value *yaml.Node, field, target string) error {
	if address, err := url.Parse(target); err == nil && address.Host != "" {
		address.User, address.RawQuery = nil, ""
		target = address.String()
	}
	return tree.Errorf(value, tree.Path(field),
		"%s is remote, and rendering is offline; copy it into the bundle, as `kustomize localize` does", target)
}

// inline reads YAML that is written inside a string, within the limits. Its lines are those of the file.
func (d *disk) inline(value *yaml.Node) ([]*yaml.Node, error) {
	documents, err := d.budget.Parse([]byte(textOf(value)))
	if err != nil {
		return nil, tree.Errorf(value, "", "in this text, %v", err)
	}
	for _, document := range documents {
		tree.Walk(document, func(n *yaml.Node) {
			if value.Style != yaml.LiteralStyle {
				n.Line = 0
			}
			n.Line += value.Line
		})
	}
	d.noteSecrets(documents)
	return documents, nil
}
