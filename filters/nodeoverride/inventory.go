package nodeoverride

import (
	"cmp"
	"errors"
	"fmt"
	"maps"
	"path"
	"slices"
	"strings"

	"sigs.k8s.io/kustomize/kyaml/yaml"

	"github.com/strata-krm/strata/filters"
	"github.com/strata-krm/strata/internal/edit/inventory"
	"github.com/strata-krm/strata/internal/finding"
	"github.com/strata-krm/strata/internal/kube/manifest"
	"github.com/strata-krm/strata/internal/yaml/structs"
	"github.com/strata-krm/strata/internal/yaml/tree"
)

// row is what a rule that comes from an inventory has beside its settings.
type row struct {
	source filters.Source
	filled *inventory.Filled // nil if the row is skipped
	// each is the entry that all rows are made from.
	each *rule
}

func (r *rule) isUntyped(n *yaml.Node) bool {
	return r != nil && r.row != nil && r.row.filled.IsUntyped(n)
}

func (r *rule) typeOfNew(n *yaml.Node) *yaml.Node { return r.row.filled.TypeOfNew(n) }

// written returns the entry as the config has it, which for all rows is one.
func (r *rule) written() *rule {
	if r.row != nil {
		return r.row.each
	}
	return r
}

// inventoryRule stands for the inventory as a whole, in messages.
func (o Overrides) inventoryRule(key string) *rule {
	return &rule{line: o.Inventory.Line, node: o.Inventory.Node, path: o.whole(key).path.Key("inventory")}
}

// each returns the entry whose strings are templates, and that entry as a tree.
func (o Overrides) each(key string) (*rule, *yaml.Node) {
	whole, written := o.inventoryRule(key), structs.Encode(o.Inventory.Each)
	whole.path, whole.node = whole.path.Key("each"), cmp.Or(tree.Get(whole.node, "each"), whole.node)
	return whole.with(written), written
}

// with returns the rule with the settings of an entry that is given as a tree.
func (r rule) with(entry *yaml.Node) *rule {
	r.conf, r.patch = tree.Get(entry, "conf"), tree.Get(entry, "patch")
	r.env, r.args, r.container = tree.Get(entry, "env"), tree.Get(entry, "args"), tree.Text(entry, "container")
	r.extends, r.skip = inventory.Names(tree.Get(entry, "extends")), tree.IsTrue(entry, "skip")
	return &r
}

func (o Overrides) validateInventory(key string) error {
	if o.Inventory == nil {
		return nil
	}
	whole, from := o.inventoryRule(key), o.Inventory.From
	var err error
	switch parts := strings.Split(from, "/"); {
	case from == "":
		err = whole.errorAt("from", "is missing; name a file, such as hosts.csv, or ConfigMap/NAME/KEY")
	case parts[0] == "Secret":
		err = whole.errorAt("from", "an inventory cannot be a Secret, since each node of a group holds the files "+
			"of all its rows; give a host that has a secret of its own an entry in hosts")
	case parts[0] == "ConfigMap" && len(parts) != 3 && len(parts) != 4:
		err = whole.errorAt("from", "must name a key, as ConfigMap/NAME/KEY or ConfigMap/NAMESPACE/NAME/KEY")
	case path.IsAbs(from):
		err = whole.errorAt("from", "must be a path from the config's directory")
	}
	each, written := o.each(key)
	if skip := o.Inventory.Each.Skip; !tree.IsNull(skip) && !strings.Contains(skip.Value, "{{") &&
		tree.Value(skip) != true && tree.Value(skip) != false {
		err = errors.Join(err, each.errorAt("skip", "must be true, false or a template"))
	}
	err = errors.Join(err, each.validateChanges())
	_, templateErr := inventory.ParseEntry(written, each.path)
	return errors.Join(err, templateErr)
}

// readRows returns a rule for each row of the inventory, in the order of their names.
func (f *family) readRows(key string, labels map[string]*rule, hosts []*rule) ([]*rule, error) {
	if f.overrides.Inventory == nil {
		return nil, nil
	}
	from := f.overrides.Inventory.From
	text, source, err := f.readInventory(from)
	if err != nil {
		return nil, f.inConfig(f.overrides.inventoryRule(key).errorAt("from", "%v", err))
	}
	each, written := f.overrides.each(key)
	entry, _ := inventory.ParseEntry(written, each.path) // Validate has accepted it
	table, err := inventory.Read(from, text, entry.Columns())
	if err != nil {
		return nil, source.Locate(manifest.IDOf(f.base), err)
	}
	byNodeName := map[string]bool{}
	for _, host := range hosts {
		byNodeName[host.host] = host.byNodeName()
	}
	var rows []*rule
	var faults []error
	for _, cells := range table {
		at := source.At(cells.Line)
		switch r, err := ruleOfRow(cells, entry, each, labels); {
		case err != nil:
			faults = append(faults, f.atRow(at, err))
		case !byNodeName[cells.Name]: // else the host entry has the node, whatever its labels
			r.host, r.row.source = cells.Name, at
			rows = append(rows, r)
		}
		if len(faults) == inventory.MaxFaults {
			break
		}
	}
	return rows, errors.Join(faults...)
}

func ruleOfRow(cells inventory.Row, entry *inventory.Entry, each *rule, labels map[string]*rule) (*rule, error) {
	skips, err := entry.Skips(cells)
	if skips || err != nil {
		r := each.with(nil)
		r.skip, r.row = true, &row{each: each}
		return r, err
	}
	filled, err := entry.Fill(cells)
	if err != nil {
		return nil, err
	}
	r := each.with(filled.Entry)
	r.extends, r.row = distinct(append(r.extends, cells.Extends()...)), &row{filled: filled, each: each}
	return r, errors.Join(r.validateExtends(labels), r.validateChanges())
}

// atRow moves faults to the line of a row. Their fields still tell the place in the config.
func (f *family) atRow(source filters.Source, err error) error {
	var faults []error
	for _, fault := range finding.Split(f.inConfig(err)) {
		fault.Source = source
		faults = append(faults, fault)
	}
	return errors.Join(faults...)
}

func (r *run) readInventory(from string) ([]byte, filters.Source, error) {
	if strings.HasPrefix(from, "ConfigMap/") {
		return r.readKey(path.Dir(from), path.Base(from))
	}
	if r.ReadFile == nil {
		return nil, filters.Source{}, errors.New("no file can be read here; use ConfigMap/NAME/KEY")
	}
	return r.ReadFile(from)
}

// readKey reads a ConfigMap, which may be local-config. Its lines count in the key's text.
func (r *run) readKey(name, key string) ([]byte, filters.Source, error) {
	matches := r.configMaps.named(r.scope.Dir(), name)
	switch outside := r.configMaps.named(everywhere, name); {
	case len(matches) > 1:
		return nil, filters.Source{}, fmt.Errorf(
			"%s matches several: %s; name one, as ConfigMap/NAMESPACE/NAME/KEY", name, r.describe(matches...))
	case len(matches) == 0 && len(outside) > 0:
		return nil, filters.Source{}, fmt.Errorf("%s is %s", r.describe(outside[0]), r.outOfScope())
	case len(matches) == 0:
		return nil, filters.Source{}, fmt.Errorf("the input has no %s; %s", name, r.configMaps.suggest(name))
	}
	s := storeOf(matches[0], false)
	switch f := s.byKey[key]; {
	case f == nil:
		return nil, filters.Source{}, fmt.Errorf(
			"%s has no key %q; %s", name, key, finding.NamesOf(slices.Collect(maps.Keys(s.byKey))).Hint(key))
	case f.original.fault != nil:
		return nil, filters.Source{}, fmt.Errorf("%s cannot be read: %w", f, f.original.fault)
	default:
		return []byte(f.original.text), filters.Source{File: r.record.Origin(s.item).Source.File, Stream: key}, nil
	}
}
