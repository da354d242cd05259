package chartcache

import (
	"bytes"
	"cmp"
	"fmt"
	"maps"
	"os"
	"slices"
	"sync"

	"helm.sh/helm/v4/pkg/chart/v2/loader"

	"github.com/strata-krm/strata/internal/outdir"
	"github.com/strata-krm/strata/internal/tree"
	"github.com/strata-krm/strata/internal/yamlio"
)

// FetchOptions say how charts are downloaded.
type FetchOptions struct {
	// Update resolves each version again, instead of keeping the one in the lock file.
	Update bool
	// PlainHTTP reaches OCI registries without TLS.
	PlainHTTP bool
	// Downloaded, if not nil, is told of each download.
	Downloaded func(Locked)
}

// Fetcher is Archives that downloads what its cache lacks.
type Fetcher struct {
	options FetchOptions
	cache   *Cache
	helm    *helmClient

	mutex   sync.Mutex
	fetched map[Reference]outcome
}

type outcome struct {
	data []byte
	err  error
}

// NewFetcher opens the cache in dir, which need not exist. The caller calls Save, and Close.
func NewFetcher(dir string, options FetchOptions) (*Fetcher, error) {
	const noLimit = 1 << 62 // on the cache as a whole; a render counts what it reads of it
	cache, err := Open(dir, "", &yamlio.Budget{MaxBytes: noLimit})
	if err != nil {
		return nil, err
	}
	helm, err := newHelmClient(options.PlainHTTP)
	if err != nil {
		return nil, err
	}
	return &Fetcher{options: options, cache: cache, helm: helm, fetched: map[Reference]outcome{}}, nil
}

// Close removes the files that downloading needed.
func (f *Fetcher) Close() error { return os.RemoveAll(f.helm.scratch) }

// Archive returns a chart from the cache, after downloading it if need be.
func (f *Fetcher) Archive(ref Reference) ([]byte, error) {
	f.mutex.Lock()
	defer f.mutex.Unlock()
	result, known := f.fetched[ref.public()]
	if !known {
		if result.data, result.err = f.fetch(ref); result.err != nil {
			result.err = fmt.Errorf("fetching the chart %s: %s", ref, withoutPasswords(result.err.Error()))
		}
		f.fetched[ref.public()] = result
	}
	return result.data, result.err
}

func (f *Fetcher) fetch(ref Reference) ([]byte, error) {
	locked, isLocked := f.cache.locked[ref.public()]
	pinned := ref
	if isLocked = isLocked && !f.options.Update; isLocked {
		if data, err := f.cache.Archive(ref); err == nil {
			return data, nil
		}
		pinned.Version = cmp.Or(locked.Tag, locked.Resolved)
	}
	data, tag, err := f.helm.download(pinned)
	if err != nil {
		return nil, err
	}
	loaded, err := loader.LoadArchive(bytes.NewReader(data))
	if err != nil {
		return nil, fmt.Errorf("the download is not a chart: %w", err)
	}
	entry := Locked{Reference: ref.public(), Resolved: loaded.Metadata.Version, Digest: digestOf(data)}
	if tag != entry.Resolved {
		entry.Tag = tag
	}
	if isLocked && entry.Digest != locked.Digest {
		return nil, fmt.Errorf("version %s no longer has the digest that %s records; if that is expected, run again with --update", locked.Resolved, LockFile)
	}
	if err := outdir.Replace(f.cache.dir, entry.file(), data); err != nil {
		return nil, err
	}
	f.cache.locked[entry.Reference] = entry
	if f.options.Downloaded != nil {
		f.options.Downloaded(entry)
	}
	return data, nil
}

// Used returns the number of charts that were asked for and are in the cache.
func (f *Fetcher) Used() (count int) {
	f.mutex.Lock()
	defer f.mutex.Unlock()
	for _, result := range f.fetched {
		if result.err == nil {
			count++
		}
	}
	return count
}

// Save writes the lock file. It keeps the entries that were not asked for, so that one cache can serve several revisions.
func (f *Fetcher) Save() error {
	f.mutex.Lock()
	defer f.mutex.Unlock()
	charts, lock := tree.List(), tree.Map()
	for _, entry := range slices.SortedFunc(maps.Values(f.cache.locked), compareLocked) {
		fields := tree.Map()
		for _, field := range [][2]string{
			{"chart", entry.Chart}, {"repo", entry.Repo}, {"version", entry.Version}, {"resolved", entry.Resolved}, {"tag", entry.Tag}, {"digest", entry.Digest},
		} {
			if field[1] != "" {
				tree.Set(fields, field[0], tree.String(field[1]))
			}
		}
		charts.Content = append(charts.Content, fields)
	}
	tree.Set(lock, "charts", charts)
	text, err := yamlio.Encode(lock)
	if err == nil {
		err = outdir.Replace(f.cache.dir, LockFile, append([]byte("# Written by strata fetch.\n"), text...))
	}
	if err != nil {
		return fmt.Errorf("writing the lock file: %w", err)
	}
	return nil
}
