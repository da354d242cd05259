package remotecache

import (
	"cmp"
	"encoding/base64"
	"fmt"
	"maps"
	"path"
	"regexp"
	"slices"
	"strconv"

	"sigs.k8s.io/kustomize/kyaml/yaml"
	kubeyaml "sigs.k8s.io/yaml"

	"github.com/strata-krm/strata/filters"
	"github.com/strata-krm/strata/internal/krm/fleetapi"
	"github.com/strata-krm/strata/internal/kube/manifest"
	"github.com/strata-krm/strata/internal/yaml/tree"
)

// Access is what a GitRepo's Secret gives the chart of one bundle. The zero value gives nothing.
type Access struct {
	login
	// pattern matches the start of the addresses that may have the password.
	pattern string
	// withheld says why there is no password, for the message if the download fails.
	withheld string
	// fault says why the Secret or the pattern cannot be used.
	fault string
}

const pathsKey = "secrets-path.yaml"

// AccessOf follows Fleet: helmSecretNameForPaths beats helmSecretName, and a password is sent only if
// helmRepoURLRegex matches the start of address, which is helm.repo or else helm.chart, as it is written.
// The Secret is looked for in objects. Repo may be nil.
func AccessOf(repo *fleetapi.GitRepo, objects []*yaml.RNode, dir, address string) Access {
	if repo == nil || repo.HelmSecretNameForPaths == "" && repo.HelmSecretName == "" {
		return Access{}
	}
	name := cmp.Or(repo.HelmSecretNameForPaths, repo.HelmSecretName)
	id := filters.ID{Kind: "Secret", Namespace: repo.Namespace, Name: name}
	at := slices.IndexFunc(objects, func(item *yaml.RNode) bool { return manifest.IDOf(item) == id })
	if at < 0 {
		const withheld = "the GitRepo %s names %s, which is not in the clusters file"
		return Access{withheld: fmt.Sprintf(withheld, repo.Name, id)}
	}
	a := Access{pattern: repo.HelmRepoURLRegex}
	fields, err := fieldsOf(objects[at])
	switch {
	case err != nil:
	case repo.HelmSecretNameForPaths != "":
		a.login, err = loginForPath(fields, dir)
	default:
		a.login = login{username: fields["username"], password: fields["password"], authorities: fields["cacerts"]}
		a.insecureSkipVerify, _ = strconv.ParseBool(fields["insecureSkipVerify"]) // as in Fleet, other text is false
		a.plainHTTP, _ = strconv.ParseBool(fields["basicHTTP"])
	}
	if err != nil {
		return Access{fault: fmt.Sprintf("%s, which the GitRepo %s names: %v", id, repo.Name, err)}
	}
	if _, err := regexp.Compile(a.pattern); err != nil {
		return Access{fault: fmt.Sprintf("spec.helmRepoURLRegex of the GitRepo %s: %v", repo.Name, err)}
	}
	if a.password != "" && !a.allows(address) {
		const withheld = "as in Fleet, the password in %s was not sent, since spec.helmRepoURLRegex " +
			"of the GitRepo %s is missing or does not match"
		return Access{login: a.anonymous(), withheld: fmt.Sprintf(withheld, id, repo.Name)}
	}
	return a
}

// allows reports whether there is a password that address may have.
func (a Access) allows(address string) bool {
	matches, _ := regexp.MatchString("^(?:"+a.pattern+")", address) // AccessOf has compiled it
	return a.password != "" && a.pattern != "" && matches
}

// over lays the Secret over what the user's own Helm has for the server.
func (a Access) over(own login) login {
	if a.password != "" {
		own.username, own.password = a.username, a.password
	}
	own.authorities = cmp.Or(a.authorities, own.authorities)
	own.insecureSkipVerify, own.plainHTTP = own.insecureSkipVerify || a.insecureSkipVerify, a.plainHTTP
	return own
}

func fieldsOf(secret *yaml.RNode) (map[string]string, error) {
	fields := map[string]string{}
	for key, value := range tree.Pairs(tree.Get(secret.YNode(), "data")) {
		decoded, err := base64.StdEncoding.DecodeString(tree.Text(value))
		if err != nil {
			return nil, fmt.Errorf("%s is not base64", tree.Keys("data", key.Value))
		}
		fields[key.Value] = string(decoded)
	}
	for key, value := range tree.Pairs(tree.Get(secret.YNode(), "stringData")) {
		fields[key.Value] = tree.Text(value)
	}
	return fields, nil
}

// loginForPath returns the entry for a bundle's directory, or else the first, in order of text, whose glob matches it.
func loginForPath(fields map[string]string, dir string) (login, error) {
	var entries map[string]struct {
		Username, Password            string
		CABundle                      []byte
		InsecureSkipVerify, BasicHTTP bool
	}
	if err := kubeyaml.Unmarshal([]byte(fields[pathsKey]), &entries); err != nil || fields[pathsKey] == "" {
		// The parser's own words may quote a password.
		return login{}, fmt.Errorf("its key %s must hold a map from paths to a username and a password", pathsKey)
	}
	entry, found := entries[dir]
	for _, glob := range slices.Sorted(maps.Keys(entries)) {
		if matches, _ := path.Match(glob, dir); matches && !found {
			entry, found = entries[glob], true
		}
	}
	return login{
		username: entry.Username, password: entry.Password, authorities: string(entry.CABundle),
		insecureSkipVerify: entry.InsecureSkipVerify, plainHTTP: entry.BasicHTTP,
	}, nil
}
