package fleet

import (
	"cmp"
	"fmt"
	"io"
	"slices"
	"strings"

	"github.com/strata-krm/strata/internal/finding"
	"github.com/strata-krm/strata/internal/sys/gzipped"
	"github.com/strata-krm/strata/internal/yaml/yamlio"
)

// maxBundleSize is what Fleet documents, and about what etcd stores.
const maxBundleSize = 1_000_000

type fileSize struct {
	name  string
	bytes int64
}

// measureAhead compresses a large bundle while it is being built. The build's warnOfSize waits for that.
func (b *bundle) measureAhead() {
	if b.isForFleet() && total(b.plainSizes()) > maxBundleSize {
		go b.compressTo(maxBundleSize)
	}
}

// warnOfSize counts all that Fleet would store: every file of the bundle, rendered or not, and its remote charts.
func (b *builder) warnOfSize() {
	if !b.isForFleet() {
		return
	}
	remote := fileSize{name: "the remote chart"}
	if b.job.Helm != nil {
		remote.bytes = int64(b.job.Helm.Chart.Downloaded)
	}
	sizes := append(b.compressTo(maxBundleSize-remote.bytes), remote)
	if total(sizes) <= maxBundleSize {
		return
	}
	slices.SortStableFunc(sizes, largestFirst)
	var largest []string
	for _, size := range sizes[:min(3, len(sizes))] {
		if size.bytes > 0 {
			largest = append(largest, fmt.Sprintf("%s (%d kB)", size.name, (size.bytes+999)/1000))
		}
	}
	b.record.Warn(b.selected.Source.Messagef(finding.ID{}, "",
		"the bundle gzips to %.1f MB, and Fleet cannot store more than 1 MB; the largest files are %s",
		float64(total(sizes))/1e6, strings.Join(largest, ", ")).WithCode(finding.BundleSize))
}

func total(sizes []fileSize) (sum int64) {
	for _, size := range sizes {
		sum += size.bytes
	}
	return sum
}

func largestFirst(x, y fileSize) int { return cmp.Compare(y.bytes, x.bytes) }

// measure sizes the files that Fleet stores, the largest first.
func (b *bundle) measure() (sizes []fileSize) {
	for _, f := range b.ordered {
		if b.stores(f) {
			sizes = append(sizes, fileSize{f.name, b.repo.Folder.Size(f.Entry)})
		}
	}
	slices.SortStableFunc(sizes, largestFirst)
	return sizes
}

// compressTo returns the sizes of the files after compressing them one by one, as Fleet does. It stops once their
// sum is within limit, which for most bundles it is from the start.
func (b *bundle) compressTo(limit int64) []fileSize {
	sizes := slices.Clone(b.plainSizes())
	for _, effort := range []gzipped.Effort{gzipped.Quick, gzipped.Thorough} {
		for i, sum := 0, total(sizes); i < len(sizes) && sum > limit; i++ {
			size := b.gzippedSize(b.files[sizes[i].name], effort)
			sum, sizes[i].bytes = sum-sizes[i].bytes+size, size
		}
	}
	return sizes
}

func (b *bundle) gzippedSize(f *file, effort gzipped.Effort) int64 {
	return f.gzippedSizes.Get(effort, func() int64 {
		reader, err := b.repo.Folder.Stream(f.Entry)
		if err != nil { // what can be read is size enough for a warning
			return 0
		}
		defer reader.Close()
		return gzipped.Size(io.LimitReader(reader, yamlio.DefaultMaxBytes), effort)
	})
}

// stores reports whether Fleet keeps a file in the Bundle object. It leaves out fleet.yaml and the values files.
func (b *bundle) stores(f *file) bool { return f.Entry != b.fleetFile && !b.valuesFiles[f.name] }

func (b *bundle) storedFiles() (names []string) {
	for _, f := range b.ordered {
		if b.stores(f) {
			names = append(names, f.Path)
		}
	}
	return names
}
