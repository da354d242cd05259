package kustomize

import (
	"bytes"
	"log"
	"regexp"
	"slices"
	"strings"

	"sigs.k8s.io/kustomize/api/types"
	"sigs.k8s.io/kustomize/kyaml/yaml"

	"github.com/strata-krm/strata/filters"
	"github.com/strata-krm/strata/internal/finding"
	"github.com/strata-krm/strata/internal/yaml/tree"
)

// loggedNotice matches what kustomize logs of vars, up to any value. Helm writes to the same log meanwhile.
var loggedNotice = regexp.MustCompile(`well-defined vars that were never replaced: \S*|bad replacement type=\S*`)

// listenForNotices makes warnings of what kustomize logs until stop is called, since it takes no writer.
func (d *disk) listenForNotices() (stop func()) {
	var logged bytes.Buffer
	logWriter := log.Writer()
	log.SetOutput(&logged)
	return func() {
		log.SetOutput(logWriter)
		for _, notice := range loggedNotice.FindAllString(logged.String(), -1) {
			if cause, list, isList := strings.Cut(notice, ": "); isList { // kustomize lists the vars in no set order
				notice = cause + ": " + strings.Join(slices.Sorted(strings.SplitSeq(list, ",")), ",")
			}
			d.notice(d.sourceOf(d.Kustomization), notice)
		}
	}
}

func (d *disk) notice(source filters.Source, text string) {
	d.trace.record.Warn(source.Messagef(filters.ID{}, "", "kustomize: %s", text).WithCode(finding.KustomizeNotice))
}

// noteDeprecated records the notices that kustomize prints, each at its key.
func (d *disk) noteDeprecated(kustomization *yaml.Node, source filters.Source) {
	for key, value := range tree.Pairs(kustomization) {
		var alone types.Kustomization
		entry := &yaml.Node{Kind: yaml.MappingNode, Content: []*yaml.Node{key, value}}
		if alone.Unmarshal([]byte(tree.JSON(entry))) != nil {
			continue // the build reports it
		}
		for _, notice := range *alone.CheckDeprecatedFields() {
			d.notice(d.trace.record.Place(source, key), strings.TrimPrefix(notice, "# Warning: "))
		}
	}
}
