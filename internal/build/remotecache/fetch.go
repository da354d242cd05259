package remotecache

import (
	"bytes"
	"cmp"
	"errors"
	"fmt"
	"maps"
	"sync"
	"time"

	"helm.sh/helm/v4/pkg/chart/v2/loader"

	"github.com/strata-krm/strata/internal/finding"
	"github.com/strata-krm/strata/internal/secret"
	"github.com/strata-krm/strata/internal/sys/memo"
	"github.com/strata-krm/strata/internal/sys/outdir"
	"github.com/strata-krm/strata/internal/yaml/yamlio"
)

// FetchOptions say how charts are downloaded.
type FetchOptions struct {
	// Update resolves each version again, instead of keeping the one in the lock file.
	Update bool
	// PlainHTTP reaches OCI registries without TLS.
	PlainHTTP bool
	// Mirrors stand in for the charts' own addresses, which the lock file keeps.
	Mirrors Mirrors
	// Patience is how long a server may send nothing. Zero means DefaultPatience.
	Patience time.Duration
	// Started, if not nil, is told of each download, and then of what it got: nothing, if it failed.
	// Several may run at once.
	Started func(name string) (ended func(got string))
}

const ifExpected = "if that is expected, run again with --update"

// Fetcher is a Store that downloads what its cache lacks.
type Fetcher struct {
	options    FetchOptions
	cache      *Cache
	downloader *downloader

	// turns has a lock for each chart, so that one is downloaded once while others are downloaded beside it.
	turns memo.Table[Reference, *sync.Mutex]

	mutex      sync.Mutex
	used       map[Reference]bool
	downloaded map[Reference]Locked
	failed     map[request]error

	trees             memo.Fallible[Source, Tree]
	usedSources       map[Source]bool
	downloadedSources map[Source]LockedSource
}

// request is one try at a chart. A bundle with no password may fail where the next one succeeds.
type request struct {
	ref    Reference
	access Access
}

// NewFetcher opens the cache in dir, which need not exist. The caller calls Save.
func NewFetcher(dir string, options FetchOptions) (*Fetcher, error) {
	cache, err := openWhole(dir)
	if err != nil {
		return nil, err
	}
	downloader, err := newDownloader(options)
	if err != nil {
		return nil, err
	}
	return &Fetcher{
		options: options, cache: cache, downloader: downloader,
		used: map[Reference]bool{}, downloaded: map[Reference]Locked{}, failed: map[request]error{},
		usedSources: map[Source]bool{}, downloadedSources: map[Source]LockedSource{},
	}, nil
}

// openWhole puts no limit on the cache as a whole; a render counts what it reads of it.
func openWhole(dir string) (*Cache, error) { return Open(dir, "", &yamlio.Budget{MaxBytes: 1 << 62}) }

// Archive returns a chart from the cache, after downloading it if need be.
func (f *Fetcher) Archive(ref Reference) ([]byte, error) { return f.archive(request{ref: ref}) }

// Fetch puts a bundle's own chart into the cache. As in Fleet, only that chart gets the access, and no dependency does.
func (f *Fetcher) Fetch(ref Reference, access Access) error {
	_, err := f.archive(request{ref, access})
	return err
}

func (f *Fetcher) archive(r request) ([]byte, error) {
	turn := f.turns.Get(r.ref.public(), func() *sync.Mutex { return &sync.Mutex{} })
	turn.Lock()
	defer turn.Unlock()
	f.mutex.Lock()
	isUsed, err := f.used[r.ref.public()], f.failed[r]
	f.mutex.Unlock()
	if err != nil && !isUsed {
		return nil, err
	}
	data, err := f.fetch(r.ref, r.access, f.options.Update && !isUsed)

	f.mutex.Lock()
	defer f.mutex.Unlock()
	if err != nil {
		f.failed[r] = failure("the chart "+r.ref.String(), f.downloader.explain(err))
		return nil, f.failed[r]
	}
	f.used[r.ref.public()] = true
	return data, nil
}

// FetchError says that a download has failed. It holds no password.
type FetchError struct{ text string }

func (e *FetchError) Error() string { return e.text }

// CodeOf returns the code of the finding for an error of a Store: not-fetched, if the cache lacks something.
func CodeOf(err error) string {
	_, isMissing := errors.AsType[*MissingError](err)
	if _, failed := errors.AsType[*FetchError](err); isMissing || failed {
		return finding.NotFetched
	}
	return ""
}

func failure(noun string, cause error) error {
	return &FetchError{"fetching " + noun + ": " + secret.WithoutLogins(cause.Error())}
}

func (f *Fetcher) started(name string) (ended func(got string)) {
	if f.options.Started == nil {
		return func(string) {}
	}
	return f.options.Started(name)
}

func (f *Fetcher) fetch(ref Reference, access Access, update bool) ([]byte, error) {
	locked, isLocked := f.cache.lockedChart(ref)
	pinned := ref
	if isLocked = isLocked && !update; isLocked {
		if data, err := f.cache.Archive(ref); err == nil {
			return data, nil
		}
		pinned.Version = cmp.Or(locked.Tag, locked.Resolved)
	}
	var outcome string
	ended := f.started(ref.String())
	defer func() { ended(outcome) }()
	got, err := f.downloader.chart(pinned, access)
	if err != nil {
		return nil, err
	}
	loaded, err := loader.LoadArchive(bytes.NewReader(got.data))
	if err != nil {
		return nil, fmt.Errorf("the download is not a chart: %w", err)
	}
	entry := Locked{Reference: ref.public(), Resolved: loaded.Metadata.Version, Digest: digestOf(got.data)}
	if got.tag != entry.Resolved {
		entry.Tag = got.tag
	}
	if isLocked && entry.Digest != locked.Digest {
		return nil, fmt.Errorf("version %s no longer has the digest that %s records; %s",
			locked.Resolved, LockFile, ifExpected)
	}
	if err := outdir.Replace(f.cache.dir, entry.file(), func() ([]byte, error) { return got.data, nil }); err != nil {
		return nil, err
	}
	f.cache.lockChart(entry)
	f.mutex.Lock()
	f.downloaded[entry.Reference] = entry
	f.mutex.Unlock()
	outcome = Reference{ref.Repo, ref.Chart, entry.Resolved}.String()
	return got.data, nil
}

// Used returns the numbers of charts and of sources that were asked for and are in the cache.
func (f *Fetcher) Used() (charts, sources int) {
	f.mutex.Lock()
	defer f.mutex.Unlock()
	return len(f.used), len(f.usedSources)
}

// Save adds the downloads to the lock file, as it is by now: another fetch may have written it meanwhile.
// Entries that were not asked for stay, so that one cache can serve several revisions.
func (f *Fetcher) Save() error {
	f.mutex.Lock()
	defer f.mutex.Unlock()
	err := outdir.Replace(f.cache.dir, LockFile, func() ([]byte, error) {
		current, err := openWhole(f.cache.dir)
		if err != nil {
			return nil, err
		}
		maps.Copy(current.locked, f.downloaded)
		maps.Copy(current.sources, f.downloadedSources)
		return current.lockText()
	})
	if err != nil {
		return fmt.Errorf("writing the lock file: %w", err)
	}
	return nil
}
