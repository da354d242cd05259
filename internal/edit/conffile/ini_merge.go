package conffile

import (
	"maps"
	"slices"
	"strings"

	"sigs.k8s.io/kustomize/kyaml/yaml"

	"github.com/strata-krm/strata/internal/finding"
	"github.com/strata-krm/strata/internal/yaml/tree"
)

// iniMerge is one merge under way: its splices, and what the result must read as.
type iniMerge struct {
	*iniFile
	*changing
	splices     []splice
	newSections []splice // they follow the keys that the last section gets
	want        map[iniName][]string
	present     map[string]bool // the sections that the merge adds (true) or removes (false)
	added       []addedKey
	gap         string // what goes before a new section
}

func (f *iniFile) merge(c *changing, changes *yaml.Node, at tree.Path) (string, bool) {
	if f.needsTOML(changes) && f.mayBeTOML() {
		if file, err := parseTOML(f.text); err == nil {
			return file.merge(c, changes, at)
		}
	}
	m := iniMerge{
		iniFile: f, changing: c, want: map[iniName][]string{}, present: map[string]bool{}, gap: sectionGap(f.text),
	}
	changes = m.spellOutReplace(changes, at)
	_, hasTopKeys := f.sections[""]
	sectioned := len(f.headers) > 0 || !hasTopKeys && slices.ContainsFunc(changes.Content, isSection)
	named := map[string]bool{}
	for key, value := range tree.Pairs(changes) {
		path, section := at.Key(key.Value), foldSection(key.Value)
		switch isTopKey := len(f.byName[iniName{"", key.Value}]) > 0; {
		case isSection(value) && !sectioned:
			m.refuse(key, path, "the file has no sections, so give its keys directly")
		case !isSection(value) && !tree.IsNull(value) && sectioned && !hasTopKeys:
			m.refuse(key, path, "must be a map: the keys of this file are in sections, as in {DEFAULT: {debug: true}}")
		case !isSection(value) && (isTopKey || !tree.IsNull(value)):
			place := f.topPlace()
			m.splices = append(m.splices, splice{place.end, place.end, m.set("", key, value, path, place)})
		case !isName(key.Value) || strings.ContainsAny(key.Value, "[]"):
			m.refuse(key, path, "the name of a section cannot be empty, start or end with a space, "+
				"or hold a bracket or a control character")
		case named[section]:
			m.refuse(key, path, "the section is given twice; sections ignore case")
		case tree.IsNull(value):
			named[section], m.present[section] = true, false
			if _, exists := f.sections[section]; !exists {
				c.warnOfIdleNull(key, path)
			}
			m.checkUnambiguous(key, value, path)
		default:
			named[section] = true
			m.mergeSection(key.Value, value, path)
			m.checkUnambiguous(key, value, path)
		}
	}
	m.removeSections()
	m.warnOfLookalikeKeys()
	text := apply(f.text, append(m.splices, m.newSections...))
	if f.mayBeTOML() && checkTOML(text) != nil {
		c.warn(finding.ConfSyntax, changes, at,
			"%s reads as INI and as TOML, and after this change only as INI; use $edit", c.file.Label)
	}
	return text, m.readsBack(text)
}

func isSection(n *yaml.Node) bool {
	return tree.IsMap(n) && !isTyped(n) && tree.Get(n, appendKey) == nil
}

func isName(text string) bool {
	return text != "" && text == strings.TrimSpace(text) && !hasControl(text)
}

// topPlace returns where a new key with no section goes.
func (f *iniFile) topPlace() iniPlace {
	if place, found := f.sections[""]; found {
		return place
	}
	if f.dialect.variables || f.dialect.properties {
		return iniPlace{end: len(f.text), separator: "="}
	}
	return iniPlace{end: len(f.text), separator: " = "}
}

func (m *iniMerge) mergeSection(heading string, keys *yaml.Node, path tree.Path) {
	section := foldSection(heading)
	place, exists := m.sections[section]
	if !exists {
		place = iniPlace{end: len(m.text), separator: " = "}
		if len(m.entries) > 0 {
			place.separator = m.entries[len(m.entries)-1].separator
		}
	}
	var added strings.Builder
	for key, value := range tree.Pairs(keys) {
		added.WriteString(m.set(section, key, value, path.Key(key.Value), place))
	}
	switch {
	case exists:
		m.splices = append(m.splices, splice{place.end, place.end, added.String()})
	case added.Len() > 0 || len(keys.Content) == 0:
		m.present[section] = true
		m.newSections = append(m.newSections, splice{
			place.end, place.end, m.gap + "[" + heading + "]\n" + added.String(),
		})
	}
}

// sectionGap returns a blank line to go before a new section, if the file has such lines and does not end in one.
func sectionGap(text string) string {
	text = strings.ReplaceAll(text, "\r", "")
	if strings.Contains(text, "\n\n") && !strings.HasSuffix(text, "\n\n") {
		return "\n"
	}
	return ""
}

// set changes the lines that a key has. If it has none, set returns those to add at place.
func (m *iniMerge) set(section string, key, value *yaml.Node, path tree.Path, place iniPlace) string {
	name := iniName{section, key.Value}
	if section == "" && !plainKey.MatchString(key.Value) {
		m.refuse(key, path, "a key outside a section must be one word")
		return ""
	}
	if !isName(key.Value) || strings.ContainsAny(key.Value, "=:") || strings.ContainsAny(key.Value[:1], "[#;") {
		m.refuse(key, path, "an INI key cannot be empty, start with a space or one of [#;, "+
			"end with a space, or hold =, : or a control character")
		return ""
	}
	existing, into := m.byName[name], slot{iniDialect: m.dialect, inSection: section != "", syntax: m.syntax}
	if len(existing) > 0 {
		last := existing[len(existing)-1]
		into.old, _ = into.cutComment(last.value)
		place = last.iniPlace
	} else if list, selectors := cutSelectors(key.Value); selectors != nil && m.byName[iniName{section, list}] != nil {
		m.refuse(key, path, "an INI file has no elements to pick; give the key all its values, or use $append or $edit")
		return ""
	}
	if len(existing) == 0 && tree.IsNull(value) {
		m.warnOfIdleNull(key, path)
	} else if len(existing) == 0 {
		m.added = append(m.added, addedKey{name, key, path})
	}
	if !into.quoted || quotedString.MatchString(into.old) {
		m.warnOfSpelling(value, path)
	}
	if m.file.Respelled && value.ShortTag() == yaml.NodeTagInt && plainInteger.MatchString(value.Value) &&
		paddedNumber.MatchString(unwrapped(into.old)) { // it may have been spelled like the old one
		m.warn(finding.ConfRespelled, value, path, respelledNumber)
	}
	values, err := into.valuesAfter(existing, m.typedForINI(into, value))
	if err != nil {
		m.refuse(value, path, err.Error())
		return ""
	}
	for i, entry := range existing[:min(len(existing), len(values))] {
		values[i] = into.withCommentOf(entry.value, values[i])
	}
	m.want[name] = values
	for i, entry := range existing {
		switch {
		case i < len(values) && values[i] == entry.value:
		case m.hides(entry, hiddenSetting):
			m.refuse(key, path, m.ambiguity(entry))
		case i >= len(values):
			m.splices = append(m.splices, splice{entry.start, entry.end, ""})
		default:
			m.splices = append(m.splices, splice{
				entry.start, beforeLineEnd(m.text, entry.end), entry.line(key.Value, values[i]),
			})
		}
	}
	var added strings.Builder
	for _, value := range values[min(len(existing), len(values)):] {
		added.WriteString(place.line(key.Value, value) + "\n")
	}
	if len(existing) == 0 {
		return added.String()
	}
	m.splices = append(m.splices, splice{place.end, place.end, added.String()})
	return ""
}

func (p iniPlace) line(key, value string) string {
	first, rest, continued := strings.Cut(value, "\n")
	line := strings.TrimRight(p.indent+key+p.separator+first, " \t")
	if continued {
		line += strings.ReplaceAll("\n"+rest, "\n", "\n    ")
	}
	return line
}

func (m *iniMerge) removed(section string) bool {
	present, changed := m.present[section]
	return changed && !present
}

func (m *iniMerge) removeSections() {
	for _, header := range m.headers {
		if m.removed(header.section) {
			m.splices = append(m.splices, splice{header.start, header.end, ""})
		}
	}
	for _, entry := range m.entries {
		if m.removed(entry.section) {
			m.splices = append(m.splices, splice{entry.start, entry.end, ""})
			m.want[entry.iniName] = nil
		}
	}
}

// readsBack reports whether text has just the sections and values that it should.
func (m *iniMerge) readsBack(text string) bool {
	result, err := scanINI(text, m.syntax)
	if err != nil {
		return false
	}
	want := m.values()
	maps.Copy(want, m.want)
	maps.DeleteFunc(want, func(_ iniName, values []string) bool { return len(values) == 0 })
	wantSections := m.sectionSet()
	maps.Copy(wantSections, m.present)
	maps.DeleteFunc(wantSections, func(_ string, present bool) bool { return !present })
	return maps.EqualFunc(result.values(), want, slices.Equal) && maps.Equal(result.sectionSet(), wantSections)
}

func (f *iniFile) values() map[iniName][]string {
	values := make(map[iniName][]string, len(f.byName))
	for _, entry := range f.entries {
		values[entry.iniName] = append(values[entry.iniName], entry.value)
	}
	return values
}

func (f *iniFile) sectionSet() map[string]bool {
	sections := make(map[string]bool, len(f.headers))
	for _, header := range f.headers {
		sections[header.section] = true
	}
	return sections
}
