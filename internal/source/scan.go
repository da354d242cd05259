package source

import (
	"bytes"
	"maps"
	"path"
	"regexp"
	"slices"
	"strings"

	"sigs.k8s.io/kustomize/kyaml/yaml"

	"github.com/strata-krm/strata/internal/build/kustomize"
	"github.com/strata-krm/strata/internal/finding"
	"github.com/strata-krm/strata/internal/krm/fleetapi"
	"github.com/strata-krm/strata/internal/kube/manifest"
	"github.com/strata-krm/strata/internal/sys/folder"
	"github.com/strata-krm/strata/internal/sys/parallel"
	"github.com/strata-krm/strata/internal/yaml/tree"
	"github.com/strata-krm/strata/internal/yaml/yamlio"
)

// Guess is an estate that a repository seems to have: the flags with which a run would read it.
type Guess struct {
	// Name tells it from the other guesses of its Kind. It may be "".
	Name string
	// Globs are for the Kind's flag, Clusters for --clusters, and URLs for --repo-url.
	Globs, Clusters, URLs []string
	// Starter is the text of a --clusters file to write, if the repository has none.
	Starter string
	// MissesOverlays is set if it is certain that the Kind deploys few of the repository's overlays.
	MissesOverlays bool
	// Unrestricted is set if kustomize's load restriction must be lifted.
	Unrestricted bool
	// Notes tell the user what is guessed, each in a sentence with no full stop.
	Notes []string
}

// Scan is a look at all the YAML files of a repository, for Kind.Detect. It builds nothing, and passes over
// links, hidden files, tests, and files that it cannot read.
type Scan struct {
	Options
	Folder *folder.Folder
	// Kustomizations has the document of each directory that has one.
	Kustomizations map[string]*yaml.Node

	files []*folder.Entry
	// includers has, for each path that kustomizations name, their directories.
	includers map[string][]string
}

// Found is an object in a file.
type Found struct {
	Path string
	ID   finding.ID
	Item *yaml.RNode
}

// NewScan lists the files, and reads the kustomizations.
func NewScan(files *folder.Folder, options Options) *Scan {
	s := &Scan{Options: options, Folder: files, Kustomizations: map[string]*yaml.Node{}, includers: map[string][]string{}}
	s.visit(files.Root())
	return s
}

// IsPassedOver reports whether an entry is hidden, a link, or a directory that holds tests or documents by its name.
func IsPassedOver(entry *folder.Entry) bool {
	return entry.IsHidden() || entry.Err != nil || entry.Real != entry.Path || entry.IsDir && slices.Contains(
		[]string{"docs", "e2e", "examples", "hack", "node_modules", "samples", "testdata", "tests", "vendor"}, entry.Name())
}

func (s *Scan) visit(dir *folder.Entry) {
	if dir.Path != "." && s.Folder.FirstFile(dir, "chainsaw-test.yaml", "kuttl-test.yaml", "kyverno-test.yaml") != nil {
		return // the manifests here are a test's
	}
	if file := s.Folder.FirstFile(dir, kustomize.FileNames()...); file != nil {
		s.addKustomization(dir.Path, append(s.documents(file, ""), tree.Map())[0])
	}
	children, _ := s.Folder.Children(dir)
	for _, child := range children {
		switch {
		case IsPassedOver(child):
		case child.IsDir && !s.Folder.IsOutput(child):
			s.visit(child)
		case !child.IsDir && fleetapi.MayHoldManifests(child.Path):
			s.files = append(s.files, child)
		}
	}
}

func (s *Scan) addKustomization(dir string, document *yaml.Node) {
	s.Kustomizations[dir] = document
	for _, key := range []string{"resources", "bases", "components", "transformers", "generators", "validators"} {
		for _, entry := range tree.Items(document, key) {
			if named := s.Folder.Find(path.Join(dir, entry.Value)); named != nil && named.Real != dir {
				s.includers[named.Real] = append(s.includers[named.Real], dir)
			}
		}
	}
}

// documents returns those of a file that may hold a text.
func (s *Scan) documents(file *folder.Entry, holding string) []*yaml.Node {
	data, _ := s.Folder.Read(file)
	if isUTF16 := bytes.IndexByte(data, 0) >= 0; !isUTF16 && !bytes.Contains(data, []byte(holding)) {
		return nil
	}
	documents, _ := yamlio.Parse(data)
	return documents
}

// Find returns the objects of an API group, in order of path.
func (s *Scan) Find(group string) []Found {
	return slices.DeleteFunc(s.Mentioning(group+"/"), func(found Found) bool { return found.ID.Group != group })
}

// Mentioning returns all objects of the files that may hold a text, in order of path.
func (s *Scan) Mentioning(text string) []Found {
	found := make([][]Found, len(s.files))
	parallel.Each(len(s.files), func(i int) {
		items, _ := manifest.Unpack(s.documents(s.files[i], text))
		for _, item := range items {
			found[i] = append(found[i], Found{s.files[i].Path, manifest.IDOf(item), item})
		}
	})
	return slices.Concat(found...)
}

// Matching returns the paths of the files whose text has a pattern.
func (s *Scan) Matching(pattern *regexp.Regexp) (names []string) {
	for _, file := range s.files {
		if data, _ := s.Folder.Read(file); pattern.Match(data) {
			names = append(names, file.Path)
		}
	}
	return names
}

// Holding returns the files that have one of some names.
func (s *Scan) Holding(names ...string) []*folder.Entry {
	return slices.DeleteFunc(slices.Clone(s.files), func(file *folder.Entry) bool {
		return !slices.Contains(names, file.Name())
	})
}

// IsIncluded reports whether a kustomization names a file or a directory.
func (s *Scan) IsIncluded(name string) bool { return len(s.includers[name]) > 0 }

// TopsOf returns the directories whose kustomization takes in a path, at any depth, and is included by none.
func (s *Scan) TopsOf(name string) []string {
	tops, seen := map[string]bool{}, map[string]bool{}
	for queue := slices.Clone(s.includers[name]); len(queue) > 0; queue = queue[1:] {
		if dir := queue[0]; !seen[dir] {
			seen[dir], queue = true, append(queue, s.includers[dir]...)
			if !s.IsIncluded(dir) {
				tops[dir] = true
			}
		}
	}
	return slices.Sorted(maps.Keys(tops))
}

// NeedsUnrestricted reports whether some kustomization names a file outside its directory.
func (s *Scan) NeedsUnrestricted() (needs bool) {
	for dir, document := range s.Kustomizations {
		tree.Walk(document, func(n *yaml.Node) {
			name := n.Value[strings.LastIndex(n.Value, "=")+1:] // a generator's file may come as KEY=PATH
			if strings.HasPrefix(path.Clean(name), "../") {
				entry := s.Folder.Find(path.Join(dir, name))
				needs = needs || entry != nil && !entry.IsDir
			}
		})
	}
	return needs
}
