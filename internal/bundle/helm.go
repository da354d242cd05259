package bundle

import (
	"cmp"
	"errors"
	"fmt"
	"io/fs"
	"path"
	"slices"
	"strings"
	"sync"

	"github.com/strata-krm/strata/filters"
	"github.com/strata-krm/strata/internal/build/chart"
	"github.com/strata-krm/strata/internal/build/chartcache"
	"github.com/strata-krm/strata/internal/finding"
	"github.com/strata-krm/strata/internal/krm/fleetapi"
	"github.com/strata-krm/strata/internal/sys/folder"
)

// chartChoice is where a bundle's chart is. The zero value is no chart.
type chartChoice struct {
	// local is a directory or an archive in the repository.
	local  *folder.Entry
	remote chartcache.Reference
	source filters.Source
}

func (c chartChoice) found() bool { return c.local != nil || c.remote != chartcache.Reference{} }

func (b *bundle) chooseChart(resolution fleetapi.Resolution, record *filters.Record) (chartChoice, error) {
	helm := resolution.Helm
	name, source := helm.Chart.Value, b.selected.SourceOf(cmp.Or(helm.Chart, helm.Repo).Place)
	fault := func(format string, args ...any) filters.Message {
		return source.Messagef(filters.ID{}, "helm.chart", format, args...)
	}
	scheme, _, isAddress := strings.Cut(name, "://")
	switch {
	case name == "" && helm.Repo.Value == "":
		if b.files[chartFile] == nil {
			return chartChoice{}, nil
		}
		return chartChoice{local: b.root, source: b.repo.folder.Source(path.Join(b.dir, chartFile))}, nil
	case strings.HasPrefix(helm.Repo.Value, "oci://"): // Fleet takes it for the whole address, whatever helm.chart says
		return chartChoice{remote: chartcache.NewReference("", helm.Repo.Value, helm.Version.Value),
			source: b.selected.SourceOf(helm.Repo.Place)}, nil
	case isAddress && scheme != "http" && scheme != "https" && scheme != "oci" || strings.HasPrefix(name, "git@"):
		return chartChoice{}, fault("a remote chart must come from a chart repository, an OCI registry " +
			"or the URL of an archive; copy this one into the bundle")
	case name == "":
		return chartChoice{}, fault("is missing; helm.repo needs the name of a chart")
	case isAddress || helm.Repo.Value != "":
		return chartChoice{remote: chartcache.NewReference(helm.Repo.Value, name, helm.Version.Value), source: source},
			nil
	}

	at := path.Join(b.dir, name)
	if !fs.ValidPath(at) {
		return chartChoice{}, fault("%q is outside the directory; Fleet would deploy nothing from it", name)
	}
	entry := b.find(at)
	switch _, inside := folder.Inside(b.dir, at); {
	case entry == nil:
		return chartChoice{}, fault("there is no %q in the bundle; for a remote chart, set helm.repo too", name)
	case entry.Err != nil:
		return chartChoice{}, entry.Err
	case entry.IsDir && b.repo.folder.Child(entry, chartFile) == nil:
		return chartChoice{}, record.Mistake(fault(
			"there is no %s in %q, so Fleet would deploy the bundle without the chart",
			chartFile, name).WithCode(finding.MissingChart))
	case !inside || !entry.IsDir || !b.dirs[at]:
		b.warnOfFleet(record, fault("%q is rendered; Fleet would deploy nothing from it, "+
			"since it is not a directory that the bundle loads", name).WithCode(finding.FleetFiles))
	}
	return chartChoice{local: entry, source: source}, nil
}

// loadChart loads a chart once, for all clusters.
func (b *bundle) loadChart(chosen chartChoice) (chart.Chart, error) {
	location := chartChoice{local: chosen.local, remote: chosen.remote}
	once, _ := b.charts.LoadOrStore(location, sync.OnceValues(func() (chart.Chart, error) {
		return b.readChart(chosen)
	}))
	loaded, err := once.(func() (chart.Chart, error))()
	located := chosen.source.Locate(filters.ID{}, err)
	if missing, ok := errors.AsType[*chartcache.MissingError](err); ok {
		faults := filters.Messages(located)
		at := slices.IndexFunc(faults, func(m filters.Message) bool {
			return strings.Contains(m.Text, missing.Error())
		})
		return loaded, faults[max(at, 0)].WithCode(finding.NotFetched)
	}
	return loaded, located
}

func (b *bundle) readChart(chosen chartChoice) (chart.Chart, error) {
	loader := chart.Loader{Dir: b.chartFiles, Archives: b.repo.options.Charts, Budget: b.repo.options.Budget}
	if helm := b.selected.Settings.Helm; helm != nil {
		loader.VendoredOnly = helm.DisableDependencyUpdate
	}
	switch {
	case chosen.local == nil:
		return loader.Remote(chosen.remote)
	case chosen.local.IsDir:
		return loader.Local(chosen.local.Path)
	}
	data, err := b.repo.folder.Read(chosen.local)
	if err != nil {
		return chart.Chart{}, err
	}
	return loader.Archive(data)
}

// chartFiles reads a directory of the repository, as far as the bundle loads it.
func (b *bundle) chartFiles(dir string) (map[string][]byte, error) {
	var entries []*folder.Entry
	if b.dirs[dir] {
		for _, f := range b.ordered {
			// Fleet keeps its own inputs from the chart, where .Files.Glob could find them.
			if isBelow(dir, f.Path) && f.Entry != b.fleetFile && (!b.valuesFiles[f.name] || f.Name() == "values.yaml") {
				entries = append(entries, f.Entry)
			}
		}
	} else {
		top := b.find(dir)
		if top == nil || !top.IsDir {
			return nil, fmt.Errorf("there is no directory %s", b.repo.folder.Source(dir))
		}
		listing, err := b.repo.folder.List(top, b.repo.isOutput)
		if err != nil {
			return nil, err
		}
		entries = listing.Files
	}
	files := make(map[string][]byte, len(entries))
	for _, entry := range entries {
		name, _ := folder.Inside(dir, entry.Path)
		var err error
		if files[name], err = b.repo.folder.Read(entry); err != nil {
			return nil, err
		}
		// Helm's parser has none of our limits, and stops without a word where a document seems to end.
		if name == chartFile || name == "values.yaml" {
			if _, _, err := (chart.File{Text: files[name]}).Documents(b.repo.options.Budget.Fresh()); err != nil {
				return nil, b.repo.folder.Source(entry.Path).Locate(filters.ID{}, err)
			}
		}
	}
	return files, nil
}

// claim returns a path for generated resources that lies in this bundle, and in no other.
func (b *bundle) claim(name string) string {
	if b.owns(name) {
		return name
	}
	return path.Join(b.dir, path.Base(name))
}
