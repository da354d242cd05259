package nodeoverride

import (
	"cmp"
	"crypto/sha256"
	"encoding/hex"
	"errors"
	"fmt"
	"slices"
	"strings"

	"k8s.io/apimachinery/pkg/util/validation"
	"sigs.k8s.io/kustomize/kyaml/yaml"

	"github.com/strata-krm/strata/filters"
	"github.com/strata-krm/strata/internal/conffile"
	"github.com/strata-krm/strata/internal/host"
	"github.com/strata-krm/strata/internal/manifest"
	"github.com/strata-krm/strata/internal/tree"
)

// applyConf copies the Secrets and ConfigMaps that the conf changes, and points the variant at the copies.
func (v *variant) applyConf(p *pod) error {
	edits, err := v.edits(p)
	if err != nil || len(edits) == 0 {
		return err
	}
	byStore := map[*store][]edit{}
	for _, e := range edits {
		byStore[e.store] = append(byStore[e.store], e)
	}
	copies := map[*yaml.RNode]string{}
	for _, s := range p.stores {
		if len(byStore[s]) > 0 {
			if copies[s.item], err = v.copyStore(s, byStore[s]); err != nil {
				return err
			}
		}
	}
	for _, reference := range v.storeReferences(v.item) {
		for _, target := range v.index.Resolve(v.base, reference) {
			if name, copied := copies[target]; copied {
				tree.SetText(reference.Node, reference.TextFor(name))
			}
		}
	}
	return v.set(hashAnnotation, contentHash(edits), "spec", "template", "metadata", "annotations")
}

// edits returns the changes that the conf makes, without those that leave a file as it is.
func (v *variant) edits(p *pod) ([]edit, error) {
	var edits []edit
	var faults []error
	namedBy := map[*file]string{}
	for name, change := range tree.Pairs(v.conf) {
		path := v.path.Key("conf").Key(name.Value)
		f, err := v.fileFor(p, name, path)
		if err != nil {
			faults = append(faults, err)
			continue
		}
		if other, named := namedBy[f]; named {
			faults = append(faults, tree.Errorf(name, path, "%q names %s too; put its changes under one key", other, f))
			continue
		}
		namedBy[f] = name.Value
		e := edit{file: f, removed: tree.IsNull(change), line: name.Line}
		if e.newText, err = newText(p, f, name, change, path); err != nil {
			faults = append(faults, err)
		} else if e.removed || e.newText != f.text || f.fault != nil {
			edits = append(edits, e)
		}
	}
	return edits, errors.Join(faults...)
}

func (v *variant) fileFor(p *pod, name *yaml.Node, path tree.Path) (*file, error) {
	files := p.find(name.Value)
	switch {
	case len(files) == 0:
		return nil, tree.Errorf(name, path, "%s", noSuchFile(p, name.Value))
	case len(files) > 1:
		names := make([]string, len(files))
		for i, f := range files {
			names[i] = f.String()
		}
		return nil, tree.Errorf(name, path, "%q names several files; use one of these as the key: %s", name.Value, listOf(names))
	case !v.inScope(files[0].store.item):
		return nil, tree.Errorf(name, path, "the file is in %s, outside this config's directory, %s; move one of them, or set globalScope: true", v.describe(files[0].store.item), v.Scope.Dir())
	case !p.sees(files[0]):
		v.warn(v.base, tree.Errorf(name, path, "no container mounts or reads %s, so the pod will not see this change", files[0]))
	}
	return files[0], nil
}

func noSuchFile(p *pod, name string) string {
	cause := fmt.Sprintf("the pod has no file or variable %q in a Secret or a ConfigMap", name)
	if names := p.visibleNames(); len(names) > 0 {
		cause += "; it has " + listOf(names)
	}
	if len(p.missing) > 0 {
		cause += fmt.Sprintf("; it also uses %s, which the input lacks (under kpt, the function's selectors must let them through)", listOf(p.missing))
	}
	return cause
}

func listOf(names []string) string {
	const most = 40
	if len(names) > most {
		return fmt.Sprintf("%s and %d more", strings.Join(names[:most], ", "), len(names)-most)
	}
	return strings.Join(names, ", ")
}

func newText(p *pod, f *file, name, change *yaml.Node, path tree.Path) (string, error) {
	switch {
	case tree.IsNull(change) && p.needed[f]:
		return "", tree.Errorf(name, path, `the pod asks for %s by its key, and breaks without it; set it to "", or remove that use with a patch`, f)
	case tree.IsNull(change):
		return "", nil
	case tree.IsScalar(change):
		return conffile.Text(change), nil
	}
	parsed, err := f.parse(p.fileNames(f))
	if err != nil {
		return "", tree.Errorf(name, path, "a map cannot be merged into %s: %v; give text, which replaces the file", f, err)
	}
	return parsed.Merge(change, path)
}

// copyName is <name>-<id> if the base is the one DaemonSet that uses the store.
// Otherwise two could ask for the same id, so the base's name is in it too. That
// depends on the input alone, so that no override ever renames another's copy.
func (v *variant) copyName(s *store) string {
	if users := v.users[s.item]; len(users) == 1 && users[filters.IDOf(v.base)] {
		return manifest.Name(s.item) + "-" + v.id
	}
	return manifest.Name(s.item) + "-" + manifest.Name(v.base) + "-" + v.id
}

// copyStore adds an edited copy of a store, and returns its name.
func (v *variant) copyStore(s *store, edits []edit) (string, error) {
	name, size := v.copyName(s), s.size
	if len(name) > validation.DNS1123SubdomainMaxLength {
		return "", v.errorf(v.path, "the name of the copy of %s would have more than %d characters; shorten it", filters.IDOf(s.item), validation.DNS1123SubdomainMaxLength)
	}
	before, copied := host.Copy(s.item), host.Copy(s.item)
	lines := map[tree.Path]int{}
	for _, e := range edits {
		if err := e.writeTo(copied.YNode()); err != nil {
			return "", v.Record.Locate(s.item, err)
		}
		size += len(e.newText) - len(e.text)
		for _, field := range []string{s.plain, s.encoded} { // an edit may add or empty the whole map
			lines[tree.Keys(field)], lines[tree.Keys(field, e.key)] = e.line, e.line
		}
	}
	if size > maxStoreBytes {
		return "", v.errorf(v.path.Key("conf"), "the %s %s would hold %d bytes, and Kubernetes allows 1 MiB (%d)", manifest.Kind(s.item), name, size, maxStoreBytes)
	}
	if err := v.add(copied, s.item, name, v.rule); err != nil {
		return "", err
	}
	v.recordAdded(copied, s.item, before, lines)
	return name, nil
}

// contentHash changes when a changed file does, and not with the order of the conf.
func contentHash(edits []edit) string {
	slices.SortFunc(edits, func(a, b edit) int { return cmp.Or(cmp.Compare(a.key, b.key), cmp.Compare(a.String(), b.String())) })
	hash := sha256.New()
	for _, e := range edits {
		fmt.Fprintf(hash, "%s\x00%t\x00%d\x00%s", e.key, e.removed, len(e.newText), e.newText)
	}
	return hex.EncodeToString(hash.Sum(nil))[:16]
}

// warnOfFractions warns of the numbers that kustomize may have respelled before we saw them.
func (v *variant) warnOfFractions(n *yaml.Node, path tree.Path) {
	if tree.IsScalar(n) && n.ShortTag() == yaml.NodeTagFloat {
		v.warn(v.base, tree.Errorf(n, path, "kustomize respells an unquoted fraction, so that 1.10 becomes 1.1 and 3.0 becomes 3; quote it"))
	}
	for key, value := range tree.Pairs(n) {
		v.warnOfFractions(value, path.Key(key.Value))
	}
	for i, item := range tree.Items(n) {
		v.warnOfFractions(item, path.Index(i))
	}
}
