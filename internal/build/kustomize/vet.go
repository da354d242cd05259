package kustomize

import (
	"cmp"
	"errors"
	"fmt"
	"io/fs"
	"os"
	"path"
	"path/filepath"
	"slices"
	"strings"

	"sigs.k8s.io/kustomize/kyaml/yaml"

	"github.com/strata-krm/strata/filters"
	"github.com/strata-krm/strata/internal/yaml/tree"
)

// reference is a place in a kustomization, or in a built-in plugin's config, that names a file.
type reference struct {
	field string // keys, through any lists
	role  role
	// inline says that the value may be the content itself.
	inline bool
}

func kustomizationReferences() []reference {
	return []reference{
		{"resources", resources, false}, {"bases", resources, false}, {"components", component, false},
		{"crds", document, false}, {"configurations", document, false}, {"openapi.path", schema, false},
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

// fieldOf returns the value of a key in whichever case, or nil.
func fieldOf(n *yaml.Node, field string) *yaml.Node {
	for key, value := range tree.Pairs(n) {
		if strings.EqualFold(textOf(key), field) {
			return value
		}
	}
	return nil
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
	var faults []error
	if d.relay != nil { // kustomize starts a function in this directory
		faults = append(faults, os.MkdirAll(filepath.Join(d.relay.root, dir), 0o700))
	}
	namespace := cmp.Or(tree.Text(fieldOf(kustomization, "namespace")), d.inheritedBy(dir))
	charts, err := d.takeCharts(name, kustomization, namespace)
	faults = append(faults, err)
	d.noteDeprecated(kustomization, source)
	d.trace.addSetters(kustomization, source)
	d.trace.markGenerators(kustomization, source)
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
			at := d.trace.record.Place(source, value).Whole()
			if ref.role != plugin {
				faults = append(faults, d.vetReference(base{dir, namespace}, ref, value, at))
				continue
			}
			generated, err := d.vetPluginEntry(name, ref, value, at)
			charts, faults = append(charts, generated...), append(faults, err)
		}
	}
	if err := errors.Join(append(faults, d.addCharts(kustomization, charts))...); err != nil {
		return err
	}
	return d.claimGlobals(kustomization)
}

// base is the directory of a kustomization, and the namespace that its charts have if they state none.
type base struct{ dir, namespace string }

// inheritedBy returns the namespace that the kustomization in dir has from those that include it.
// kustomize reads depth first, so the last that has named dir is the one that is reading it.
func (d *disk) inheritedBy(dir string) string {
	for i, named := range slices.Backward(d.pending) {
		if named.dir == dir {
			d.pending = slices.Delete(d.pending, i, i+1)
			return named.namespace
		}
	}
	return ""
}

func (d *disk) vetReference(from base, ref reference, value *yaml.Node, source filters.Source) error {
	if documents, err := d.inlineAt(ref, value); err != nil || documents != nil {
		d.trace.addPatches(documents, source)
		return err
	}
	name, err := d.follow(from.dir, ref, value)
	if err != nil {
		return err
	}
	if d.roles[name] |= ref.role; d.Files.IsDir(name) {
		d.pending = append(d.pending, base{name, from.namespace})
	}
	return nil
}

// inlineAt returns the documents that a value holds in place of a path, or nil.
func (d *disk) inlineAt(ref reference, value *yaml.Node) ([]*yaml.Node, error) {
	if !ref.inline || remote.MatchString(textOf(value)) {
		return nil, nil
	}
	documents, err := d.inline(value)
	if len(documents) == 0 || tree.IsScalar(documents[0]) {
		return nil, err
	}
	return documents, nil
}

// targetOf returns the path or the address in a value, which a generator's files may start with a key.
func targetOf(ref reference, value *yaml.Node) string {
	if _, file, keyed := strings.Cut(textOf(value), "="); keyed && strings.HasSuffix(ref.field, "files") {
		return file
	}
	return textOf(value)
}

// follow returns the file or directory that a value of the kustomization in dir names, here or elsewhere.
func (d *disk) follow(dir string, ref reference, value *yaml.Node) (name string, err error) {
	target := targetOf(ref, value)
	isRemote := remote.MatchString(target)
	if isRemote {
		if target, err = d.localize(dir, ref, value, target); err != nil {
			return "", err
		}
	}
	if name = path.Join(dir, target); !isRemote && d.files.isRemote(dir) && !d.staysInRemote(dir, name) {
		return "", tree.Errorf(value, tree.Path(ref.field), "%q %s", target, leavesRemote)
	}
	if name, err = d.find(dir, target); err != nil {
		return "", tree.Errorf(value, tree.Path(ref.field), "%v", err)
	}
	if !d.Files.IsDir(name) && !d.mayRead(dir, name) {
		return "", tree.Errorf(value, tree.Path(ref.field), "%q %s", target, restricted)
	}
	return name, nil
}

const restricted = "is not in or below the kustomization's directory; " +
	"kustomize reads it only with --load-restrictor LoadRestrictionsNone"

// mayRead reports whether the load restrictor lets the kustomization in dir read a file.
func (d *disk) mayRead(dir, name string) bool {
	return d.Unrestricted || dir == "." || strings.HasPrefix(name, dir+"/")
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
