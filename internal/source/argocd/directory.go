package argocd

import (
	"bytes"
	"errors"
	"path"
	"slices"

	"github.com/gobwas/glob"
	"sigs.k8s.io/kustomize/kyaml/yaml"

	"github.com/strata-krm/strata/filters"
	"github.com/strata-krm/strata/internal/build"
	"github.com/strata-krm/strata/internal/finding"
	"github.com/strata-krm/strata/internal/kube/manifest"
	"github.com/strata-krm/strata/internal/sys/folder"
	"github.com/strata-krm/strata/internal/yaml/tree"
	"github.com/strata-krm/strata/internal/yaml/yamlio"
)

type directoryOptions struct {
	Recurse                bool       `json:"recurse"`
	Include                string     `json:"include"`
	Exclude                string     `json:"exclude"`
	DisableExtensionFilter bool       `json:"disableExtensionFilter"`
	Jsonnet                *yaml.Node `json:"jsonnet"`
}

// list returns the files that Argo CD reads below dir. It enters only the directories for which enters holds.
func (o directoryOptions) list(
	files *folder.Folder, dir *folder.Entry, enters func(*folder.Entry) bool,
) ([]string, error) {
	// In these patterns * crosses /. Argo CD takes one that is not valid to match nothing.
	matcher := func(pattern string) func(string) bool {
		if compiled, err := glob.Compile(pattern); err == nil {
			return compiled.Match
		}
		return func(string) bool { return false }
	}
	includes, excludes := matcher(o.Include), matcher(o.Exclude)
	var names []string
	var walk func(*folder.Entry) error
	walk = func(at *folder.Entry) error {
		children, err := files.Children(at)
		for _, child := range children {
			name, _ := folder.Inside(dir.Path, child.Path)
			isManifest := slices.Contains([]string{".yaml", ".yml", ".json", ".jsonnet"}, path.Ext(name))
			switch {
			case child.IsDir && o.Recurse && !child.IsLink && enters(child):
				err = errors.Join(err, walk(child))
			case child.IsDir, !isManifest && !o.DisableExtensionFilter, excludes(name), o.Include != "" &&
				!includes(name):
			default:
				text, readErr := files.Read(child)
				if err = errors.Join(err, readErr); !bytes.Contains(text, []byte("+argocd:skip-file-rendering")) {
					names = append(names, child.Path)
				}
			}
		}
		return err
	}
	err := walk(dir)
	return names, err
}

// manifests is the step that reads the files of a directory.
type manifests struct{ Files []string }

// Run adds their resources to the job's Items.
func (m manifests) Run(job *build.Job) error {
	var faults []error
	for _, name := range m.Files {
		origin := filters.Origin{Source: job.Files.Source(name), Path: job.Claim(name)}
		items, err := readManifest(job, name, origin)
		job.Items, faults = append(job.Items, items...), append(faults, origin.Source.Locate(finding.ID{}, err))
	}
	return errors.Join(faults...)
}

func readManifest(job *build.Job, name string, origin filters.Origin) ([]*yaml.RNode, error) {
	text, err := job.Files.Read(job.Files.Find(name))
	if err != nil {
		return nil, err
	}
	documents, repeated, err := job.Budget.Fresh().ParseLastWins(text)
	documents = slices.DeleteFunc(documents, tree.IsNull)
	isJSON := path.Ext(name) == ".json"
	startsAsResource := len(documents) > 0 && tree.Text(documents[0], "kind") != ""
	if !startsAsResource && !isJSON && !hasKeys(text, "apiVersion", "kind", "metadata") {
		if len(documents) > 0 && tree.Get(documents[0], "apiVersion") != nil &&
			tree.Get(documents[0], "metadata") != nil {
			job.Record.Warn(origin.Source.Messagef(finding.ID{}, "",
				"has no kind, so Argo CD passes over this file").WithCode(finding.NothingDeployed))
		}
		return nil, nil // Argo CD passes over such a file, valid YAML or not
	}
	if err != nil {
		return nil, err
	} else if isJSON && len(documents) > 1 {
		return nil, tree.Errorf(documents[1], "", "Argo CD reads only one object from a JSON file")
	}
	for _, key := range repeated {
		job.Record.Warn(origin.Source.Place(key).WithCode(finding.RepeatedKey))
	}
	items, err := manifest.Unpack(documents)
	for _, item := range items {
		job.Record.SetOrigin(item, origin)
		job.Record.WarnOfSyntax(origin.Source, manifest.IDOf(item), item.YNode())
	}
	return items, err
}

func hasKeys(text []byte, keys ...string) bool {
	text, _ = yamlio.Text(text)
	return !slices.ContainsFunc(keys, func(key string) bool { return !bytes.Contains(text, []byte(key+":")) })
}
