// Package render takes a repository to each cluster's resources: it asks a source for the cluster's bundles,
// has them built, and runs Strata's own stages over all of them.
package render

import (
	"cmp"
	"errors"
	"io/fs"

	"sigs.k8s.io/kustomize/kyaml/yaml"

	"github.com/strata-krm/strata/filters"
	"github.com/strata-krm/strata/filters/managed"
	"github.com/strata-krm/strata/internal/build"
	"github.com/strata-krm/strata/internal/build/remotecache"
	"github.com/strata-krm/strata/internal/finding"
	"github.com/strata-krm/strata/internal/krm/host"
	"github.com/strata-krm/strata/internal/krm/selection"
	"github.com/strata-krm/strata/internal/kube/manifest"
	"github.com/strata-krm/strata/internal/source"
	"github.com/strata-krm/strata/internal/source/sources"
	"github.com/strata-krm/strata/internal/sys/folder"
	"github.com/strata-krm/strata/internal/yaml/yamlio"
)

// SourceOptions has a name of its own, so that Options can embed it.
type SourceOptions = source.Options

// BuildOptions does too.
type BuildOptions = build.Options

// Options say how a repository is read and rendered. All are optional.
type Options struct {
	SourceOptions
	BuildOptions
	// Estate, if it is set, names this reading of the directory among others. See Join.
	Estate string
	// Label stands before the path of each file in messages.
	Label string
	// Skip lists paths in the repository that are no part of it, such as the inventory's file.
	Skip []string
	// Twin is the version of the directory after a change, which is open already. Under one Label, the two share builds.
	Twin *Repository
	// Only has globs of the bundles to show. The others are rendered too, and are Hidden.
	Only []string
	// Configs were read from ConfigFile, and reach every bundle.
	Configs    []*yaml.RNode
	ConfigFile string
	// ReadBesideConfig returns a file that one of Configs names. It is safe for concurrent use.
	ReadBesideConfig func(name string) ([]byte, filters.Source, error)
	// OwnRandomness renders a chart that calls for randomness for each cluster, so that none has another's password.
	OwnRandomness bool
	// ForApplying says that the output is going to be applied. It then has no removal hooks, unless they are to be
	// kept, and is refused if it is not what the cluster would get.
	ForApplying, KeepRemovalHooks bool
	// AllowEmpty lets a stream have no document.
	AllowEmpty bool
	// Lookup gives templates what the repository lacks.
	Lookup managed.Lookup
}

// Repository is a directory of bundles. Each file is read once, when it is first
// needed, so the file system must stay open. It is safe for concurrent use.
type Repository struct {
	options Options
	folder  *folder.Folder
	source  source.Source
	builder *build.Builder
	// estates is set, and nothing else, if it is joined of several.
	estates []*Repository
}

// Open finds the bundles in fsys and reads their settings. A fault of one bundle is left for its Result.
func Open(fsys fs.FS, options Options) (*Repository, error) {
	given, err := readGiven(options)
	if err != nil {
		return nil, err
	}
	return open(fsys, options.withNestedRenders(fsys), given)
}

func open(fsys fs.FS, options Options, given []*selection.Config) (_ *Repository, err error) {
	options.Budget = cmp.Or(options.Budget, &yamlio.Budget{})
	if options.Charts == nil {
		options.Charts = remotecache.None("strata fetch DIR --charts CACHE")
	}
	options.Check = options.checker()
	r := &Repository{options: options, folder: folder.Open(fsys, options.Label, options.Budget, options.Skip)}
	r.builder = build.NewBuilder(r.folder, options.BuildOptions)
	if options.Twin != nil {
		r.builder.ShareCache(options.Twin.builder)
	}
	r.source, err = sources.Open(source.Repository{
		Options: options.SourceOptions, Folder: r.folder, Build: options.BuildOptions, Builder: r.builder, Given: given,
		IsOldSide: options.Twin != nil,
	})
	if err != nil {
		return nil, err
	}
	return r, nil
}

func readGiven(options Options) ([]*selection.Config, error) {
	var given []*selection.Config
	var faults []error
	at := finding.Position{File: options.ConfigFile}
	for _, item := range options.Configs {
		switch {
		case host.IsStrata(item):
			c, err := source.ReadConfig(item, filters.Origin{Source: at})
			given, faults = append(given, c), append(faults, err)
		case !host.IsManagedResource(item):
			faults = append(faults, at.At(item.YNode().Line).Messagef(manifest.IDOf(item), "",
				"a config must be a Strata or a ManagedResource"))
		}
	}
	return given, errors.Join(faults...)
}
