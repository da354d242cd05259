package remotecache

import (
	"cmp"
	"fmt"
	"net/url"
	"strings"

	"helm.sh/helm/v4/pkg/registry"
)

func (d *downloader) fromRegistry(ref Reference, l login) (download, error) {
	httpClient, err := l.client()
	if err != nil {
		return download{}, err
	}
	options := []registry.ClientOption{
		registry.ClientOptCredentialsFile(d.registryLogins), registry.ClientOptBasicAuth(l.username, l.password),
		registry.ClientOptHTTPClient(httpClient), registry.ClientOptEnableCache(true),
	}
	if d.options.PlainHTTP || l.plainHTTP {
		options = append(options, registry.ClientOptPlainHTTP())
	}
	client, err := registry.NewClient(options...)
	if err != nil {
		return download{}, err
	}
	address, tag := ref.Chart, ""
	if !strings.Contains(address, "@sha256:") {
		// Helm spells a version's + as _ in a tag, and compares it so with the version that is asked for.
		address, tag = cutTag(address)
		if tag = strings.ReplaceAll(tag, "_", "+"); ref.Version != "" && tag != "" && tag != ref.Version {
			return download{}, fmt.Errorf("the address names the version %s", tag)
		}
		if tag, err = resolveTag(client, address, cmp.Or(tag, strings.ReplaceAll(ref.Version, "_", "+"))); err != nil {
			return download{}, err
		}
		address += ":" + tag
	}
	pulled, err := client.Pull(strings.TrimPrefix(address, "oci://"))
	if err != nil {
		return download{}, err
	}
	return download{pulled.Chart.Data, tag}, nil
}

func resolveTag(client *registry.Client, address, version string) (string, error) {
	parsed, err := url.Parse(address)
	if err == nil {
		_, parsed, err = client.ValidateReference(address, version, parsed)
	}
	if err != nil {
		return "", err
	}
	_, tag := cutTag(parsed.Path)
	return tag, nil
}

// cutTag splits the tag, if there is one, from an address in a registry.
func cutTag(address string) (rest, tag string) {
	if at := strings.LastIndex(address, ":"); at > strings.LastIndex(address, "/") {
		return address[:at], address[at+1:]
	}
	return address, ""
}
