package kustomize

import (
	"cmp"
	"errors"
	"fmt"
	"io/fs"
	"path"
	"slices"

	"sigs.k8s.io/kustomize/api/konfig"
	"sigs.k8s.io/kustomize/kyaml/fn/runtime/runtimeutil"
	"sigs.k8s.io/kustomize/kyaml/yaml"

	"github.com/strata-krm/strata/filters"
	"github.com/strata-krm/strata/internal/finding"
	"github.com/strata-krm/strata/internal/krm/host"
	"github.com/strata-krm/strata/internal/kube/manifest"
	"github.com/strata-krm/strata/internal/yaml/tree"
	"github.com/strata-krm/strata/internal/yaml/yamlio"
)

// PluginsOf returns the paths that the text of a kustomization lists as generators, transformers and validators.
func PluginsOf(text []byte) []string {
	documents, _ := yamlio.Parse(text) // a build reports the faults
	var paths []string
	for _, ref := range kustomizationReferences() {
		if ref.role == plugin && len(documents) > 0 {
			for _, value := range valuesAt(documents[0], ref.field) {
				paths = append(paths, textOf(value))
			}
		}
	}
	return paths
}

// vetPluginEntry vets an entry of the kustomization at a path, and returns the charts among its configs.
func (d *disk) vetPluginEntry(
	kustomization string, ref reference, entry *yaml.Node, source filters.Source,
) (charts []chartEntry, err error) {
	dir, file := path.Dir(kustomization), path.Base(kustomization)
	documents, err := d.inlineAt(ref, entry)
	var name string
	if err == nil && documents == nil {
		name, err = d.follow(dir, ref, entry)
	}
	switch {
	case err != nil || name == "":
	case d.Files.IsDir(name):
		documents, err = d.buildPlugins(entry, name)
	default: // it is vetted, and any fault reported, when kustomize reads it
		d.roles[name] |= plugin
		text, _ := d.Files.Read(name)
		documents, _ = d.budget.Fresh().Parse(text)
		source, file = d.Files.Source(name), textOf(entry)
	}
	if err == nil {
		charts, err = chartsAmong(documents, source, dir, file)
	}
	switch {
	case err != nil:
		return nil, err
	case len(charts) > 0 && ref.field != "generators":
		return nil, tree.Errorf(entry, tree.Path(ref.field), "a %s belongs under generators", helmGenerator)
	case name == "" || d.Files.IsDir(name):
		err = d.replaceEntry(dir, entry, documents, source)
	}
	return charts, err
}

// replaceEntry vets the configs that an entry holds or builds. Where kustomize may run programs, or must get
// the configs changed, the entry becomes a file of the vetted configs, so that it cannot come to others.
func (d *disk) replaceEntry(dir string, entry *yaml.Node, documents []*yaml.Node, source filters.Source) error {
	rewrites := d.rewrites
	text, err := d.vetPlugins(documents, source, d.files.isRemote(dir))
	if err == nil && (d.relay != nil || d.rewrites > rewrites) {
		name := fmt.Sprintf("<plugin %d>.yaml", len(d.made))
		d.made[path.Join(dir, name)] = text
		*entry = *tree.String(name)
		d.rewrites++
	}
	return err
}

// buildPlugins builds a directory of plugin configs ahead of kustomize, since its patches may change what they name.
func (d *disk) buildPlugins(entry *yaml.Node, dir string) ([]*yaml.Node, error) {
	if d.checking[dir] {
		return nil, tree.Errorf(entry, "", "%q leads back to itself", entry.Value)
	}
	d.checking[dir] = true
	defer delete(d.checking, dir)
	var documents []*yaml.Node
	configs, err := d.build(dir)
	if err == nil {
		documents, err = asPrinted(configs)
	}
	if err != nil {
		return nil, cmp.Or(d.fault, error(tree.Errorf(entry, "", "%s", d.explain(err))))
	}
	for _, document := range documents {
		tree.Walk(document, func(n *yaml.Node) { n.Line = entry.Line })
	}
	return documents, nil
}

// vetPlugins returns the text of plugin configs, which are at source.
// Each is built into kustomize, or starts the relay. Charts are left out, since addCharts has them.
func (d *disk) vetPlugins(documents []*yaml.Node, source filters.Source, isRemote bool) ([]byte, error) {
	configs, err := manifest.Unpack(documents)
	if slices.ContainsFunc(configs, isHelmGenerator) {
		configs = slices.DeleteFunc(configs, isHelmGenerator)
		d.rewrites++
	}
	faults := []error{err}
	for _, config := range configs {
		switch {
		case tree.Get(config.YNode(), "items") != nil: // kustomize would unpack it
			faults = append(faults, tree.Errorf(config.YNode(), "items", "does not belong in a plugin's config"))
		case manifest.APIVersion(config) == konfig.BuiltinPluginApiVersion:
			faults = append(faults, d.vetBuiltin(config.YNode(), isRemote))
		default:
			faults = append(faults, d.vetFunction(config, source))
		}
	}
	if err := errors.Join(faults...); err != nil {
		return nil, err
	}
	return yamlio.Stream(configs)
}

func (d *disk) vetBuiltin(config *yaml.Node, isRemote bool) error {
	var faults []error
	for _, field := range []string{"path", "paths", "files", "envs", "env", "targetFilePath", "replacements.path"} {
		for _, value := range valuesAt(config, field) {
			ref := reference{field: field, role: document}
			switch target := targetOf(ref, value); {
			case remote.MatchString(target):
				_, err := d.localize(".", ref, value, target)
				faults = append(faults, err)
			case isRemote && !fs.ValidPath(path.Clean(target)):
				faults = append(faults, tree.Errorf(value, tree.Path(field), "%q %s", target, leavesRemote))
			}
		}
	}
	for _, literal := range valuesAt(config, "literals") {
		d.addSettings([]string{literal.Value})
	}
	return errors.Join(faults...)
}

// vetFunction makes a config of Strata's start the relay, whatever it names, and refuses any other.
func (d *disk) vetFunction(config *yaml.RNode, source filters.Source) error {
	node, id := config.YNode(), manifest.IDOf(config)
	function, err := runtimeutil.GetFunctionSpec(config)
	if err != nil {
		return source.At(node.Line).Locate(id, err)
	}
	var program string
	if function != nil {
		program = cmp.Or(function.Container.Image, function.Exec.Path)
	}
	switch isOurs := host.IsStrata(config) || host.IsStrataProgram(program); {
	case !isOurs && program == "":
		return source.At(node.Line).Messagef(id, "",
			"is a plugin of %s, and only kustomize's own and Strata run here", manifest.APIVersion(config),
		).WithCode(finding.ForeignPlugin)
	case !isOurs:
		return source.At(node.Line).Messagef(id, "",
			"is the function %s, and only kustomize's own plugins and Strata run here", program,
		).WithCode(finding.ForeignPlugin)
	case d.Function == nil:
		return source.At(node.Line).Messagef(id, "",
			"cannot run as a plugin inside spec.source, or for a deployer that runs none; "+
				"put the config beside the kustomization instead of listing it")
	case d.relay == nil:
		d.needs.relay = true
		return d.restart()
	}
	source = d.trace.markConfig(config, source)
	d.functions[source] = function
	if program == "" {
		d.trace.record.Warn(source.Messagef(id, "",
			"is run; kustomize itself would fail, since no annotation %s names the program",
			host.Function).WithCode(finding.KustomizeNotice))
	}
	tree.Delete(tree.Get(node, "metadata"), "configFn")
	host.DeleteAnnotations(config, func(key string) bool {
		return key == "config.k8s.io/function" || key == "config.kubernetes.io/container"
	})
	host.SetAnnotation(config, host.Function, tree.JSON(tree.FromValue(map[string]any{
		"exec": map[string]any{"path": d.relay.program, "args": []any{RelayCommand, d.relay.listener.Addr().String()}},
	})))
	return nil
}
