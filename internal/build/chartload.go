package build

import (
	"fmt"
	"path"
	"strings"

	"github.com/strata-krm/strata/internal/build/chart"
	"github.com/strata-krm/strata/internal/build/remotecache"
	"github.com/strata-krm/strata/internal/finding"
	"github.com/strata-krm/strata/internal/sys/folder"
)

// ChartFile makes its directory a chart.
const ChartFile = "Chart.yaml"

// ChartLocation says where a chart is.
type ChartLocation struct {
	// Path is a directory or an archive in the repository. If it is "", the chart is Remote.
	Path   string
	Remote remotecache.Reference
	// Files picks the files of a chart's directory. If it is nil, all count that its .helmignore does not list.
	Files ChartFiles
	// VendoredOnly refuses a dependency that is not in the chart's charts/ directory.
	VendoredOnly bool
	// ValuesFiles, if there are any, are merged in place of its values.yaml. Their paths start at the top of the
	// repository for a chart's directory, and else in the archive. With ValuesFilesMayLack, they need not exist.
	ValuesFiles        []string
	ValuesFilesMayLack bool
}

// ChartFiles lists the files that a deployer gives Helm from a directory. Its fields are part of a key.
type ChartFiles interface {
	List(files *Files, dir *folder.Entry) ([]*folder.Entry, error)
}

type chartKey struct {
	folder   *folder.Folder
	location Key
}

// loadedChart is shared by all builds that have its location.
type loadedChart struct {
	chart.Chart
	err   error
	files *Files
}

// Download loads the charts of inputs, and renders none. With a cache that fetches, that downloads them.
func (b *Builder) Download(inputs *Inputs) error {
	return b.newJob(inputs, Surroundings{}).download(inputs.Steps)
}

// OwnFiles returns the chart's files by name, for a deployer that takes values from among them.
func (c Chart) OwnFiles(job *Job) (map[string][]byte, error) {
	loaded, err := c.load(job)
	if err != nil {
		return nil, err
	}
	files := map[string][]byte{}
	for _, file := range loaded.Raw {
		files[file.Name] = file.Data
	}
	return files, nil
}

func (c Chart) download(job *Job) error {
	_, err := c.load(job)
	return err
}

func (c Chart) load(job *Job) (chart.Chart, error) {
	if fetcher, downloads := job.Charts.(*remotecache.Fetcher); downloads && c.Location.Path == "" {
		if err := fetcher.Fetch(c.Location.Remote, c.Access); err != nil {
			return chart.Chart{}, locateLoadFault(c.Source, err)
		}
	}
	key := chartKey{job.Files.folder, keyOf(c.Location)}
	loaded := job.builder.charts.Get(key, func() loadedChart {
		loaded := loadedChart{files: newFiles(key.folder)}
		loaded.Chart, loaded.err = c.Location.read(loaded.files, job.Options)
		if loaded.err == nil && len(c.Location.ValuesFiles) > 0 {
			loaded.err = c.Location.replaceDefaults(loaded.Chart, loaded.files)
		}
		return loaded
	})
	job.Files.add(loaded.files)
	return loaded.Chart, locateLoadFault(c.Source, loaded.err)
}

// locateLoadFault places the faults of loading a chart at the source that names it. It returns nil for nil.
func locateLoadFault(source finding.Position, err error) error {
	if missing := firstMissing(err); missing != nil {
		return source.Messagef(finding.ID{}, "", "%v", missing).WithCode(finding.NotFetched)
	}
	return source.Locate(finding.ID{}, err)
}

// firstMissing returns the first of the faults in err that says that a chart is not in the cache, or nil.
func firstMissing(err error) error {
	if remotecache.CodeOf(err) == "" {
		return nil
	}
	if joined, ok := err.(interface{ Unwrap() []error }); ok {
		for _, inner := range joined.Unwrap() {
			if missing := firstMissing(inner); missing != nil {
				return missing
			}
		}
	}
	return err
}

func (l ChartLocation) read(files *Files, options Options) (chart.Chart, error) {
	loader := chart.Loader{
		Dir:      func(dir string) (map[string][]byte, error) { return l.readDir(files, dir, options) },
		Archives: options.Charts, Budget: options.Budget, VendoredOnly: l.VendoredOnly,
	}
	if l.Path == "" {
		return loader.Remote(l.Remote)
	}
	entry := files.Find(l.Path)
	if entry == nil || entry.IsDir {
		return loader.Local(l.Path)
	}
	data, err := files.Read(entry)
	if err != nil {
		return chart.Chart{}, err
	}
	return loader.Archive(data)
}

func (l ChartLocation) replaceDefaults(loaded chart.Chart, files *Files) (err error) {
	var defaults []chart.File
	for _, name := range l.ValuesFiles {
		file, exists := loaded.File(name)
		if dir := files.Find(l.Path); l.Path != "" && dir != nil && dir.IsDir {
			entry := files.Find(name)
			if exists = entry != nil && !entry.IsDir; exists {
				file.Path = strings.Repeat("../", strings.Count(path.Join(l.Path, "-"), "/")) + name
				file.Text, err = files.Read(entry)
			}
		}
		switch {
		case err != nil:
			return err
		case exists:
			defaults = append(defaults, file)
		case !l.ValuesFilesMayLack:
			return fmt.Errorf("valuesFiles names %s, which the chart's source does not have", name)
		}
	}
	return loaded.ReplaceDefaults(defaults)
}

func (l ChartLocation) readDir(files *Files, dir string, options Options) (map[string][]byte, error) {
	top := files.Find(dir)
	if top == nil || !top.IsDir {
		return nil, fmt.Errorf("there is no directory %s", files.Source(dir))
	}
	list := listAsHelm
	if l.Files != nil {
		list = l.Files.List
	}
	entries, err := list(files, top)
	if err != nil {
		return nil, err
	}
	texts := make(map[string][]byte, len(entries))
	for _, entry := range entries {
		name, _ := folder.Inside(dir, entry.Path)
		if texts[name], err = files.Read(entry); err != nil {
			return nil, err
		}
		// Helm's parser has none of our limits, and stops without a word where a document seems to end.
		if name == ChartFile || name == "values.yaml" {
			if _, _, err := (chart.File{Text: texts[name]}).Documents(options.Budget.Fresh()); err != nil {
				return nil, files.Source(entry.Path).Locate(finding.ID{}, err)
			}
		}
	}
	return texts, nil
}

func listAsHelm(files *Files, dir *folder.Entry) (entries []*folder.Entry, err error) {
	var rules []byte
	name := path.Join(dir.Path, ".helmignore")
	if file := files.Find(name); file != nil {
		if rules, err = files.Read(file); err != nil {
			return nil, err
		}
	}
	ignores, err := chart.Ignorer(rules)
	if err != nil {
		return nil, files.Source(name).Locate(finding.ID{}, err)
	}
	err = files.Walk(dir, func(entry *folder.Entry) bool {
		inside, _ := folder.Inside(dir.Path, entry.Path)
		kept := !ignores(inside, entry.IsDir)
		if kept && !entry.IsDir {
			entries = append(entries, entry)
		}
		return kept
	})
	return entries, err
}
