// Package kustomize builds a kustomization in memory, with no network. The only function that it runs is Strata.
package kustomize

import (
	"cmp"
	"errors"
	"fmt"
	"path"
	"path/filepath"
	"regexp"
	"slices"
	"strings"

	"sigs.k8s.io/kustomize/api/konfig"
	"sigs.k8s.io/kustomize/api/krusty"
	"sigs.k8s.io/kustomize/api/resmap"
	"sigs.k8s.io/kustomize/api/types"
	"sigs.k8s.io/kustomize/kyaml/yaml"

	"github.com/strata-krm/strata/filters"
	"github.com/strata-krm/strata/internal/build/remotecache"
	"github.com/strata-krm/strata/internal/kube/manifest"
	"github.com/strata-krm/strata/internal/secret"
	"github.com/strata-krm/strata/internal/sys/parallel"
	"github.com/strata-krm/strata/internal/yaml/tree"
	"github.com/strata-krm/strata/internal/yaml/yamlio"
)

// FileNames returns the names of a kustomization, the usual one first.
func FileNames() []string { return konfig.RecognizedKustomizationFileNames() }

// Request is one build.
type Request struct {
	// Files is nil if the build has only Edited and Resources, as a post-renderer does.
	Files Files
	// Kustomization is the path of the file to build. With Edited, the file need not exist.
	Kustomization string
	// Edited, if it is set, is built in place of that file's content.
	Edited *Edited
	// Unrestricted is kustomize's LoadRestrictionsNone: a kustomization may name any of the Files.
	Unrestricted bool

	// Resources, such as a chart's output, go first among the kustomization's, as in Fleet. They are only read.
	Resources []*yaml.RNode
	// Record knows the origins of the Resources. It is only read, and the Output's Record continues it.
	Record *filters.Record

	// Remote has the remote bases and files. If it is nil, they are refused.
	Remote remotecache.Sources
	// Helm renders helmCharts. If it is nil, they are refused.
	Helm Helm
	// Budget has the limits on input. It may be nil.
	Budget *yamlio.Budget
	// Function runs the Strata configs that are listed as plugins. If it is nil, they are refused.
	Function Function
}

// Output is what a build gave.
type Output struct {
	Items []*yaml.RNode
	// Record has the source of each item, what kustomize and Strata did to it, and their warnings.
	Record *filters.Record
	// Used has the files that the build read.
	Used map[string]bool
	// Configs has the place of each Strata config that was run.
	Configs []filters.Source
	// Entries are those of the kustomizations that kustomize lets match nothing.
	Entries []Entry
}

// needs is what a build takes beyond the usual. That shows only as its kustomizations are read.
type needs struct{ relay, ownSchema bool }

// errRestart ends a try at a build that has turned out to need more.
var errRestart = errors.New("the build must start again")

// Build runs a kustomization. After a fault, the Output still has the warnings. Builds may run side by side.
func Build(request Request) (Output, error) {
	if request.Files == nil {
		request.Files, request.Kustomization = noFiles{request.Edited.Source}, FileNames()[0]
	}
	rendered := map[chartKey][]*yaml.RNode{}
	for given := (needs{}); ; {
		d := newDisk(request, given)
		d.rendered = rendered
		output, err := d.run()
		if d.needs == given {
			return output, err
		}
		given = d.needs
	}
}

// restart ends this try, after d.needs has grown.
func (d *disk) restart() error {
	d.fault = cmp.Or(d.fault, errRestart)
	return errRestart
}

func (d *disk) run() (Output, error) {
	source := d.sourceOf(d.Kustomization)
	if d.needs.relay {
		var err error
		if d.relay, err = listen(d.call); err != nil {
			return Output{Record: d.trace.record}, source.Messagef(filters.ID{}, "",
				"to run Strata inside kustomize takes a temporary directory with a short path; set TMPDIR: %v", err)
		}
		d.root = filepath.ToSlash(d.relay.root)
	}
	d.enter()
	resources, err := d.build(path.Dir(d.Kustomization))
	if d.relay != nil {
		d.relay.close()
	}
	d.leave()
	var documents []*yaml.Node
	if err == nil {
		documents, err = asPrinted(resources)
	}
	output := Output{Record: d.trace.record, Used: d.used, Configs: d.configs}
	if err != nil {
		err = source.Messagef(filters.ID{}, "", "%s", d.explain(err))
	}
	if err = cmp.Or(d.fault, err); err != nil { // kustomize passes over some files that it cannot read
		return output, err
	}
	for _, document := range documents {
		d.restoreOrigins(document)
	}
	output.Items, err = d.trace.finish(documents, source)
	output.Entries = d.entries(output.Items)
	return output, err
}

// refusePanic, when it is deferred, makes an error of a panic of kustomize's.
func refusePanic(err *error) {
	if cause := recover(); cause != nil {
		*err = fmt.Errorf("it failed on this input: %v", cause)
	}
}

func (d *disk) build(dir string) (_ resmap.ResMap, err error) {
	defer refusePanic(&err)
	options := krusty.MakeDefaultOptions()
	options.Reorder = krusty.ReorderOptionUnspecified // the order that `kustomize build` prints
	if d.Unrestricted {
		options.LoadRestrictions = types.LoadRestrictionsNone
	}
	if d.relay != nil { // every plugin that is not built in has become the relay
		options.PluginConfig.PluginRestrictions = types.PluginRestrictionsNone
		options.PluginConfig.FnpLoadingOptions.EnableExec = true
	}
	return krusty.MakeKustomizer(options).Run(d, path.Join(d.root, dir))
}

// asPrinted returns the data that `kustomize build` prints, which goes through JSON. That needs no globals.
func asPrinted(built resmap.ResMap) ([]*yaml.Node, error) {
	resources := built.Resources()
	documents, faults := make([][]*yaml.Node, len(resources)), make([]error, len(resources))
	parallel.Each(len(resources), func(i int) {
		defer refusePanic(&faults[i])
		var text []byte
		if text, faults[i] = resources[i].MarshalJSON(); faults[i] == nil {
			documents[i], faults[i] = yamlio.Parse(text)
		}
		if faults[i] != nil {
			faults[i] = fmt.Errorf("%s: %w", manifest.IDOf(&resources[i].RNode), faults[i])
			return
		}
		tree.Walk(documents[i][0], func(n *yaml.Node) {
			if n.Line = 0; strings.Contains(n.Value, "\n") { // the lines of an inline patch count only in such a block
				n.Style = yaml.LiteralStyle
			}
		})
	})
	return slices.Concat(documents...), cmp.Or(faults...)
}

// kustomize spells out such a line of an env file, in numbers and as text.
var undecodedLine = regexp.MustCompile(`(?s)line \[[\d ]*\] has invalid utf8.*`)

// explain turns kustomize's error into one line in the user's paths. Some of its errors print whole resources.
func (d *disk) explain(err error) string {
	if strings.Contains(err.Error(), "validator shouldn't modify the resource map") { // the rest is a dump of resources
		return "kustomize: a validator must change nothing, and kustomize itself annotates the resources for the " +
			"first function that it runs; list the config under transformers:"
	}
	text := undecodedLine.ReplaceAllString(err.Error(), "a line is not UTF-8; save the file as UTF-8")
	text = d.files.inUsersWords(secret.Text(text, d.secrets, nil), d.root)
	return "kustomize: " + strings.Join(strings.Fields(text), " ")
}
