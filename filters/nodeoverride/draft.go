package nodeoverride

import (
	"errors"
	"fmt"
	"maps"
	"slices"

	"sigs.k8s.io/kustomize/kyaml/yaml"

	"github.com/strata-krm/strata/internal/edit/conffile"
	"github.com/strata-krm/strata/internal/finding"
	"github.com/strata-krm/strata/internal/yaml/tree"
)

// draft is a DaemonSet and its files after some entries. Variants whose entries
// start alike share drafts, so each costs one entry's work, and none is changed once it is made.
type draft struct {
	*family
	item      *yaml.RNode
	patches   []*yaml.Node
	patchedBy *rule // the last entry that has a patch
	sources   sources
	edits     []edit
	extended  map[*yaml.RNode]*store // the stores that $create has added to
	knownPod  *pod
	next      map[*rule]*draft
}

// draftOf returns the draft after some entries. It returns nil if one of them
// is at fault, and reports each such entry once, however many variants have it.
func (f *family) draftOf(rules []*rule) (*draft, error) {
	d := f.start
	for i, r := range rules {
		if f.failed[r] {
			return nil, nil
		}
		if d.next[r] == nil {
			next, err := d.after(r)
			if err != nil {
				f.failed[r] = true
				return nil, f.onTopOf(rules[:i], err)
			}
			d.next[r] = next
		}
		d = d.next[r]
	}
	return d, nil
}

// onTopOf says of faults which entries were applied before, since those may be the cause.
func (f *family) onTopOf(earlier []*rule, err error) error {
	if len(earlier) == 0 {
		return err
	}
	var faults []error
	for _, fault := range finding.Split(f.inConfig(err)) {
		fault.Text = "on top of " + joinNames(earlier, ", ") + ": " + fault.Text
		faults = append(faults, fault)
	}
	return errors.Join(faults...)
}

// after applies an entry: its patch first, so that the rest can name a container or a file that the patch adds.
func (d *draft) after(r *rule) (*draft, error) {
	if !r.changesPodSpec() && !isEmpty(r.conf) {
		d.pod() // read it where the entry's siblings find it too
	}
	next := *d
	next.edits, next.next = slices.Clone(d.edits), map[*rule]*draft{}
	if !tree.IsNull(r.patch) {
		if err := next.applyPatch(r); err != nil {
			return nil, err
		}
	}
	var idle []finding.Finding
	if r.hasSettings() {
		var err error
		if idle, err = next.applySettings(r); err != nil {
			return nil, err
		}
	}
	faults := []error{next.applyConf(r, idle)}
	for _, e := range next.edits {
		if e.content == nil && next.pod().needed[e.file] {
			faults = append(faults, e.request.errorf(
				`the pod asks for %s by its key, and breaks without it; `+
					`set it to "", or remove that use with a patch`, e.file))
		}
	}
	return &next, errors.Join(faults...)
}

func (d *draft) pod() *pod {
	if d.knownPod == nil {
		d.knownPod = d.podOf(d.item, d.base, d.extended)
	}
	return d.knownPod
}

// applyConf changes an entry's files. idle has the nulls of the entry that have removed nothing so far.
func (d *draft) applyConf(r *rule, idle []finding.Finding) error {
	var faults []error
	namedBy := map[*file]string{}
	for _, request := range requestsOf(r.conf, r.path.Key("conf")) {
		request.by = r
		f, err := d.fileFor(request)
		if other, named := namedBy[f]; named {
			err = request.errorf("%q names %s too; put its changes under one key", other, f)
		}
		if err != nil {
			faults = append(faults, err)
			continue
		}
		namedBy[f] = request.name.Value
		warnings, err := d.change(f, request)
		faults = append(faults, err)
		for _, warning := range warnings {
			if warning.Code == finding.ConfIdleNull {
				idle = append(idle, warning)
			} else {
				faults = append(faults, d.report(d.base, warning))
			}
		}
	}
	// A null may be there to take back what another entry sets, so it is idle only if it is so in every variant.
	if before, applied := d.idleNulls[r.written()]; applied {
		idle = slices.DeleteFunc(before, func(null finding.Finding) bool {
			return !slices.ContainsFunc(idle, func(other finding.Finding) bool { return other.Field == null.Field })
		})
	}
	d.idleNulls[r.written()] = idle
	return errors.Join(faults...)
}

func (d *draft) change(f *file, r request) ([]finding.Finding, error) {
	now, before := f.original, []request(nil)
	earlier := slices.IndexFunc(d.edits, func(e edit) bool { return e.file == f })
	if earlier >= 0 {
		now, before = d.edits[earlier].content, append(slices.Clip(d.edits[earlier].earlier), d.edits[earlier].request)
		d.edits = slices.Delete(d.edits, earlier, earlier+1)
	}
	e, warnings, err := f.edit(r, now, d.pod().fileNames(f))
	if err == nil {
		e.earlier = before
		d.edits = append(d.edits, e)
		d.warnOfDisksThatStay(now, e)
	}
	return warnings, err
}

func (d *draft) fileFor(r request) (*file, error) {
	if conffile.Creates(r.change) {
		if err := d.create(r); err != nil {
			return nil, err
		}
	}
	files := d.pod().find(r.name.Value)
	switch {
	case len(files) == 0:
		return nil, r.errorf("%s", noSuchFile(d.pod(), r.name.Value))
	case len(files) > 1:
		names := make([]string, len(files))
		for i, f := range files {
			names[i] = f.String()
		}
		return nil, r.errorf("%q names several files; use one of these as the key: %s", r.name.Value, listOf(names))
	case !d.inScope(files[0].store.item):
		return nil, r.errorf("the file is in %s, %s", d.describe(files[0].store.item), d.outOfScope())
	case !d.pod().sees(files[0]):
		d.warn(finding.ConfUnseen, d.base, r.errorf(
			"no container mounts or reads %s, so the pod will not see this change", files[0]))
	}
	return files[0], nil
}

// create gives the store that a request names the key that it asks for.
func (d *draft) create(r request) error {
	name, key, _ := r.split()
	var known []string
	for _, s := range d.pod().stores {
		known = append(known, s.names()[0])
		if !slices.Contains(s.names(), name) {
			continue
		}
		if s.byKey[key] == nil {
			d.extended, d.knownPod = maps.Clone(d.extended), nil
			d.extended[s.item] = s.with(key)
		}
		return nil
	}
	if len(known) == 0 {
		return r.errorf("$create adds a key to a Secret or a ConfigMap that the pod uses, and the input has none")
	}
	return r.errorf(
		"$create needs a name of the form Kind/name/key, where Kind/name is one that the pod uses: %s", listOf(known))
}

func noSuchFile(p *pod, name string) string {
	cause := fmt.Sprintf("the pod has no file or variable %q in a Secret or a ConfigMap", name)
	if names := p.visibleNames(); len(names) > 0 {
		cause += "; it has " + listOf(names)
	}
	if len(p.missing) > 0 {
		return cause + fmt.Sprintf("; it also uses %s, which the input lacks (under kpt, "+
			"the function's selectors must let them through)", listOf(p.missing))
	}
	return cause + "; to add one, use Kind/name/key: {$create: TEXT}"
}
