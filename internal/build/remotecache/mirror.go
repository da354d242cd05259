package remotecache

import (
	"cmp"
	"errors"
	"path"
	"strings"

	"helm.sh/helm/v4/pkg/registry"

	"github.com/strata-krm/strata/internal/secret"
	"github.com/strata-krm/strata/internal/sys/gitrev"
)

// Mirrors say where to get charts and sources in place of their own addresses. The zero value has none.
type Mirrors []mirror

// mirror stands in for the addresses that start with from. To is an address or a directory.
type mirror struct{ from, to string }

// ParseMirrors reads mirrors that are written FROM=TO.
func ParseMirrors(texts []string) (Mirrors, error) {
	var mirrors Mirrors
	for _, text := range texts {
		from, to, _ := strings.Cut(text, "=")
		m := mirror{secret.WithoutLogins(asURL(from)), strings.TrimPrefix(to, "file://")}
		if !isAddress(from) || to == "" || !m.isLocal() && !isAddress(to) {
			return nil, errors.New("takes FROM=TO: FROM starts with https://, http://, oci://, ssh:// or USER@HOST:, " +
				"and TO does too, or is a directory")
		}
		mirrors = append(mirrors, m)
	}
	return mirrors, nil
}

func isAddress(text string) bool {
	return registry.IsOCI(text) || gitrev.IsAddress(asURL(text))
}

// of returns the mirror with the longest from that a chart's address starts with.
func (mirrors Mirrors) of(ref Reference) (longest mirror, found bool) {
	for _, m := range mirrors {
		if _, matches := m.below(ref); matches && len(m.from) >= len(longest.from) {
			longest, found = m, true
		}
	}
	return longest, found
}

func (m mirror) isLocal() bool { return !strings.Contains(asURL(m.to), "://") }

// below returns what follows from in a chart's address: nothing, a path that starts with a slash, or a tag or
// a digest. From must end where a name does, so that https://a.example is not the start of https://a.example.net.
func (m mirror) below(ref Reference) (string, bool) {
	address, _, _ := strings.Cut(ref.public().address(), "?") // a query may hold a token for the original
	rest, found := strings.CutPrefix(address, strings.TrimSuffix(m.from, "/"))
	untagged, _ := cutVersion(address)
	return rest, found && (rest == "" || rest[0] == '/' || untagged == strings.TrimSuffix(m.from, "/"))
}

// cutVersion splits the tag from an address in a registry, and drops its digest.
func cutVersion(address string) (rest, tag string) {
	if !registry.IsOCI(address) {
		return address, ""
	}
	address, _, _ = strings.Cut(address, "@sha256:")
	return cutTag(address)
}

// rewrite returns a chart's place in a mirror that is an address. A registry can stand in for a chart
// repository, and the other way round.
func (m mirror) rewrite(ref Reference) Reference {
	rest, _ := m.below(ref)
	address := strings.TrimSuffix(m.to, "/") + rest
	if registry.IsOCI(address) || ref.isArchive() {
		return Reference{Chart: address, Version: ref.Version}
	}
	_, tag := cutVersion(ref.address())
	untagged, _, _ := strings.Cut(address, "@sha256:")
	repository, name := path.Split(strings.TrimSuffix(untagged, ":"+tag))
	return NewReference(repository, name, cmp.Or(tag, ref.Version))
}

// isArchive reports whether r is the URL of one file.
func (r Reference) isArchive() bool { return r.Repo == "" && !registry.IsOCI(r.Chart) }
