package chartcache

import (
	"errors"
	"fmt"
	"io"
	"io/fs"
	"os"
	"path/filepath"
	"regexp"
	"strings"

	helmcli "helm.sh/helm/v4/pkg/cli"
	"helm.sh/helm/v4/pkg/downloader"
	"helm.sh/helm/v4/pkg/getter"
	"helm.sh/helm/v4/pkg/registry"
	"helm.sh/helm/v4/pkg/repo/v1"
)

// helmClient downloads through Helm, with the user's repositories.yaml and registry logins. It changes none of Helm's files.
type helmClient struct {
	settings  *helmcli.EnvSettings
	plainHTTP bool
	known     []*repo.Entry
	indexes   map[string]index
	scratch   string
}

type index struct {
	*repo.IndexFile
	err error
}

func newHelmClient(plainHTTP bool) (*helmClient, error) {
	h := &helmClient{settings: helmcli.New(), plainHTTP: plainHTTP, indexes: map[string]index{}}
	file, err := repo.LoadFile(h.settings.RepositoryConfig)
	if err != nil && !errors.Is(err, fs.ErrNotExist) {
		return nil, fmt.Errorf("%s is not a list of Helm repositories", h.settings.RepositoryConfig)
	}
	h.known = file.Repositories
	h.scratch, err = os.MkdirTemp("", "strata-fetch")
	return h, err
}

var userInfo = regexp.MustCompile(`://[^/@\s]*@`)

func withoutPasswords(text string) string { return userInfo.ReplaceAllString(text, "://") }

// download returns a chart's archive, and the version under which its repository or registry lists it.
func (h *helmClient) download(ref Reference) (data []byte, tag string, err error) {
	d := downloader.ChartDownloader{
		Out: io.Discard, Verify: downloader.VerifyNever, Getters: getter.Getters(), ContentCache: h.scratch,
		// With the user's file, Helm would want an index of every repository in it. The options carry the credentials instead.
		RepositoryConfig: filepath.Join(h.scratch, "none"),
	}
	address, digest := ref.Chart, ""
	switch {
	case registry.IsOCI(address):
		address, tag, err = h.locateInRegistry(&d, ref)
	case ref.Repo != "":
		var listed *repo.ChartVersion
		if address, listed, err = h.locateInRepository(&d, ref); err == nil {
			tag, digest = listed.Version, strings.TrimPrefix(listed.Digest, "sha256:")
		}
	default:
		d.Options = credentialsFor(h.entryFor(address), address)
	}
	if err == nil && ref.Repo != "" && registry.IsOCI(address) { // an index may point into a registry
		address, _, err = h.locateInRegistry(&d, Reference{Chart: address, Version: tag})
		digest = ""
	}
	if err != nil {
		return nil, "", err
	}
	saved, _, err := d.DownloadTo(address, "", h.scratch)
	if err == nil {
		data, err = os.ReadFile(saved)
	}
	if err == nil && digest != "" && digestOf(data) != "sha256:"+digest {
		err = errors.New("the download does not have the digest that the repository's index gives")
	}
	return data, tag, err
}

func (h *helmClient) locateInRegistry(d *downloader.ChartDownloader, ref Reference) (address, tag string, err error) {
	options := []registry.ClientOption{registry.ClientOptCredentialsFile(h.settings.RegistryConfig), registry.ClientOptEnableCache(true)}
	if h.plainHTTP {
		options = append(options, registry.ClientOptPlainHTTP())
	}
	if d.RegistryClient, err = registry.NewClient(options...); err != nil {
		return "", "", err
	}
	d.Options = []getter.Option{getter.WithRegistryClient(d.RegistryClient)}
	if strings.Contains(ref.Chart, "@sha256:") {
		return ref.Chart, "", nil
	}
	_, resolved, err := d.ResolveChartVersion(ref.Chart, ref.Version)
	if err != nil {
		return "", "", err
	}
	tag = resolved.Path[strings.LastIndex(resolved.Path, ":")+1:]
	return resolved.String(), tag, nil
}

func (h *helmClient) locateInRepository(d *downloader.ChartDownloader, ref Reference) (string, *repo.ChartVersion, error) {
	entry := h.entryFor(ref.Repo)
	if !strings.Contains(entry.URL, "://") {
		return "", nil, errors.New("the repository is neither a URL nor one that `helm repo add` has named")
	}
	listing, known := h.indexes[entry.URL]
	if !known {
		listing.IndexFile, listing.err = h.readIndex(entry)
		h.indexes[entry.URL] = listing
	}
	if listing.err != nil {
		return "", nil, listing.err
	}
	listed, err := listing.Get(ref.Chart, ref.Version)
	if err != nil || len(listed.URLs) == 0 {
		return "", nil, errors.New("the repository has no such chart or version")
	}
	address, err := repo.ResolveReferenceURL(entry.URL, listed.URLs[0])
	d.Options = credentialsFor(entry, address)
	return address, listed, err
}

func (h *helmClient) readIndex(entry repo.Entry) (*repo.IndexFile, error) {
	entry.Name = "index"
	repository, err := repo.NewChartRepository(&entry, getter.Getters())
	if err != nil {
		return nil, err
	}
	repository.CachePath = h.scratch
	saved, err := repository.DownloadIndexFile()
	if err != nil {
		return nil, err
	}
	return repo.LoadIndexFile(saved)
}

// entryFor returns the user's repository that an address is or lies in, or that "@name" names. With none, it has only the address.
func (h *helmClient) entryFor(address string) repo.Entry {
	found, longest := repo.Entry{}, -1
	for _, entry := range h.known {
		if entry == nil {
			continue
		}
		if address == "@"+entry.Name || address == "alias:"+entry.Name {
			return *entry
		}
		if base := strings.TrimSuffix(entry.URL, "/"); strings.HasPrefix(address+"/", base+"/") && len(base) > longest {
			found, longest = *entry, len(base)
		}
	}
	found.URL = address
	return found
}

// credentialsFor gives a repository's password only to its own host, unless the user has said otherwise.
func credentialsFor(entry repo.Entry, address string) []getter.Option {
	options := []getter.Option{
		getter.WithTLSClientConfig(entry.CertFile, entry.KeyFile, entry.CAFile),
		getter.WithInsecureSkipVerifyTLS(entry.InsecureSkipTLSVerify),
	}
	if entry.PassCredentialsAll || originOf(entry.URL) == originOf(address) {
		options = append(options, getter.WithBasicAuth(entry.Username, entry.Password))
	}
	return options
}

func originOf(address string) string {
	scheme, rest, _ := strings.Cut(address, "://")
	host, _, _ := strings.Cut(rest, "/")
	return scheme + "://" + host
}
