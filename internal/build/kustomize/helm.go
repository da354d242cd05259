package kustomize

import (
	"cmp"
	"errors"
	"fmt"
	"path"
	"slices"
	"strings"

	"sigs.k8s.io/kustomize/api/konfig"
	"sigs.k8s.io/kustomize/api/types"
	"sigs.k8s.io/kustomize/kyaml/yaml"
	kubeyaml "sigs.k8s.io/yaml"

	"github.com/strata-krm/strata/filters"
	"github.com/strata-krm/strata/internal/build/remotecache"
	"github.com/strata-krm/strata/internal/build/values"
	"github.com/strata-krm/strata/internal/krm/host"
	"github.com/strata-krm/strata/internal/kube/manifest"
	"github.com/strata-krm/strata/internal/sys/folder"
	"github.com/strata-krm/strata/internal/yaml/tree"
	"github.com/strata-krm/strata/internal/yaml/yamlio"
)

const helmGenerator = "HelmChartInflationGenerator"

// HelmChart is an entry of helmCharts, or the config of kustomize's Helm generator.
type HelmChart struct {
	// HelmChart has the ReleaseName and the Namespace that Helm would use. For the values, call Values.
	types.HelmChart
	Source filters.Source
	// Dir is the chart's directory among the Files, or in Folder if that is set. If it is "", the chart is Remote.
	Dir    string
	Folder *folder.Folder
	Remote remotecache.Reference

	valuesFile, inline values.Layer
	additional         []values.Layer
}

// Helm answers a HelmChart with what `helm template` prints. It puts their origins into the Request's Record.
type Helm func(HelmChart) ([]*yaml.RNode, error)

// chartFile is a file that exists only for kustomize, and holds a chart's output.
type chartFile struct {
	// configuredIn is the file that asks for the chart, from its kustomization, and generator the name of that config.
	configuredIn, generator string
}

// chartEntry is a HelmChart as it is written in the file at source, for the kustomization in dir.
type chartEntry struct {
	types.HelmGlobals
	types.HelmChart
	chartFile
	node   *yaml.Node
	source filters.Source
	dir    string
}

// takeCharts removes the charts from the kustomization at a path, and returns them. They inherit namespace.
func (d *disk) takeCharts(name string, kustomization *yaml.Node, namespace string) (entries []chartEntry, err error) {
	taken := tree.Map()
	for key, value := range tree.Pairs(kustomization) {
		if strings.HasPrefix(strings.ToLower(textOf(key)), "helm") {
			taken.Content = append(taken.Content, key, value)
		}
	}
	if len(taken.Content) == 0 {
		return nil, nil
	}
	var decoded types.Kustomization
	text, err := yamlio.Encode(taken)
	if err = cmp.Or(err, decoded.Unmarshal(text)); err != nil {
		return nil, tree.Errorf(taken.Content[0], "", "%v", err)
	}
	decoded.FixKustomization()
	for key := range tree.Pairs(taken) {
		tree.Delete(kustomization, key.Value)
	}
	d.addResources(kustomization) // kustomize refuses a kustomization with no field
	nodes := slices.Concat(tree.Items(fieldOf(taken, "helmCharts")), tree.Items(fieldOf(taken, helmGenerator)))
	for i, chart := range decoded.HelmCharts {
		entry := chartEntry{
			HelmGlobals: *cmp.Or(decoded.HelmGlobals, &types.HelmGlobals{}), HelmChart: chart,
			chartFile: chartFile{configuredIn: path.Base(name)},
			node:      taken, source: d.sourceOf(name), dir: path.Dir(name),
		}
		if entry.Namespace = cmp.Or(entry.Namespace, namespace); i < len(nodes) {
			entry.node = nodes[i]
		}
		entries = append(entries, entry)
	}
	return entries, nil
}

func isHelmGenerator(config *yaml.RNode) bool {
	return manifest.APIVersion(config) == konfig.BuiltinPluginApiVersion && manifest.Kind(config) == helmGenerator
}

// chartsAmong returns the configs of the Helm generator among those that a kustomization in dir lists as file.
func chartsAmong(documents []*yaml.Node, source filters.Source, dir, file string) (entries []chartEntry, err error) {
	configs, _ := manifest.Unpack(documents) // vetPlugins reports the faults
	for _, config := range configs {
		if !isHelmGenerator(config) {
			continue
		}
		entry := chartEntry{node: config.YNode(), source: source, dir: dir}
		entry.chartFile = chartFile{file, manifest.Name(config)}
		text, err := yamlio.Encode(entry.node)
		if err = cmp.Or(err, kubeyaml.Unmarshal(text, &entry)); err != nil {
			return nil, source.At(entry.node.Line).Locate(manifest.IDOf(config), err)
		}
		entries = append(entries, entry)
	}
	return entries, nil
}

// addCharts renders charts, and lists the output of each among the kustomization's resources.
func (d *disk) addCharts(kustomization *yaml.Node, entries []chartEntry) error {
	var faults []error
	for _, entry := range entries {
		items, err := d.render(entry)
		if err != nil {
			faults = append(faults, d.trace.record.LocateIn(entry.source, filters.ID{}, err))
			continue
		}
		copies := make([]*yaml.RNode, len(items))
		for i, item := range items {
			copies[i] = yaml.NewRNode(tree.Clone(item.YNode()))
			d.trace.record.SetOrigin(copies[i], d.Record.Origin(item))
			d.noteSecrets([]*yaml.Node{item.YNode()})
			if entry.generator == "" {
				faults = append(faults, refuseMergeInto(item, kustomization))
			}
		}
		copies = d.trace.marked(copies)
		for _, item := range copies { // which keeps `namespace` off it
			host.SetAnnotation(item, konfig.HelmGeneratedAnnotation, "true")
		}
		name := fmt.Sprintf("<chart %d>.yaml", len(d.chartFiles)+1)
		d.chartFiles[name] = entry.chartFile
		d.made[path.Join(entry.dir, name)], err = yamlio.Stream(copies)
		d.addResources(kustomization, tree.String(name))
		faults = append(faults, err)
	}
	return errors.Join(faults...)
}

// refuseMergeInto refuses a generator that merges into a resource of a chart beside it. That would work here,
// but kustomize runs the generator first, and then finds nothing to merge into.
func refuseMergeInto(item *yaml.RNode, kustomization *yaml.Node) error {
	field := map[string]string{"ConfigMap": "configMapGenerator", "Secret": "secretGenerator"}[manifest.Kind(item)]
	for _, generator := range tree.Items(kustomization, field) {
		behavior := tree.Text(generator, "behavior")
		if tree.Text(generator, "name") == manifest.Name(item) && (behavior == "merge" || behavior == "replace") &&
			cmp.Or(tree.Text(generator, "namespace"), "default") == cmp.Or(manifest.Namespace(item), "default") {
			return tree.Errorf(generator, tree.Path(field), "kustomize runs it before helmCharts, so it cannot %s %s; "+
				"move the chart to a base", behavior, manifest.IDOf(item))
		}
	}
	return nil
}

// addResources appends to a kustomization's resources. A field that is no list stays, and fails the build.
func (d *disk) addResources(kustomization *yaml.Node, names ...*yaml.Node) {
	list := fieldOf(kustomization, "resources")
	if list == nil {
		tree.Set(kustomization, "resources", tree.List(names...))
	} else if tree.IsNull(list) || tree.IsList(list) {
		*list = *tree.List(append(list.Content, names...)...)
	}
	d.rewrites++
}

// render returns a chart's output. A chart runs once, however often the build starts again or reads its kustomization.
func (d *disk) render(entry chartEntry) ([]*yaml.RNode, error) {
	if d.Helm == nil {
		return nil, tree.Errorf(entry.node, "helmCharts",
			"its deployer does not let kustomize run Helm; give the chart to the deployer, as helm: in fleet.yaml does")
	}
	chart, err := d.chartOf(entry)
	if err != nil {
		return nil, err
	}
	key := chartKey{chart.Source, chart.Namespace, entry.dir, tree.DigestOf(entry.node)}
	items, known := d.rendered[key]
	if !known {
		if items, err = d.Helm(chart); err == nil {
			d.rendered[key] = items
		}
	}
	return items, err
}

type chartKey struct {
	source         filters.Source
	namespace, dir string
	entry          tree.Digest
}

// chartOf finds an entry's chart and reads its values files, where kustomize would.
func (d *disk) chartOf(entry chartEntry) (HelmChart, error) {
	c := HelmChart{HelmChart: entry.HelmChart, Source: d.trace.record.Place(entry.source, entry.node)}
	c.Namespace = cmp.Or(c.Namespace, "default")
	c.ReleaseName = cmp.Or(c.ReleaseName, c.NameTemplate, "release-name")
	switch {
	case c.Name == "":
		return c, tree.Errorf(entry.node, "name", "is missing; it names the chart")
	case strings.Contains(c.NameTemplate, "{{") || c.NameTemplate != "" && entry.ReleaseName != "":
		return c, tree.Errorf(entry.node, "nameTemplate", "must be a plain name, and cannot stand beside releaseName")
	case !slices.Contains([]string{"", "merge", "override", "replace"}, c.ValuesMerge):
		return c, tree.Errorf(entry.node, "valuesMerge", "must be merge, override or replace")
	}
	home := cmp.Or(entry.ChartHome, types.HelmDefaultHome)
	if c.Repo != "" && c.Version != "" {
		home = path.Join(home, c.Name+"-"+c.Version)
	}
	home = path.Join(home, c.Name)
	switch dir, err := d.find(entry.dir, home); {
	case err == nil && d.files.IsDir(dir):
		if d.files.isRemote(entry.dir) && !d.staysInRemote(entry.dir, dir) {
			return c, tree.Errorf(entry.node, "chartHome", "%q %s", home, leavesRemote)
		}
		if c.ValuesFile == "" && !d.mayRead(entry.dir, dir) { // kustomize reads its values.yaml
			return c, tree.Errorf(entry.node, "chartHome", "%q %s", home, restricted)
		}
		if found, inside := d.files.find(dir); found != nil {
			c.Folder, dir = found.files.Folder, inside
		}
		c.Dir = dir
	case c.Repo == "":
		return c, tree.Errorf(entry.node, "", "there is no chart at %q, and no repo to take it from", home)
	case c.Version == "" && c.Devel:
		c.Remote = remotecache.NewReference(c.Repo, c.Name, ">0.0.0-0")
	default:
		c.Remote = remotecache.NewReference(c.Repo, c.Name, c.Version)
	}
	return c, d.readValues(entry, &c)
}
