package remotecache

import (
	"cmp"
	"errors"
	"maps"
	"regexp"
	"slices"

	"sigs.k8s.io/kustomize/kyaml/yaml"

	"github.com/strata-krm/strata/filters"
	"github.com/strata-krm/strata/internal/yaml/structs"
	"github.com/strata-krm/strata/internal/yaml/tree"
	"github.com/strata-krm/strata/internal/yaml/yamlio"
)

// LockFile is the name of the lock file in a cache.
const LockFile = "charts.lock"

var digest = regexp.MustCompile(`^sha256:[0-9a-f]{64}$`)

// parseLock reads the entries of the lock file, which is at source.
func (c *Cache) parseLock(data []byte, source filters.Source) error {
	documents, err := c.budget.Parse(data)
	faults := []error{err}
	checkDigest := func(text string, line int) {
		if !digest.MatchString(text) {
			at := source.At(line)
			faults = append(faults, at.Messagef(filters.ID{}, "digest", "must be sha256: and 64 hex digits"))
		}
	}
	for _, document := range documents {
		var lock struct {
			Charts  []Locked       `json:"charts"`
			Sources []LockedSource `json:"sources"`
		}
		faults = append(faults, structs.Decode(document, "", &lock))
		for _, entry := range lock.Charts {
			checkDigest(entry.Digest, entry.Line)
			entry.Reference = entry.public() // an earlier release has kept a query as it is
			c.locked[entry.Reference] = entry
		}
		for _, entry := range lock.Sources {
			checkDigest(entry.Digest, entry.Line)
			c.sources[entry.Source] = entry
		}
	}
	return errors.Join(faults...)
}

func (c *Cache) lockText() ([]byte, error) {
	charts, sources, lock := tree.List(), tree.List(), tree.Map()
	for _, entry := range slices.SortedFunc(maps.Values(c.locked), compareLocked) {
		charts.Content = append(charts.Content, fieldsNotEmpty([][2]string{
			{"chart", entry.Chart}, {"repo", entry.Repo}, {"version", entry.Version},
			{"resolved", entry.Resolved}, {"tag", entry.Tag}, {"digest", entry.Digest},
		}))
	}
	for _, entry := range c.sources {
		fields := fieldsNotEmpty([][2]string{
			{"git", entry.Git}, {"oci", entry.OCI}, {"file", entry.File}, {"ref", entry.Ref}, {"semver", entry.Semver},
			{"filter", entry.Filter}, {"layer", entry.Layer},
			{"tag", entry.Tag}, {"resolved", entry.Resolved}, {"digest", entry.Digest},
		})
		if entry.Submodules {
			tree.Set(fields, "submodules", tree.FromValue(true))
		}
		sources.Content = append(sources.Content, fields)
	}
	byText := func(a, b *yaml.Node) int { return cmp.Compare(a.Value, b.Value) }
	slices.SortFunc(sources.Content, func(a, b *yaml.Node) int {
		return slices.CompareFunc(a.Content, b.Content, byText)
	})
	tree.Set(lock, "charts", charts)
	if len(sources.Content) > 0 {
		tree.Set(lock, "sources", sources)
	}
	text, err := yamlio.Encode(lock)
	return append([]byte("# Written by strata fetch.\n"), text...), err
}

func fieldsNotEmpty(fields [][2]string) *yaml.Node {
	m := tree.Map()
	for _, field := range fields {
		if field[1] != "" {
			tree.Set(m, field[0], tree.String(field[1]))
		}
	}
	return m
}

func compareLocked(a, b Locked) int {
	return cmp.Or(cmp.Compare(a.Repo, b.Repo), cmp.Compare(a.Chart, b.Chart), cmp.Compare(a.Version, b.Version))
}
