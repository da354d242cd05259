package bundle

import (
	"cmp"
	"compress/gzip"
	"fmt"
	"io"
	"slices"
	"strings"
	"sync"

	"github.com/strata-krm/strata/filters"
	"github.com/strata-krm/strata/internal/bundle/parallel"
	"github.com/strata-krm/strata/internal/yamlio"
)

const (
	// maxBundleSize is what Fleet documents, and about what etcd stores.
	maxBundleSize = 1_000_000
	namedFiles    = 3
)

type fileSize struct {
	name  string
	bytes int64
}

// warnOfSize counts all that Fleet would store: every file of the bundle, rendered or not, and its remote charts.
func (w *work) warnOfSize() {
	if !w.isForFleet() {
		return
	}
	downloaded := fileSize{"the remote chart", int64(w.downloaded)}
	var sizes []fileSize
	// Each measure is slower than the one before, and gives less.
	for _, measure := range w.measures {
		if sizes = append(slices.Clone(measure()), downloaded); total(sizes) <= maxBundleSize {
			return
		}
	}
	slices.SortStableFunc(sizes, func(a, b fileSize) int { return cmp.Compare(b.bytes, a.bytes) })
	var largest []string
	for _, size := range sizes[:min(namedFiles, len(sizes))] {
		if size.bytes > 0 {
			largest = append(largest, fmt.Sprintf("%s (%d kB)", size.name, (size.bytes+999)/1000))
		}
	}
	w.record.Warn(w.source.Messagef(filters.ID{}, "", "the bundle gzips to %.1f MB, and Fleet cannot store more than 1 MB; the largest files are %s",
		float64(total(sizes))/1e6, strings.Join(largest, ", ")))
}

func total(sizes []fileSize) (sum int64) {
	for _, size := range sizes {
		sum += size.bytes
	}
	return sum
}

// newMeasures returns ways to size the bundle's files, each of which runs at most once.
func (b *bundle) newMeasures() []func() []fileSize {
	measure := func(size func(*file) int64) func() []fileSize {
		return sync.OnceValue(func() []fileSize {
			sizes := make([]fileSize, len(b.ordered))
			parallel.Each(len(sizes), func(i int) {
				if f := b.ordered[i]; f.Entry != b.fleetFile && !b.valuesFiles[f.name] {
					sizes[i] = fileSize{f.name, size(f)}
				}
			})
			return sizes
		})
	}
	return []func() []fileSize{measure(func(f *file) int64 { return b.repo.folder.Size(f.Entry) }), measure(b.gzipper())}
}

type counter int64

func (c *counter) Write(data []byte) (int, error) {
	*c += counter(len(data))
	return len(data), nil
}

// gzipper compresses files one by one, as Fleet does.
func (b *bundle) gzipper() func(*file) int64 {
	writers := sync.Pool{New: func() any { return gzip.NewWriter(nil) }}
	return func(f *file) int64 {
		reader, err := b.repo.folder.Stream(f.Entry)
		if err != nil {
			return 0
		}
		defer reader.Close()
		var size counter
		writer := writers.Get().(*gzip.Writer)
		defer writers.Put(writer)
		writer.Reset(&size)
		_, _ = io.Copy(writer, io.LimitReader(reader, yamlio.DefaultMaxBytes)) // what was read is size enough for a warning
		_ = writer.Close()
		return int64(size)
	}
}
