package conffile

import (
	"strings"

	"sigs.k8s.io/kustomize/kyaml/yaml"

	"github.com/strata-krm/strata/internal/finding"
	"github.com/strata-krm/strata/internal/yaml/tree"
)

// A misspelt key is added to the file, and the setting that was meant keeps its value. Only another spelling of the
// same words counts as a slip, since keys such as eth0 and eth1 stand side by side by design.

// warnOfLookalikes looks at the keys that change adds to the map old. added has their values.
func (c *changing) warnOfLookalikes(old, change *yaml.Node, added map[string]*yaml.Node, at tree.Path) {
	if len(added) == 0 || !tree.IsMap(old) {
		return
	}
	named, kept, byWords := tree.Fields(change), map[string]*yaml.Node{}, map[string]string{}
	for key, value := range tree.Pairs(old) {
		if named[key.Value] == nil || !tree.IsNull(named[key.Value]) {
			kept[key.Value] = value
		}
		if named[key.Value] == nil { // who names both spellings means both
			byWords[wordsOf(key.Value)] = key.Value
		}
	}
	for key, value := range tree.Pairs(change) {
		if added[key.Value] == nil || tree.IsNull(value) {
			continue
		}
		path, steps := at.Key(key.Value), strings.Split(key.Value, ".")
		if other := byWords[wordsOf(key.Value)]; other != "" {
			c.warnOfRespelling(key, path, other)
		} else if len(steps) > 1 && tree.Get(kept[steps[0]], steps[1:]...) != nil {
			c.warn(finding.ConfLookalike, key, path,
				"adds a key with a dot in its name, and %s has this setting in nested maps; write it as {%s: ...%s",
				c.file.Label, strings.Join(steps, ": {"), strings.Repeat("}", len(steps)))
		} else if other := dottedKey(kept, key.Value, value); other != "" {
			c.warnOfRespelling(key, path, other)
		}
	}
}

var separators = strings.NewReplacer("-", "", "_", "")

// wordsOf is what the spellings of a key have in common. In a key with digits, as in 1-11 and 11-1, separators count.
func wordsOf(key string) string {
	if !strings.ContainsAny(key, "0123456789") {
		key = separators.Replace(key)
	}
	return strings.ToLower(key)
}

// dottedKey returns the key of fields that spells with dots a path which leads through name into value, or "".
func dottedKey(fields map[string]*yaml.Node, name string, value *yaml.Node) string {
	for key, inner := range tree.Pairs(value) {
		dotted := name + "." + key.Value
		if fields[dotted] != nil {
			return dotted
		}
		if deeper := dottedKey(fields, dotted, inner); deeper != "" {
			return deeper
		}
	}
	return ""
}

func (c *changing) warnOfRespelling(key *yaml.Node, at tree.Path, other string) {
	if strings.HasSuffix(strings.ToLower(other), "_proxy") { // http_proxy and HTTP_PROXY have different readers
		return
	}
	c.warn(finding.ConfLookalike, key, at,
		"adds a setting, and leaves %q of %s as it is; to change that one, spell it as the file does",
		other, c.file.Label)
}

// addedKey is a key that a merge adds to an INI file.
type addedKey struct {
	name iniName
	key  *yaml.Node
	at   tree.Path
}

// warnOfLookalikeKeys minds only capitals, since MySQL and Ceph take - and _ for each other.
func (m *iniMerge) warnOfLookalikeKeys() {
	folded := func(name iniName) iniName { return iniName{name.section, strings.ToLower(name.key)} }
	untouched := map[iniName]string{}
	for _, entry := range m.entries {
		if _, changed := m.want[entry.iniName]; !changed {
			untouched[folded(entry.iniName)] = entry.key
		}
	}
	for _, added := range m.added {
		if other := untouched[folded(added.name)]; other != "" {
			m.warnOfRespelling(added.key, added.at, other)
		}
	}
}
