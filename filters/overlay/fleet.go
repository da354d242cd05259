package overlay

import (
	"encoding/json"

	"sigs.k8s.io/kustomize/kyaml/yaml"

	"github.com/strata-krm/strata/filters"
	"github.com/strata-krm/strata/internal/finding"
	"github.com/strata-krm/strata/internal/kube/manifest"
	"github.com/strata-krm/strata/internal/yaml/tree"
)

// warnOfFleetsPatching warns of the documents that Fleet loses, since it reads only the first of a file.
func (b *bundle) warnOfFleetsPatching(l layer, in *contents) {
	if len(l.documents) > 1 {
		b.warnOfFleet(l.source.At(l.documents[1].Line), "", "apply only the first document of this patch")
	}
	if in != nil && len(in.items) > 1 {
		b.warnOfFleet(l.source, "", "apply this patch to %s, the first document of %s, and drop %s",
			manifest.IDOf(in.items[0]), l.target, listOf(in.items[1:]))
	}
}

// warnOfFleetsParser warns of the values that change because Fleet reads patched files with another YAML parser.
func (b *bundle) warnOfFleetsParser(at filters.Source, id filters.ID, patched *yaml.Node) {
	if !b.Fleet {
		return
	}
	var visit func(n *yaml.Node, path tree.Path)
	visit = func(n *yaml.Node, path tree.Path) {
		if outcome := fleetsReading(n); outcome != "" {
			b.Record.Warn(at.Messagef(id, string(path),
				"Fleet would %s in a patched file", outcome).WithCode(finding.FleetPatch))
		}
		for key, value := range tree.Pairs(n) {
			if key.ShortTag() == yaml.NodeTagInt {
				b.Record.Warn(at.Messagef(id, string(path.Key(key.Value)),
					"Fleet would refuse this unquoted numeric key in a patched file").WithCode(finding.FleetPatch))
			}
			visit(value, path.Key(key.Value))
		}
		for i, element := range tree.Items(n) {
			visit(element, path.Index(i))
		}
	}
	visit(patched, "")
}

func fleetsReading(n *yaml.Node) string {
	if !tree.IsScalar(n) || n.Style != 0 {
		return ""
	}
	const exactInFloat = 1 << 53
	switch n.ShortTag() {
	case "!!timestamp":
		if len(n.Value) <= len("2006-01-02") {
			return "turn this unquoted date into a timestamp"
		}
	case yaml.NodeTagString:
		if !tree.IsString(n) {
			return "read this unquoted boolean as a string"
		}
	case yaml.NodeTagInt:
		number, _ := tree.Value(n).(json.Number)
		if whole, err := number.Int64(); err != nil || whole > exactInFloat || whole < -exactInFloat {
			return "round this number"
		}
	}
	return ""
}
