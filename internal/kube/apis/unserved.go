package apis

import (
	"fmt"
	"regexp"
	"slices"
	"strings"

	"github.com/strata-krm/strata/internal/yaml/structs"
)

// Unserved says why r does not serve a kind by default, and what to use in its place.
// It returns "" if r serves it, or if its group is not one of Kubernetes' own.
func (r Release) Unserved(apiVersion, kind string) string {
	row, listed := find(apiVersion, kind)
	switch {
	case listed && r.serves(row) || !isOwn(apiVersion):
		return ""
	case listed && r < row.first:
		return fmt.Sprintf("Kubernetes %s does not serve %s %s, which came in %s%s",
			r, apiVersion, kind, row.first, r.instead(kind))
	case listed:
		return removal(row, kind) + r.instead(kind)
	case prerelease.MatchString(apiVersion):
		return fmt.Sprintf("Kubernetes %s does not serve %s %s by default%s", r, apiVersion, kind, r.instead(kind))
	default:
		return r.misspelling(apiVersion, kind)
	}
}

// Unknown is Unserved for a cluster of any release: it returns "" unless none could serve the kind.
func Unknown(apiVersion, kind string) string {
	row, listed := find(apiVersion, kind)
	switch {
	case listed && row.removed <= Oldest:
		return removal(row, kind) + Newest.instead(kind)
	case listed || !isOwn(apiVersion) || prerelease.MatchString(apiVersion):
		return ""
	default:
		return Newest.misspelling(apiVersion, kind)
	}
}

// prerelease matches the API versions that a cluster may turn on.
var prerelease = regexp.MustCompile(`/v\d+(alpha|beta)\d+$`)

func find(apiVersion, kind string) (row, bool) {
	for _, row := range table {
		if row.apiVersion == apiVersion && row.has(kind) {
			return row, true
		}
	}
	return row{}, false
}

func (r row) has(kind string) bool {
	for listed := range strings.FieldsSeq(r.kinds) {
		if listed == kind {
			return true
		}
	}
	return false
}

// isOwn reports whether only Kubernetes could serve apiVersion. A CRD's group needs a dot.
func isOwn(apiVersion string) bool {
	group, _, grouped := strings.Cut(apiVersion, "/")
	return !grouped || !strings.Contains(group, ".") ||
		slices.ContainsFunc(table, func(r row) bool { return strings.HasPrefix(r.apiVersion, group+"/") })
}

func removal(row row, kind string) string {
	return fmt.Sprintf("%s %s was removed in Kubernetes %s", row.apiVersion, kind, row.removed)
}

// instead ends a message with the newest API version that r has for kind, if it has one.
func (r Release) instead(kind string) string {
	for _, row := range slices.Backward(table) {
		if r.serves(row) && row.has(kind) {
			return "; use " + row.apiVersion
		}
	}
	return ""
}

func (r Release) misspelling(apiVersion, kind string) string {
	text := fmt.Sprintf("Kubernetes has no kind %s in %s", kind, apiVersion)
	if other := r.instead(kind); other != "" {
		return text + other
	}
	var kinds []string
	for _, row := range table {
		if row.apiVersion == apiVersion {
			kinds = append(kinds, strings.Fields(row.kinds)...)
		}
	}
	if len(kinds) == 0 {
		return text
	}
	kinds = slices.DeleteFunc(kinds, func(kind string) bool { return kind[0] == '[' })
	return text + "; " + structs.Suggest(kind, kinds)
}
