package remotecache

import (
	"errors"
	"fmt"
	"io/fs"
	"os"
	"strings"

	helmcli "helm.sh/helm/v4/pkg/cli"
	"helm.sh/helm/v4/pkg/registry"
	"helm.sh/helm/v4/pkg/repo/v1"

	"github.com/strata-krm/strata/internal/sys/memo"
)

// downloader gets charts, with the user's repositories.yaml and registry logins. It changes none of Helm's files.
type downloader struct {
	options        FetchOptions
	registryLogins string
	known          []*repo.Entry
	indexes        memo.Fallible[indexRequest, *repo.IndexFile]
}

// download is a chart's archive.
type download struct {
	data []byte
	// tag is the version under which a repository or a registry lists it.
	tag string
}

func newDownloader(options FetchOptions) (*downloader, error) {
	settings := helmcli.New()
	file, err := repo.LoadFile(settings.RepositoryConfig)
	if err != nil && !errors.Is(err, fs.ErrNotExist) {
		return nil, fmt.Errorf("%s is not a list of Helm repositories", settings.RepositoryConfig)
	}
	return &downloader{options: options, registryLogins: settings.RegistryConfig, known: file.Repositories}, nil
}

// chart downloads a chart from its mirror, or else from its own address.
func (d *downloader) chart(ref Reference, access Access) (download, error) {
	if ref.Repo != "" {
		ref = NewReference(d.entryFor(ref.Repo).URL, ref.Chart, ref.Version)
	}
	switch m, found := d.options.Mirrors.of(ref); {
	case !found && access.fault != "":
		return download{}, errors.New(access.fault)
	case !found:
		got, err := d.from(ref, access)
		if err != nil && access.withheld != "" {
			err = fmt.Errorf("%w; %s", err, access.withheld)
		}
		return got, err
	case m.isLocal():
		return m.read(ref)
	default:
		return d.from(m.rewrite(ref), Access{})
	}
}

func (d *downloader) from(ref Reference, access Access) (download, error) {
	if ref.Repo != "" && !strings.Contains(ref.Repo, "://") {
		return download{}, errors.New("the repository is neither a URL nor one that `helm repo add` has named")
	}
	own, err := d.loginAt(ref.address())
	if err != nil {
		return download{}, err
	}
	own = access.over(own)
	switch {
	case ref.Repo != "":
		return d.fromRepository(ref, own, func(address string) bool {
			return access.password == "" && d.entryFor(ref.address()).PassCredentialsAll || access.allows(address)
		})
	case registry.IsOCI(ref.Chart):
		return d.fromRegistry(ref, own)
	default:
		data, err := own.get(ref.Chart)
		return download{data: data}, err
	}
}

// entryFor returns the user's repository that an address is or lies in, or that "@name" names.
// With none, it has only the address.
func (d *downloader) entryFor(address string) repo.Entry {
	found, longest := repo.Entry{}, -1
	for _, entry := range d.known {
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

// loginAt returns what the user's Helm has for an address.
func (d *downloader) loginAt(address string) (login, error) {
	entry := d.entryFor(address)
	var faults []error
	read := func(name string) string {
		if name == "" {
			return ""
		}
		text, err := os.ReadFile(name)
		faults = append(faults, err)
		return string(text)
	}
	l := login{
		username: entry.Username, password: entry.Password, insecureSkipVerify: entry.InsecureSkipTLSVerify,
		authorities: read(entry.CAFile), certificate: read(entry.CertFile), key: read(entry.KeyFile),
		patience: d.patience(),
	}
	return l, errors.Join(faults...)
}
