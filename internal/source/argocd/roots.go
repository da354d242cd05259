package argocd

import (
	"cmp"
	"errors"
	"path"
	"slices"

	"github.com/strata-krm/strata/internal/build"
	"github.com/strata-krm/strata/internal/build/kustomize"
	"github.com/strata-krm/strata/internal/finding"
	"github.com/strata-krm/strata/internal/model"
	"github.com/strata-krm/strata/internal/source"
	"github.com/strata-krm/strata/internal/sys/folder"
)

// rootID is the ID of the bundle that has the roots' own resources.
const rootID = "."

// rootBundle returns what someone applies by hand to start Argo CD off, less the resources in without.
func (w *walk) rootBundle(without map[finding.ID]bool) (*source.Bundle, error) {
	at := w.Folder.Source(".")
	b := &source.Bundle{
		Bundle: model.Bundle{
			ID: rootID, Name: rootID, Source: at, Home: at, Deployed: true,
			Namespace: cmp.Or(w.Build.Namespace, "argocd"),
		},
		Inputs: &build.Inputs{Dir: ".", Policy: w.policy},
	}
	var faults []error
	for _, name := range w.Roots[flag] {
		entries := []*folder.Entry{w.Folder.Find(folder.FromRoot(name))}
		if entries[0] == nil {
			entries, _, _ = w.Folder.Glob(name)
		}
		if len(entries) == 0 && !w.IsOldSide {
			faults = append(faults, finding.Position{Stream: "--" + flag}.Messagef(finding.ID{}, "",
				"there is no %s; give a path inside %s", name, at))
		}
		for _, entry := range entries {
			step, style, err := w.rootStep(entry, b.Namespace)
			b.Inputs.Steps, b.Style = append(b.Inputs.Steps, step, endOfSource{}), cmp.Or(b.Style, style)
			faults = append(faults, err)
		}
	}
	b.Inputs.Steps = append(b.Inputs.Steps, targets{Verbatim: true, Without: without})
	return b, errors.Join(faults...)
}

func (w *walk) rootStep(entry *folder.Entry, namespace string) (build.Step, model.Style, error) {
	if entry.Err != nil {
		return nil, "", entry.Err
	}
	if slices.Contains(kustomize.FileNames(), entry.Name()) && !entry.IsDir {
		entry = w.Folder.Find(path.Dir(entry.Path))
	}
	switch style := styleOf(w.Folder, entry); {
	case !entry.IsDir:
		return manifests{Files: []string{entry.Path}}, model.Plain, nil
	case style == model.Kustomize:
		return kustomizeStep(w.Folder, entry, w.unrestricted), style, nil
	case style == model.Helm:
		return build.Chart{Location: build.ChartLocation{Path: entry.Path}, Release: build.Release{
			Source: w.Folder.Source(entry.Path), Name: "root", Namespace: namespace,
			Template: &build.Template{ClusterAPIs: true},
		}}, style, nil
	}
	// A chart or a kustomization below is some Application's source.
	isPlain := func(dir *folder.Entry) bool { return !dir.IsHidden() && styleOf(w.Folder, dir) == model.Plain }
	names, err := directoryOptions{Recurse: true, Exclude: "*.jsonnet"}.list(w.Folder, entry, isPlain)
	return manifests{Files: names}, model.Plain, err
}
