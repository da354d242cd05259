package undo

import (
	"encoding/base64"
	"path"
	"regexp"
	"slices"
	"strings"

	"sigs.k8s.io/kustomize/kyaml/yaml"

	"github.com/strata-krm/strata/filters"
	"github.com/strata-krm/strata/internal/krm/host"
	"github.com/strata-krm/strata/internal/kube/manifest"
	"github.com/strata-krm/strata/internal/yaml/tree"
)

// A spec.conf that cannot be taken back stands. Later runs must ask for the same changes, and make them only in
// the files that have lost them.

const confStands = "spec.conf was applied to this resource in place, which cannot be undone, and %s; " + useOutput

// ApplyConf makes in a ConfigMap or a Secret the changes of a part of spec.conf.
type ApplyConf func(item *yaml.RNode, changes *yaml.Node) error

// PendingConf returns those of the changes of a config's spec.conf that item does not have yet.
// It refuses an item that has others.
func (h *History) PendingConf(
	config string, item *yaml.RNode, changes *yaml.Node, apply ApplyConf,
) (*yaml.Node, error) {
	if h == nil {
		return changes, nil
	}
	digest, standing := digestOf(changes), h.standing[item]
	if len(standing) == 0 {
		h.confDigests[item] = digest
		return changes, nil
	}
	h.standing[item], h.confDigests[item] = standing[1:], ""
	if standing[0].By != config || standing[0].Conf != digest {
		return nil, h.record.Messagef(item, "", confStands, "spec.conf has changed since")
	}
	pending, files := tree.Map(), map[string]string{}
	for name, change := range tree.Pairs(changes) {
		t := trial{item: item, key: path.Base(name.Value), change: tree.Map(), apply: apply}
		t.change.Content = []*yaml.Node{name, change}
		result, sure := t.resultAfter(standing)
		if !sure {
			return nil, h.record.Messagef(item, string(tree.Keys(result.section, t.key)),
				"has changed since spec.conf was applied to it in place, and Strata cannot tell which of those "+
					"changes it still has; give the resource its text from before spec.conf, without the "+
					"annotation %s, or %s", host.Applied, useOutput)
		}
		if files[t.key] = result.digest(); result != fileIn(item, t.key) {
			pending.Content = append(pending.Content, name, change)
		}
	}
	// The edits are kept while they may fit again, as they do once the user takes an edit back.
	if entry := standing[0]; entry.Edits == nil && !entry.hasFiles(files) || len(pending.Content) > 0 {
		at := slices.IndexFunc(h.entries[item], func(e Entry) bool { return e.By == config && e.Conf == digest })
		h.entries[item][at].Edits, h.entries[item][at].Files = nil, files
	}
	return pending, nil
}

// hasFiles reports whether the files that e changed have the same digests in files.
func (e Entry) hasFiles(files map[string]string) bool {
	for key, digest := range e.Files {
		if files[key] != digest {
			return false
		}
	}
	return len(e.Files) > 0
}

// CheckData refuses a template that reads a resource in which a spec.conf stands, since templates come first.
func (h *History) CheckData(isRead func(filters.ID) bool) error {
	if h == nil {
		return nil
	}
	var read []*yaml.RNode
	for item, standing := range h.standing {
		if len(standing) > 0 && isRead(manifest.IDOf(item)) {
			read = append(read, item)
		}
	}
	if len(read) == 0 {
		return nil
	}
	first := slices.MinFunc(read, func(a, b *yaml.RNode) int { return a.YNode().Line - b.YNode().Line })
	return h.record.Messagef(first, "", confStands, "a template must read the resource as it was before")
}

// file is the content of one key of a ConfigMap or a Secret. Its section is "" if there is no such key.
type file struct{ section, text string }

func fileIn(item *yaml.RNode, key string) file {
	for _, section := range []string{"stringData", "data", "binaryData"} {
		value := tree.Get(item.YNode(), section, key)
		if value == nil {
			continue
		}
		if section == "binaryData" || section == "data" && manifest.IsSecret(item) {
			if text, err := base64.StdEncoding.DecodeString(tree.Text(value)); err == nil {
				return file{section, string(text)}
			}
		}
		return file{section, tree.Text(value)}
	}
	return file{}
}

func (f file) digest() string { return digestOfText(f.section + "\n" + f.text) }

// trial tries one change of spec.conf on copies of a resource.
type trial struct {
	item   *yaml.RNode
	key    string
	change *yaml.Node
	apply  ApplyConf
}

// resultAfter returns the file that a fresh run would give. The first of standing is the entry of the trial's own
// config, and the others came after it. If that cannot be told, it returns the file as it is, and false.
func (t trial) resultAfter(standing []Entry) (result file, sure bool) {
	now, entry := fileIn(t.item, t.key), standing[0]
	if slices.ContainsFunc(standing, func(e Entry) bool { return e.left(t.item, t.key) }) {
		return now, true
	}
	copied := yaml.NewRNode(tree.Clone(t.item.YNode()))
	// With no digests to compare, an entry is from an earlier Strata, which took it that the change stays.
	hasIt := entry.Edits == nil && entry.Files == nil || entry.hasAllMarks(t.item, t.key)
	if t.apply(copied, t.change) != nil {
		return now, hasIt
	}
	once := fileIn(copied, t.key)
	if once.digest() == entry.Files[t.key] {
		return once, true
	}
	if removesByPosition(t.change) {
		return now, hasIt
	}
	if t.apply(copied, t.change) != nil {
		return once, true // a change that cannot be made twice has not been made yet
	}
	twice := fileIn(copied, t.key)
	added, appends := strings.CutPrefix(twice.text, once.text)
	switch added = strings.TrimSpace(added); {
	case twice == once, appends && !strings.Contains(now.text, added):
		return once, true
	case appends && !strings.HasPrefix(once.text, now.text): // it has the appended text, and lacks a setting
		return now, false
	default:
		return now, hasIt || appends && strings.HasSuffix(strings.TrimSpace(now.text), added)
	}
}

var position = regexp.MustCompile(`\[\d+\]$`)

// removesByPosition reports whether a change has an entry such as `pools[1]: null`, which takes another element
// each time.
func removesByPosition(change *yaml.Node) (found bool) {
	tree.Walk(change, func(n *yaml.Node) {
		for key, value := range tree.Pairs(n) {
			found = found || tree.IsNull(value) && position.MatchString(key.Value)
		}
	})
	return found
}

// left reports whether a file of item is as the spec.conf of e left it.
func (e Entry) left(item *yaml.RNode, key string) bool {
	return e.Files[key] == fileIn(item, key).digest() || slices.ContainsFunc(e.Edits, func(edit Edit) bool {
		_, edited := edit.file()
		return edited == key && edit.isAsWritten(item.YNode())
	})
}

func (e Entry) hasAllMarks(item *yaml.RNode, key string) bool {
	return slices.ContainsFunc(e.Edits, func(edit Edit) bool {
		section, edited := edit.file()
		return edited == key && len(edit.Marks) > 0 &&
			edit.marksIn(tree.Get(item.YNode(), section, key)) == len(edit.Marks)
	})
}
