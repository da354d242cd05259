package conffile

import (
	"errors"
	"fmt"
	"strings"

	"sigs.k8s.io/kustomize/kyaml/yaml"

	"github.com/strata-krm/strata/internal/yaml/tree"
)

// spellOutReplace returns changes with a null for each section and key that a $patch: replace leaves out.
func (m *iniMerge) spellOutReplace(changes *yaml.Node, at tree.Path) *yaml.Node {
	result, whole := without(changes, patchKey), replaces(changes)
	if whole {
		result = m.replacing("", changes, at)
	}
	named := map[string]bool{}
	for i := 0; i < len(result.Content); i += 2 {
		heading, keys := result.Content[i].Value, result.Content[i+1]
		if !isSection(keys) {
			continue
		}
		named[foldSection(heading)] = true
		if whole || replaces(keys) {
			result.Content[i+1] = m.replacing(foldSection(heading), keys, at.Key(heading))
		}
	}
	for _, header := range m.headers {
		if whole && !named[header.section] {
			named[header.section] = true
			result.Content = append(result.Content, nullFor(header.section, changes)...)
		}
	}
	return result
}

// replacing returns the changes that give a section just these keys.
func (m *iniMerge) replacing(section string, keys *yaml.Node, at tree.Path) *yaml.Node {
	result, given := without(keys, patchKey), tree.Fields(keys)
	for key, value := range tree.Pairs(keys) {
		if tree.IsNull(value) {
			m.refuse(key, at.Key(key.Value), "an INI file has no null; in a replaced map, leave the key out")
		}
	}
	for _, entry := range m.entries {
		if entry.section == section && given[entry.key] == nil {
			given[entry.key] = keys
			result.Content = append(result.Content, nullFor(entry.key, keys)...)
		}
	}
	return result
}

// nullFor returns the pair that removes a name, at the line of the map that leaves it out.
func nullFor(name string, from *yaml.Node) []*yaml.Node {
	key := tree.String(name)
	key.Line = from.Line
	return []*yaml.Node{key, tree.FromValue(nil)}
}

// valuesAfter returns the value of each line that a key has after a change.
func (s slot) valuesAfter(existing []iniEntry, change *yaml.Node) ([]string, error) {
	added := tree.Get(change, appendKey)
	switch {
	case len(existing) == 1 && existing[0].flag && tree.IsTrue(change):
		return []string{""}, nil
	case added == nil:
		return s.spell(change)
	}
	var old []string
	for _, entry := range existing {
		value, _ := s.cutComment(entry.value)
		old = append(old, value)
	}
	isRepeated := tree.Text(added, "type") == "multistring"
	if len(old) > 1 && tree.IsList(added) {
		isRepeated, added = true, multistring(added)
	}
	s.old = ""
	values, err := s.spell(added)
	switch {
	case err != nil:
		return nil, err
	case isRepeated || len(old) != 1:
		return append(old, values...), nil
	default:
		joined, err := s.joinLists(old[0], values[0])
		return []string{joined}, err
	}
}

func multistring(values *yaml.Node) *yaml.Node {
	n := tree.Map()
	tree.Set(n, "type", tree.String("multistring"))
	tree.Set(n, "values", values)
	return n
}

func (s slot) joinLists(old, added string) (string, error) {
	switch {
	case added == "" || added == "[]":
		return old, nil
	case old == "" || old == "[]" || s.postgres && old == "''":
		return added, nil
	case s.postgres:
		return "'" + unwrapped(old) + "," + unwrapped(added) + "'", nil
	case s.quoted && old[0] == '[' && added[0] == '[' && !strings.Contains(old, "#"):
		return strings.TrimRight(old, "], \n") + ", " + added[1:], nil
	case s.quoted || strings.ContainsAny(old, "\n#;\"'[{") || isWrapped(added):
		return "", errors.New("the value in the file is not a plain list; give the whole list, or use $edit")
	default:
		return strings.TrimSuffix(old, ",") + "," + added, nil
	}
}

// mayBeTOML reports whether the file reads as INI and as TOML.
func (f *iniFile) mayBeTOML() bool {
	return (f.syntax.toml || f.dialect.quoted && len(f.headers) > 0) && checkTOML(f.text) == nil
}

// needsTOML reports whether changes of such a file go past what both formats write alike, and must be meant
// as TOML: they nest deeper than INI can, or lead to a dotted header, or the file's name tells.
func (f *iniFile) needsTOML(changes *yaml.Node) bool {
	for heading, keys := range tree.Pairs(changes) {
		alike := isSection(keys) && bareKey.MatchString(heading.Value) && f.dialect.quoted
		for key, value := range tree.Pairs(keys) {
			_, isTable := f.sections[foldSection(heading.Value+"."+key.Value)]
			if isSection(keys) && (isSection(value) || isTable) {
				return true
			}
			alike = alike && bareKey.MatchString(key.Value) && (tree.IsScalar(value) || tree.IsNull(value))
		}
		if f.syntax.toml && !alike && !strings.Contains(heading.Value, ".") {
			return true
		}
	}
	return false
}

// checkUnambiguous refuses to change a section whose end is not clear, or keys that may be part of another's value.
func (m *iniMerge) checkUnambiguous(heading, keys *yaml.Node, at tree.Path) {
	section, given := foldSection(heading.Value), tree.Fields(keys)
	isGiven := func(key string) bool { return given[key] != nil }
	for _, entry := range m.continued {
		if entry.section == section && (m.hides(entry, hiddenHeader) || m.hidesKey(entry, isGiven)) {
			m.refuse(heading, at, m.ambiguity(entry))
		}
	}
}

func (m *iniMerge) ambiguity(entry iniEntry) string {
	return fmt.Sprintf(
		"the lines after line %d of %s may be more of its value, or settings of their own "+
			"that this change would harm; use $edit",
		1+strings.Count(m.text[:entry.start], "\n"), m.file.Label)
}
