package argocd

import (
	"cmp"
	"errors"
	"io/fs"
	"path"
	"slices"
	"strings"

	"github.com/strata-krm/strata/internal/build"
	"github.com/strata-krm/strata/internal/build/kustomize"
	"github.com/strata-krm/strata/internal/finding"
	"github.com/strata-krm/strata/internal/model"
	"github.com/strata-krm/strata/internal/source"
	"github.com/strata-krm/strata/internal/sys/folder"
	"github.com/strata-krm/strata/internal/yaml/tree"
)

// bundleOf returns an Application as a bundle. Its faults are those of its inputs.
func (w *walk) bundleOf(a *application) *source.Bundle {
	b := &source.Bundle{
		Bundle: model.Bundle{
			ID: a.bundleID(), Name: model.Qualified(a.id.Namespace, a.id.Name), Source: a.at(""),
			Home:     w.Folder.Source("."),
			Deployed: true, Namespace: cmp.Or(a.Destination.Namespace, "default"),
			Lifecycle: a.lifecycle(), Options: a.options(), Implied: a.implied(), Explain: a.explanation(),
		},
		Object: w.nameOf(a.object), Inputs: &build.Inputs{Policy: w.policy}, Warnings: a.warnings,
	}
	if b.Parents = a.parents(); a.set != nil {
		b.Parents = append(b.Parents, standInID(a.set.object))
	}
	err := a.faults
	if err == nil {
		err = a.place(w.addSteps(b, a))
	}
	if b.Inputs.Dir = cmp.Or(b.Dir, b.ID); err != nil {
		b.Inputs.Steps, b.Inputs.Faults = nil, finding.Split(err)
	}
	return b
}

// bundleID is the Application's name, unless that is not fit to be a path.
func (a *application) bundleID() string {
	if name := a.id.Name; fs.ValidPath(name) && name != rootID && !strings.Contains(name, "/") {
		return name
	}
	return "@invalid"
}

func (w *walk) addSteps(b *source.Bundle, a *application) error {
	sources, fields := a.sources()
	switch {
	case a.SourceHydrator != nil:
		return a.notFollowed("it deploys what the source hydrator pushes")
	case len(sources) == 0:
		return tree.Errorf(nil, "spec", "needs source or sources")
	}
	var faults []error
	for i, s := range sources {
		p := &part{walk: w, app: a, appSource: s, field: fields[i], warnings: &b.Warnings}
		if len(a.Sources) > 0 && s.Path == "" && s.Chart == "" { // it is there for its ref
			continue
		}
		step, style, err := p.step()
		end := endOfSource{}
		if p.Helm != nil {
			end = endOfSource{SkipCRDs: p.Helm.SkipCRDs, SkipTests: p.Helm.SkipTests}
		}
		b.Inputs.Steps, b.Style, faults = append(b.Inputs.Steps, step, end), cmp.Or(b.Style, style), append(faults, err)
		if p.dir != nil && p.files.isAtHand() {
			b.Dir = cmp.Or(b.Dir, p.dir.Path)
		}
	}
	b.Inputs.Steps = append(b.Inputs.Steps, targets{Namespace: a.Destination.Namespace,
		Source: a.lineOf("spec.destination")})
	return errors.Join(faults...)
}

// part is one source of an Application. Its faults have a field of the Application, or a place of their own.
type part struct {
	*walk
	app *application
	appSource
	field    tree.Path
	warnings *[]finding.Finding
	// files and dir are nil for a chart of a Helm repository.
	files checkout
	dir   *folder.Entry
	// overriddenAt is the last file that has overridden the source, if any has.
	overriddenAt finding.Position
}

func (p *part) step() (build.Step, model.Style, error) {
	if err := mustBeText(tree.Get(p.Node, "targetRevision"), p.field.Key("targetRevision")); err != nil {
		return nil, "", err
	} else if p.RepoURL == "" || p.Path == "" && p.Chart == "" {
		return nil, "", tree.Errorf(nil, p.field, "needs repoURL, and path or chart")
	}
	if p.Plugin != nil { // known without its files, which need not be fetched then
		if p.isOwn(p.RepoURL) && p.Path != "" { // a diff asks whether they change
			p.files, p.dir = checkout{Folder: p.Folder}, p.Folder.Find(path.Clean(p.Path))
		}
		return nil, "", p.app.notFollowed("a config management plugin builds it")
	}
	if p.Chart != "" {
		step, err := p.helmStep()
		return step, model.Helm, err
	}
	if err := p.open(); err != nil {
		return nil, "", err
	}
	style, err := p.style()
	var step build.Step
	switch {
	case err != nil:
	case style == model.Helm:
		step, err = p.helmStep()
	case style == model.Kustomize:
		step, err = p.kustomizeStep()
	default:
		step, err = p.directoryStep()
	}
	return p.files.within(step), style, err
}

// open finds the source's directory, and applies the overrides that lie there.
func (p *part) open() (err error) {
	if p.files, err = p.checkout(p.RepoURL, p.TargetRevision, p.app.at(p.field.Key("repoURL"))); err != nil {
		return err
	}
	name := path.Clean(p.Path)
	if !fs.ValidPath(name) {
		return tree.Errorf(nil, p.field.Key("path"), "%q must be a relative path inside the repository", p.Path)
	}
	p.dir = p.files.Find(name)
	if p.dir != nil && p.dir.Err != nil {
		return p.dir.Err
	} else if p.dir == nil || !p.dir.IsDir {
		p.dir = nil
		return missing(p.files.Folder, p.field.Key("path"), "directory", name)
	}
	if children, _ := p.files.Children(p.dir); p.files.remote.OCI != "" && len(children) == 1 &&
		styleOf(p.files.Folder, children[0]) == model.Helm { // Argo CD unpacks a chart without its top directory
		p.dir = children[0]
	}
	if p.files.isAtHand() && p.IsSubmodule != nil {
		if children, _ := p.files.Children(p.dir); len(children) == 0 && p.IsSubmodule(name) {
			return tree.Errorf(nil, p.field.Key("path"), "%s is an empty submodule; run `git submodule update --init`",
				name)
		}
	}
	return p.override()
}

// missing says that a repository lacks a path, and offers a near name for the first segment that it lacks.
func missing(files *folder.Folder, field tree.Path, what, name string) error {
	lacking := name
	for files.Find(path.Dir(lacking)) == nil {
		lacking = path.Dir(lacking)
	}
	children, _ := files.Children(files.Find(path.Dir(lacking)))
	names := make([]string, len(children))
	for i, child := range children {
		names[i] = child.Name()
	}
	fault := tree.Errorf(nil, field, "there is no %s %s", what, files.Source(name)).WithCode(finding.MissingPath)
	return fault.Suggesting(finding.NamesOf(names).Nearest(path.Base(lacking)))
}

// style is the tool that the source has options for, or else the one that its files are for.
func (p *part) style() (model.Style, error) {
	// Argo CD drops a block in which nothing is set.
	isSet := func(key string) bool {
		for _, value := range tree.Pairs(tree.Get(p.Node, key)) {
			if text := tree.JSON(value); !slices.Contains([]string{"null", "false", `""`, "[]", "{}"}, text) {
				return true
			}
		}
		return false
	}
	styles := map[string]model.Style{"helm": model.Helm, "kustomize": model.Kustomize, "directory": model.Plain}
	given := slices.DeleteFunc([]string{"helm", "kustomize", "directory"}, func(key string) bool { return !isSet(key) })
	switch {
	case p.Plugin != nil:
		return "", p.app.notFollowed("a config management plugin builds it")
	case len(given) > 1:
		return "", tree.Errorf(nil, p.field, "has options for %s; Argo CD takes only one", strings.Join(given, " and "))
	case len(given) == 1:
		return styles[given[0]], nil
	}
	return styleOf(p.files.Folder, p.dir), nil
}

func styleOf(files *folder.Folder, dir *folder.Entry) model.Style {
	switch {
	case files.FirstFile(dir, kustomize.FileNames()...) != nil:
		return model.Kustomize
	case files.FirstFile(dir, build.ChartFile) != nil:
		return model.Helm
	}
	return model.Plain
}

func (p *part) directoryStep() (build.Step, error) {
	options := cmp.Or(p.Directory, &directoryOptions{})
	names, err := options.list(p.files.Folder, p.dir, func(*folder.Entry) bool { return true })
	if slices.ContainsFunc(names, func(name string) bool { return path.Ext(name) == ".jsonnet" }) {
		return nil, p.app.notFollowed("it has Jsonnet")
	}
	return manifests{Files: names}, err
}

func (p *part) kustomizeStep() (build.Step, error) {
	if styleOf(p.files.Folder, p.dir) != model.Kustomize {
		return nil, missing(p.files.Folder, p.field.Key("kustomize"), "file",
			path.Join(p.dir.Path, kustomize.FileNames()[0]))
	}
	step := kustomizeStep(p.files.Folder, p.dir, p.unrestricted)
	if p.Kustomize != nil {
		step.Edit = edits{Options: p.Kustomize.withVariables(p.environment()), Source: p.optionsAt("kustomize")}
	}
	return step, nil
}

func kustomizeStep(files *folder.Folder, dir *folder.Entry, unrestricted bool) build.Kustomize {
	file := path.Join(dir.Real, files.FirstFile(dir, kustomize.FileNames()...).Name())
	return build.Kustomize{View: build.WholeTree{}, Top: ".", File: file, Unrestricted: unrestricted, ClusterAPIs: true}
}
