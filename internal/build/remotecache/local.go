package remotecache

import (
	"archive/tar"
	"bytes"
	"cmp"
	"compress/gzip"
	"errors"
	"fmt"
	"os"
	"path"
	"path/filepath"
	"strings"

	"github.com/Masterminds/semver/v3"
	helmchart "helm.sh/helm/v4/pkg/chart/v2"
	"helm.sh/helm/v4/pkg/chart/v2/loader"
	chartutil "helm.sh/helm/v4/pkg/chart/v2/util"
	"helm.sh/helm/v4/pkg/repo/v1"
)

// read takes a chart from a mirror that is a directory.
func (m mirror) read(ref Reference) (download, error) {
	if strings.Contains(ref.Chart, "@sha256:") {
		return download{}, errors.New("a directory cannot stand in for an address with a digest")
	}
	address, tag := cutVersion(ref.public().address())
	rest, _ := m.below(Reference{Chart: address})
	at, err := m.pathOf(rest)
	if err != nil {
		return download{}, err
	}
	if ref.isArchive() {
		return readLocal(at)
	}
	// The chart's name is the last part of its address. Its archives lie beside that path, or in it.
	name, dirs := path.Base(address), []string{at}
	if rest != "" {
		dirs = append(dirs, filepath.Dir(at))
	}
	listing := repo.NewIndexFile()
	for _, dir := range dirs {
		listing.Entries[name] = append(listing.Entries[name], versionsIn(dir, name)...)
	}
	listing.SortEntries()
	found := listing.Entries[name]
	if len(found) == 0 {
		return download{}, fmt.Errorf("the mirror has neither %s nor %s-VERSION.tgz",
			filepath.Join(at, "Chart.yaml"), at)
	}
	listed, err := listing.Get(name, strings.ReplaceAll(cmp.Or(tag, ref.Version), "_", "+"))
	if err != nil {
		return download{}, fmt.Errorf("the mirror has no such version; its newest is %s, in %s",
			found[0].Version, found[0].URLs[0])
	}
	return readLocal(listed.URLs[0])
}

// pathOf returns the place in a mirror that is a directory of what follows from in an address.
func (m mirror) pathOf(rest string) (string, error) {
	if !filepath.IsLocal("./" + rest) {
		return "", fmt.Errorf("its address leads out of the mirror %s", m.to)
	}
	return filepath.Join(m.to, rest), nil
}

// versionsIn lists a directory's archives of a chart, and the directory itself if it is that chart's source.
func versionsIn(dir, name string) (versions []*repo.ChartVersion) {
	add := func(version, at string) {
		metadata := &helmchart.Metadata{Version: version}
		versions = append(versions, &repo.ChartVersion{Metadata: metadata, URLs: []string{at}})
	}
	if metadata, err := chartutil.LoadChartfile(filepath.Join(dir, "Chart.yaml")); err == nil && metadata.Name == name {
		add(metadata.Version, dir)
	}
	entries, _ := os.ReadDir(dir) // what is not there has no versions
	for _, entry := range entries {
		rest, isNamed := strings.CutPrefix(entry.Name(), name+"-")
		version, isArchive := strings.CutSuffix(rest, ".tgz")
		if _, err := semver.StrictNewVersion(strings.TrimPrefix(version, "v")); isNamed && isArchive && err == nil {
			add(version, filepath.Join(dir, entry.Name()))
		}
	}
	return versions
}

func readLocal(name string) (download, error) {
	if info, err := os.Stat(name); err == nil && info.IsDir() {
		return pack(name)
	}
	data, err := os.ReadFile(name)
	return download{data: data}, err
}

// pack makes an archive of a chart's source. Unlike `helm package` it writes no times, so the same files
// have the same digest in every checkout.
func pack(dir string) (download, error) {
	loaded, err := loader.LoadDir(dir)
	if err != nil {
		return download{}, fmt.Errorf("%s: %w", dir, err)
	}
	var packed bytes.Buffer
	zipper := gzip.NewWriter(&packed)
	archive := tar.NewWriter(zipper)
	var faults []error
	for _, file := range loaded.Raw {
		header := &tar.Header{Name: path.Join(loaded.Name(), file.Name), Size: int64(len(file.Data)), Mode: 0o644}
		headerErr := archive.WriteHeader(header)
		_, err := archive.Write(file.Data)
		faults = append(faults, headerErr, err)
	}
	err = errors.Join(append(faults, archive.Close(), zipper.Close())...)
	return download{data: packed.Bytes()}, err
}
