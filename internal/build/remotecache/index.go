package remotecache

import (
	"errors"
	"fmt"
	"strings"

	helmchart "helm.sh/helm/v4/pkg/chart/v2"
	"helm.sh/helm/v4/pkg/registry"
	"helm.sh/helm/v4/pkg/repo/v1"
	"sigs.k8s.io/yaml"
)

type indexRequest struct {
	repo string
	login
}

// fromRepository gives the repository's password to an archive on another server only if trusts says so.
func (d *downloader) fromRepository(ref Reference, l login, trusts func(address string) bool) (download, error) {
	request := indexRequest{ref.Repo, l}
	listing, err := d.indexes.Get(request, func() (*repo.IndexFile, error) { return readIndex(request) })
	if err != nil {
		return download{}, err
	}
	listed, err := listing.Get(ref.Chart, ref.Version)
	if err != nil {
		return download{}, errors.New("the repository has no such chart or version")
	}
	address, err := repo.ResolveReferenceURL(ref.Repo, listed.URLs[0])
	if err != nil {
		return download{}, err
	}
	if originOf(address) != originOf(ref.Repo) && !trusts(address) {
		l = l.anonymous()
	}
	archive, got := Reference{Chart: address, Version: listed.Version}, download{}
	// A copied index still points at the original, and any index may point into a registry.
	switch _, mirrored := d.options.Mirrors.of(archive); {
	case mirrored && !strings.HasPrefix(address, ref.Repo+"/"):
		got, err = d.chart(archive, Access{})
	case registry.IsOCI(address):
		got, err = d.fromRegistry(archive, l)
	default:
		got.data, err = l.get(address)
	}
	digest := strings.TrimPrefix(listed.Digest, "sha256:")
	if err == nil && digest != "" && !registry.IsOCI(address) && digestOf(got.data) != "sha256:"+digest {
		err = errors.New("the download does not have the digest that the repository's index gives")
	}
	return download{got.data, listed.Version}, err
}

func readIndex(request indexRequest) (*repo.IndexFile, error) {
	address, err := repo.ResolveReferenceURL(request.repo, "index.yaml")
	if err != nil {
		return nil, err
	}
	text, err := request.get(address)
	if err != nil {
		return nil, err
	}
	var file struct {
		Entries map[string][]struct {
			Version, Digest string
			URLs            []string
		}
	}
	if err := yaml.Unmarshal(text, &file); err != nil || file.Entries == nil {
		return nil, fmt.Errorf("%s is not the index of a chart repository", address)
	}
	listing := repo.NewIndexFile()
	for name, versions := range file.Entries {
		for _, listed := range versions {
			if len(listed.URLs) > 0 {
				listing.Entries[name] = append(listing.Entries[name], &repo.ChartVersion{
					Metadata: &helmchart.Metadata{Version: listed.Version}, URLs: listed.URLs, Digest: listed.Digest,
				})
			}
		}
	}
	listing.SortEntries()
	return listing, nil
}
