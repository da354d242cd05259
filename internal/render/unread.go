package render

import (
	"bytes"
	"path"
	"slices"

	"sigs.k8s.io/kustomize/kyaml/yaml"

	"github.com/strata-krm/strata/internal/build"
	"github.com/strata-krm/strata/internal/build/kustomize"
	"github.com/strata-krm/strata/internal/finding"
	"github.com/strata-krm/strata/internal/krm/fleetapi"
	"github.com/strata-krm/strata/internal/kube/manifest"
	"github.com/strata-krm/strata/internal/source"
	"github.com/strata-krm/strata/internal/sys/folder"
	"github.com/strata-krm/strata/internal/yaml/yamlio"
)

// Unexplored names a part of the result that may deploy files of the repository at which the render has not
// arrived: a bundle that has failed or is not followed. It returns "" if there is none. A Helm release is taken to
// name no files beyond its chart and its values, and a bundle whose path does not exist deploys nothing.
func (r *Result) Unexplored() string {
	mayHideFiles := func(fault finding.Finding) bool { return fault.Code != finding.MissingPath }
	for _, b := range r.Bundles {
		if slices.ContainsFunc(finding.Split(b.Err), mayHideFiles) && !b.UsesHelm() {
			return b.ID
		}
	}
	return r.notFollowed
}

// UnreadChanges returns the changed files that look deployable, and that no render of either side has read so far.
func UnreadChanges(old, current *Repository) (unread []finding.Position) {
	var all []*folder.Folder
	holdsGitRepo := map[string]bool{} // those are read before a folder is opened
	for _, estate := range slices.Concat(old.Estates(), current.Estates()) {
		all = append(all, estate.folder)
		for _, repo := range estate.options.Inventory.GitRepos {
			holdsGitRepo[repo.File] = true
		}
	}
	before, after := all[0], all[len(all)-1]
	changed := after.ChangedBelow(before, ".", func(entry *folder.Entry) bool {
		isReadOrSkipped := func(f *folder.Folder) bool { return f.HasRead(entry) || f.Skips(entry) }
		return !source.IsPassedOver(entry) && !slices.ContainsFunc(all, isReadOrSkipped) &&
			(entry.IsDir || path.Ext(entry.Path) != ".md")
	})
	for _, name := range changed {
		if at := after.Source(name); !holdsGitRepo[at.File] && (looksDeployable(before, name) || looksDeployable(after, name)) {
			unread = append(unread, at)
		}
	}
	return unread
}

// looksDeployable reports whether a file holds a resource, lies in a chart below the top, is a kustomization, or is
// named by one above it.
func looksDeployable(files *folder.Folder, name string) bool {
	file := files.Find(name)
	if file == nil {
		return false
	}
	for dir := path.Dir(name); dir != "."; dir = path.Dir(dir) {
		if files.FirstFile(files.Find(dir), build.ChartFile) != nil {
			return true
		}
		if kustomization := files.FirstFile(files.Find(dir), kustomize.FileNames()...); kustomization != nil {
			text, _ := files.Read(kustomization)
			if kustomization == file || bytes.Contains(text, []byte(file.Name())) {
				return true
			}
		}
	}
	if !fleetapi.MayHoldManifests(name) {
		return false
	}
	text, _ := files.Read(file)
	documents, _ := yamlio.Parse(text)
	return slices.ContainsFunc(documents, func(document *yaml.Node) bool { return manifest.Check(document) == nil })
}
