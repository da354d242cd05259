package fleet

import (
	"cmp"
	"io/fs"
	"path"
	"strings"

	"github.com/strata-krm/strata/filters"
	"github.com/strata-krm/strata/internal/build/remotecache"
	"github.com/strata-krm/strata/internal/finding"
	"github.com/strata-krm/strata/internal/krm/fleetapi"
	"github.com/strata-krm/strata/internal/sys/folder"
)

// chartChoice is where a bundle's chart is. The zero value is no chart.
type chartChoice struct {
	// local is the path of a directory or an archive in the repository.
	local  string
	remote remotecache.Reference
	source finding.Position
}

func (c chartChoice) found() bool { return c.local != "" || c.remote != remotecache.Reference{} }

func (b *bundle) chooseChart(resolution fleetapi.Resolution, record *filters.Record) (chartChoice, error) {
	helm := resolution.Helm
	name, source := helm.Chart.Value, b.selected.SourceOf(cmp.Or(helm.Chart, helm.Repo).Place)
	fault := func(format string, args ...any) finding.Finding {
		return source.Messagef(finding.ID{}, "helm.chart", format, args...)
	}
	scheme, _, isAddress := strings.Cut(name, "://")
	switch {
	case name == "" && helm.Repo.Value == "":
		if b.files[chartFile] == nil {
			return chartChoice{}, nil
		}
		return chartChoice{local: b.dir, source: b.repo.Folder.Source(path.Join(b.dir, chartFile))}, nil
	case strings.HasPrefix(helm.Repo.Value, "oci://"): // Fleet takes it for the whole address, whatever helm.chart says
		return chartChoice{remote: remotecache.NewReference("", helm.Repo.Value, helm.Version.Value),
			source: b.selected.SourceOf(helm.Repo.Place)}, nil
	case isAddress && scheme != "http" && scheme != "https" && scheme != "oci" || strings.HasPrefix(name, "git@"):
		return chartChoice{}, fault("a remote chart must come from a chart repository, an OCI registry " +
			"or the URL of an archive; copy this one into the bundle")
	case name == "":
		return chartChoice{}, fault("is missing; helm.repo needs the name of a chart")
	case isAddress || helm.Repo.Value != "":
		return chartChoice{remote: remotecache.NewReference(helm.Repo.Value, name, helm.Version.Value), source: source},
			nil
	}

	at := path.Join(b.dir, name)
	if !fs.ValidPath(at) {
		return chartChoice{}, fault("%q is outside the directory; Fleet would deploy nothing from it", name)
	}
	entry := b.repo.Folder.Find(at)
	switch _, inside := folder.Inside(b.dir, at); {
	case entry == nil:
		return chartChoice{}, fault("there is no %q in the bundle; for a remote chart, set helm.repo too", name)
	case entry.Err != nil:
		return chartChoice{}, entry.Err
	case entry.IsDir && b.repo.Folder.Child(entry, chartFile) == nil:
		return chartChoice{}, record.Mistake(fault(
			"there is no %s in %q, so Fleet would deploy the bundle without the chart",
			chartFile, name).WithCode(finding.MissingChart))
	case !inside || !entry.IsDir || !b.dirs[at]:
		b.warnOfFleet(record, fault("%q is rendered; Fleet would deploy nothing from it, "+
			"since it is not a directory that the bundle loads", name).WithCode(finding.FleetFiles))
	}
	return chartChoice{local: at, source: source}, nil
}
