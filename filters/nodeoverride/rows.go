package nodeoverride

import (
	"cmp"
	"errors"
	"slices"
	"strings"

	"github.com/strata-krm/strata/filters"
	"github.com/strata-krm/strata/internal/edit/inventory"
	"github.com/strata-krm/strata/internal/finding"
	"github.com/strata-krm/strata/internal/kube/manifest"
	"github.com/strata-krm/strata/internal/yaml/tree"
	"github.com/strata-krm/strata/internal/yaml/yamlio"
)

// maxRowBytes bounds the distinct files of one inventory.
const maxRowBytes = 256 << 20

// member is a row with its draft.
type member struct {
	*draft
	rules []*rule // the entries that it extends, and then the row
	// own has the changed files that it mounts from a directory of its own. Its whole group has the other changes.
	own    map[*file]bool
	common []edit
}

func (m *member) rule() *rule { return m.rules[len(m.rules)-1] }

// podSections are the keys of an entry that change the pod spec.
var podSections = []string{"patch", "env", "args", "container"}

// valuesOf returns what the row's templates have come to in one section of its entry.
func (m *member) valuesOf(section string) []string {
	filled := m.rule().row.filled
	return filled.Values(tree.Get(filled.Entry, section))
}

// addRows adds one DaemonSet for each group of rows whose pods differ only in their files, or more for a large group.
func (f *family) addRows(rows []*rule, labels map[string]*rule) ([]filters.Variant, error) {
	members, err := f.draftRows(rows, labels)
	if err != nil {
		return nil, err
	}
	var differences []string
	groups := map[string][]*member{}
	for _, m := range members {
		difference := m.difference()
		if groups[difference] == nil {
			differences = append(differences, difference)
		}
		groups[difference] = append(groups[difference], m)
	}
	var variants []filters.Variant
	var lone []*member
	for _, difference := range differences {
		if len(groups[difference]) == 1 {
			lone = append(lone, groups[difference][0])
		}
		added, err := f.addShared(groupID(manifest.Name(f.base), difference), groups[difference])
		if err != nil {
			return nil, err
		}
		variants = append(variants, added...)
	}
	f.warnOfLoneRows(lone, len(members))
	return variants, nil
}

func (f *family) draftRows(rows []*rule, labels map[string]*rule) ([]*member, error) {
	var members []*member
	var failed []*rule
	var faults []error
	texts, size := map[string]*content{}, 0
	for _, g := range groupByHost("", rows, labels) {
		r := g.last()
		if r.skip || len(faults) == inventory.MaxFaults {
			continue
		}
		d, err := f.draftOf(g.rules)
		if d != nil {
			err = d.checkSpliced(r)
		}
		if err != nil {
			failed, faults = append(failed, r), append(faults, f.inConfig(err))
		}
		if err != nil || d == nil {
			continue
		}
		for i, e := range d.edits {
			if e.content != nil && texts[e.content.text] == nil {
				texts[e.content.text], size = e.content, size+len(e.content.text)
			}
			if e.content != nil {
				d.edits[i].content = texts[e.content.text]
			}
		}
		if size > maxRowBytes {
			return nil, r.row.source.Messagef(manifest.IDOf(f.base), "",
				"the files of the rows are together past the limit of %s", yamlio.SpellSize(maxRowBytes))
		}
		members = append(members, f.memberOf(d, g.rules))
	}
	// A fault that every row has is the config's.
	if same := finding.Join(faults...); len(members) == 0 && len(faults) > 1 &&
		len(finding.Split(same)) == len(finding.Split(faults[0])) {
		return nil, same
	}
	for i, r := range failed {
		faults[i] = f.atRow(r.row.source, faults[i])
	}
	return members, errors.Join(faults...)
}

func (d *draft) checkSpliced(r *rule) error {
	var faults []error
	for _, e := range d.edits {
		if e.request.by == r && e.content != nil {
			faults = append(faults,
				r.row.filled.CheckSpliced(e.request.change, e.request.path, d.pod().fileNames(e.file), e.content.text))
		}
	}
	return errors.Join(faults...)
}

// memberOf tells a row's own files from its group's, and describes the row for the record.
func (f *family) memberOf(d *draft, rules []*rule) *member {
	m := &member{draft: d, rules: rules, own: map[*file]bool{}}
	entry := f.entries[m.rule()]
	for _, extended := range rules[:len(rules)-1] {
		entry.Row.Extends = append(entry.Row.Extends, f.entries[extended])
	}
	for _, e := range d.edits {
		if d.pod().canDifferByNode(e.file) {
			m.own[e.file] = true
		} else {
			m.common = append(m.common, e)
		}
		if e.changesNothing() {
			continue
		}
		field := filters.Field{Path: string(tree.Keys(e.file.store.plain, e.file.key))}
		field.Source = f.record.Place(f.source, e.request.name)
		field.Line = field.Source.Line
		if e.file.original != nil {
			field.Old = tree.String(e.file.original.text)
		}
		if e.content != nil {
			field.New = tree.String(e.content.text)
		}
		entry.Row.Files = append(entry.Row.Files, filters.Change{
			Stage: filters.NodeOverride, Layer: entry.Layer, Action: filters.Changed, Source: field.Source,
			Item: e.file.store.item, Fields: []filters.Field{field},
		})
	}
	return m
}

// difference is equal for the rows that can share a DaemonSet, and "" if nothing in a row parts it from others.
// It is what the group's name is taken of, so it holds what the row chose and not the result: a new
// image or a changed entry must roll the group, and not replace it.
func (m *member) difference() string {
	var parts []string
	r, filled := m.rule(), m.rule().row.filled
	for _, extended := range m.rules[:len(m.rules)-1] {
		if extended.changesPodSpec() {
			parts = append(parts, "extends "+extended.name)
		}
	}
	for _, section := range podSections {
		parts = append(parts, m.valuesOf(section)...)
	}
	slices.SortFunc(m.common, func(a, b edit) int { return cmp.Compare(a.file.String(), b.file.String()) })
	for _, e := range m.common {
		for _, asked := range append(slices.Clip(e.earlier), e.request) {
			if asked.by == r {
				parts = slices.Concat(parts, filled.Values(asked.name), filled.Values(asked.change))
			} else {
				parts = append(parts, "conf "+asked.by.name)
			}
		}
	}
	return strings.Join(parts, "\n")
}

// checkExclusions refuses an inventory whose names, which each other variant lists in each of its terms,
// would make one of them larger than etcd takes, or all of them larger than a run should be.
func (f *family) checkExclusions(key string, groups []*group) error {
	const requirementBytes, maxBytes, maxBytesInAll = 60, 1 << 20, 32 << 20
	if f.overrides.Inventory == nil {
		return nil
	}
	term, all := 0, 0
	for _, name := range f.hosts.otherNames {
		term += requirementBytes + len(name.Values[0])
	}
	for _, g := range groups {
		size := term * len(g.nodes) * max(1, len(termsOf(f.original.YNode())))
		if all += size; size > maxBytes || all > maxBytesInAll {
			whole := f.overrides.inventoryRule(key)
			return whole.errorf(whole.path, "the default and each label variant list every row in each term of their "+
				"node affinity, and so one would be past the limit of %s, or all past %s; "+
				"use fewer rows, terms or labels",
				yamlio.SpellSize(maxBytes), yamlio.SpellSize(maxBytesInAll))
		}
	}
	return nil
}
