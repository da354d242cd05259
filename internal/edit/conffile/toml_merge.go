package conffile

import (
	"slices"
	"strings"

	"sigs.k8s.io/kustomize/kyaml/yaml"

	"github.com/strata-krm/strata/internal/yaml/tree"
)

// tomlEditor collects the splices of one merge into a TOML file.
type tomlEditor struct {
	*tomlFile
	*changing
	splices   []splice
	newTables []splice // they follow the keys that are added at the same place
	gap       string   // what goes before a new header
	fault     string
}

func (f *tomlFile) merge(c *changing, changes *yaml.Node, at tree.Path) (string, bool) {
	want := c.merged(f.root, changes, at)
	if len(c.faults) > 0 || same(f.root, want) {
		return f.text, true
	}
	e := tomlEditor{tomlFile: f, changing: c}
	if strings.Contains(strings.ReplaceAll(f.text, "\r", ""), "\n\n") {
		e.gap = "\n"
	}
	e.editTable(f.root, want, nil)
	if e.fault != "" {
		c.refuse(changes, at, e.fault)
		return "", false
	}
	text := apply(f.text, append(e.splices, e.newTables...))
	got, err := parseTOML(text)
	return text, err == nil && tree.Equal(got.root, want)
}

// mergedIntoTableArray takes {inputs: {cpu: {...}}} to mean the one [[inputs.cpu]] that the file has.
func (c *changing) mergedIntoTableArray(old, change *yaml.Node, at tree.Path) *yaml.Node {
	if len(old.Content) > 1 {
		c.refuse(change, at, "the file has several [[tables]] of this name, and a map does not say which; "+
			`pick one with a key such as "[name=x]" or "[0]", add one with $append, or give the whole list`)
	}
	return tree.List(c.merged(old.Content[0], change, at))
}

func (e *tomlEditor) replace(at span, text string) {
	e.splices = append(e.splices, splice{at.start, at.end, text})
}

// editTable turns old, which is not an inline table or in one, into want. path leads to it from the root.
func (e *tomlEditor) editTable(old, want *yaml.Node, path []string) {
	pending, added := tree.Fields(want), tree.Map()
	for key, value := range tree.Pairs(old) {
		if wanted := pending[key.Value]; wanted != nil && e.edit(value, wanted, append(slices.Clip(path), key.Value)) {
			delete(pending, key.Value)
		} else {
			e.remove(value)
		}
	}
	for key, value := range tree.Pairs(want) {
		if pending[key.Value] != nil {
			added.Content = append(added.Content, key, value)
		}
	}
	if len(added.Content) > 0 {
		e.add(old, added, path)
	}
}

// edit turns old into want where it stands, and reports false if it must be written anew.
func (e *tomlEditor) edit(old, want *yaml.Node, path []string) bool {
	switch {
	case same(old, want):
	case e.values[old] != nil:
		e.editValue(old, want)
	case tree.IsMap(old) && tree.IsMap(want) && (len(want.Content) > 0 || e.tables[old].header != span{}):
		e.editTable(old, want, path)
	case isTableArray(old) && isListOfMaps(want):
		// Elements stay where they are, since their order matters. New ones follow the last.
		edit, isEdit := e.editOf(old, want)
		if !isEdit {
			edit = editOfList(make([]*yaml.Node, len(old.Content)), want.Content)
		}
		for i, table := range old.Content {
			if edit.keeps(i) {
				e.editTable(table, edit.slots[i], path)
			} else {
				e.remove(table)
			}
		}
		if len(edit.added) > 0 {
			e.addTables(old.Content[len(old.Content)-1], e.tablesText(tree.List(edit.added...), path))
		}
	default:
		return false
	}
	return true
}

func isListOfMaps(n *yaml.Node) bool {
	return len(tree.Items(n)) > 0 &&
		!slices.ContainsFunc(n.Content, func(item *yaml.Node) bool { return !tree.IsMap(item) })
}

// editValue changes what follows an equals sign.
func (e *tomlEditor) editValue(old, want *yaml.Node) {
	switch edit, isEdit := e.editOf(old, want); {
	case same(old, want):
	case isEdit:
		e.editArray(old, edit)
	case tree.IsMap(old) && tree.IsMap(want) && len(old.Content) > 0 && e.keepsKeys(old, want):
		e.editInline(old, want)
	default:
		e.replace(e.values[old].span, e.valueText(want, old))
	}
}

// editArray makes an edit of an array that is written between brackets.
func (e *tomlEditor) editArray(old *yaml.Node, edit listEdit) {
	members := make([]member, len(old.Content))
	for i, element := range old.Content {
		at := e.values[element].span
		members[i] = member{start: at.start, end: at.end}
		if next := skipComments(e.text, at.end); e.text[next] == ',' {
			members[i].comma = next
		}
		if edit.keeps(i) {
			e.editValue(element, edit.slots[i])
		}
	}
	spell := func(n *yaml.Node) string { return e.valueText(n, nil) }
	e.splices = append(e.splices, resizeList(e.text, members, edit, spell, ", ")...)
}

// keepsKeys reports whether want has each key of the inline table old, and each
// of the tables that its dotted keys make.
func (e *tomlEditor) keepsKeys(old, want *yaml.Node) bool {
	wanted := tree.Fields(want)
	for key, value := range tree.Pairs(old) {
		if wanted[key.Value] == nil || e.values[value] == nil && !e.keepsKeys(value, wanted[key.Value]) {
			return false
		}
	}
	return true
}

func (e *tomlEditor) editInline(old, want *yaml.Node) {
	table := e.tables[old]
	for key, wanted := range tree.Pairs(want) {
		switch value := table.fields[key.Value]; {
		case value == nil:
			e.replace(span{table.last.end, table.last.end}, ", "+e.pairText(table.dots, key.Value, wanted))
		case e.values[value] == nil:
			e.editInline(value, wanted)
		default:
			e.editValue(value, wanted)
		}
	}
}

// remove deletes the lines of a value, or of a table and all below it. Comments on lines of their own stay.
func (e *tomlEditor) remove(n *yaml.Node) {
	if value := e.values[n]; value != nil {
		e.replace(span{lineStart(e.text, value.key), nextLine(e.text, value.end)}, "")
		return
	}
	if table := e.tables[n]; table != nil && table.header != (span{}) {
		e.replace(table.header, "")
	}
	for _, child := range tree.Pairs(n) {
		e.remove(child)
	}
	for _, child := range tree.Items(n) {
		e.remove(child)
	}
}

// add writes new keys into a table: after its last key, or as tables of their own after its last line.
func (e *tomlEditor) add(to, added *yaml.Node, path []string) {
	table := e.tables[to]
	at, indent := table.header.end, indentOf(e.text[table.header.start:table.header.end])
	switch {
	case table.last != nil:
		at, indent = nextLine(e.text, table.last.end), indentOf(e.text[lineStart(e.text, table.last.key):])
	case to == e.root:
		at = aboveComments(e.text, e.firstHeader)
	case table.header == span{}: // only the headers of the tables below it name it
		e.addTables(to, e.tablesText(added, path))
		return
	}
	var pairs, tables strings.Builder
	for key, value := range tree.Pairs(added) {
		if len(table.dots) == 0 && needsHeader(value) {
			tables.WriteString(e.tablesText(value, append(slices.Clip(path), key.Value)))
		} else {
			pairs.WriteString(indent + e.pairText(table.dots, key.Value, value) + "\n")
		}
	}
	e.replace(span{at, at}, pairs.String())
	e.addTables(to, tables.String())
}

func (e *tomlEditor) addTables(after *yaml.Node, text string) {
	at := e.tables[after].end
	if after == e.root {
		at = len(e.text)
	}
	e.newTables = append(e.newTables, splice{at, at, text})
}

// aboveComments steps back from the line at offset over the comments that belong to it.
func aboveComments(text string, offset int) int {
	for offset > 0 && offset < len(text) {
		above := lineStart(text, offset-1)
		if !strings.HasPrefix(text[skipBlanks(text, above):], "#") {
			break
		}
		offset = above
	}
	return offset
}
