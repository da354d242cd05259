package flux

import (
	"cmp"
	"io/fs"
	"path"
	"slices"

	"sigs.k8s.io/kustomize/kyaml/yaml"

	"github.com/strata-krm/strata/internal/build"
	"github.com/strata-krm/strata/internal/build/kustomize"
	"github.com/strata-krm/strata/internal/finding"
	"github.com/strata-krm/strata/internal/sys/folder"
	"github.com/strata-krm/strata/internal/yaml/tree"
)

// kustomizeStep builds a directory of a source as kustomize-controller does.
type kustomizeStep struct {
	Mounts []mount
	Path   string
	// Asker has the place, the object and the field that name the path.
	Asker finding.Finding
	Edits edits
}

func (s kustomizeStep) Run(job *build.Job) error {
	files, err := openArchive(job, s.Mounts)
	if err != nil {
		return err
	}
	if !fs.ValidPath(s.Path) || !files.hasFileIn(s.Path) {
		return s.missing(files)
	}
	shared := directoryStep{Mounts: s.Mounts, Path: s.Path, Edits: s.Edits}
	if shared.File = kustomize.Find(files, s.Path); shared.File == "" {
		shared.File = path.Join(s.Path, kustomize.FileNames()[0])
		shared.GeneratedAt = cmp.Or(s.Asker.Source, files.Source(s.Path))
	}
	return job.RunShared(shared)
}

func (s kustomizeStep) missing(files archive) error {
	fault := s.Asker
	fault.Source, fault.Text = cmp.Or(fault.Source, files.Source(s.Path)), s.Path+" "+files.Lacks(s.Path)
	siblings, _ := files.children(path.Dir(s.Path)) // without them, the fault only lacks the hint
	if !slices.Contains(siblings, path.Base(s.Path)) {
		fault = fault.Suggesting(finding.NamesOf(siblings).Nearest(path.Base(s.Path)))
	}
	return fault.WithCode(finding.MissingPath)
}

// directoryStep is the run of kustomize itself. Kustomizations share it, whatever their names and variables.
type directoryStep struct {
	Mounts     []mount
	Path, File string
	// GeneratedAt stands in messages for a File that does not exist.
	GeneratedAt finding.Position
	Edits       edits
}

func (s directoryStep) Run(job *build.Job) error {
	files, err := openArchive(job, s.Mounts)
	if err != nil {
		return err
	}
	return build.Kustomize{
		View: files, Top: ".", File: s.File, Edit: editor{s, files}, Unrestricted: true, Plain: true,
	}.Run(job)
}

type editor struct {
	directoryStep
	files archive
}

// Edit returns the directory's kustomization, or one of all its manifests, with the object's edits.
func (e editor) Edit(_ kustomize.Files, file string) (edited *kustomize.Edited, err error) {
	if e.files.IsFile(file) {
		edited, err = kustomize.Edit(e.files, file)
		// Flux asks for these so that kustomize does not call the file empty.
		if err == nil && len(tree.Items(edited.Document, "resources")) == 0 {
			tree.Set(edited.Document, "buildMetadata", tree.List(tree.String("originAnnotations")))
		}
	} else {
		edited = kustomize.Generate(e.GeneratedAt)
		err = e.listManifests(e.Path, tree.Get(edited.Document, "resources"))
	}
	if err != nil {
		return nil, err
	}
	return edited, e.Edits.apply(edited, func(component string) bool { return e.files.IsDir(path.Join(e.Path, component)) })
}

// listManifests adds each YAML file below dir to a list, and each directory with a kustomization as a whole.
func (e editor) listManifests(dir string, resources *yaml.Node) error {
	names, err := e.files.children(dir)
	for i := 0; err == nil && i < len(names); i++ {
		name := path.Join(dir, names[i])
		if e.files.IsDir(name) && kustomize.Find(e.files, name) == "" {
			err = e.listManifests(name, resources)
		} else if e.files.IsDir(name) || e.files.IsFile(name) && slices.Contains([]string{".yaml", ".yml"}, path.Ext(name)) {
			inside, _ := folder.Inside(e.Path, name)
			resources.Content = append(resources.Content, tree.String("./"+inside))
		}
	}
	return err
}
