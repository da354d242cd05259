package check

import (
	"encoding/base64"
	"fmt"
	"path"
	"slices"
	"strings"

	"sigs.k8s.io/kustomize/kyaml/yaml"

	"github.com/strata-krm/strata/filters"
	"github.com/strata-krm/strata/internal/edit/patch"
	"github.com/strata-krm/strata/internal/finding"
	"github.com/strata-krm/strata/internal/yaml/tree"
)

// misfire is a part of a patch that is valid, and does not do what its author must have meant.
type misfire struct {
	source     filters.Source
	steps      []tree.Step
	text, code string
}

// misfires returns the warnings about the patches that Strata applied to item.
func (h history) misfires(item *yaml.RNode) []Finding {
	var findings []Finding
	changes := h.recent(item)
	for i, change := range changes {
		if !isPatch(change) {
			continue
		}
		for _, written := range change.Written {
			p := appliedPatch{h.record, change, written, item.YNode()}
			before := func() *yaml.Node { return reverted(item.YNode(), changes[i:]) }
			for _, m := range slices.Concat(p.twins(), p.shadowedData(), p.doubles(), p.fragments(before)) {
				message := m.source.Messagef(filters.IDOf(item), string(pathOf(item.YNode(), m.steps)), "%s", m.text)
				findings = append(findings, Finding{message.WithCode(m.code), Warning})
			}
		}
	}
	return findings
}

// appliedPatch is one of the patches of a change, beside the resource as all changes have left it.
type appliedPatch struct {
	record            *filters.Record
	change            filters.Change
	written, resource *yaml.Node
}

func (p appliedPatch) place(n *yaml.Node) filters.Source { return p.record.Place(p.change.Source, n) }

const listedTwice = "%s is listed more than once, and the last counts, which the patch does not change; " +
	"remove the repeat, or set the last with a JSON patch"

// twins finds the elements that the patch changes, while another with the same key stays as it was.
func (p appliedPatch) twins() []misfire {
	if tree.IsList(p.written) {
		return p.earlierVariables()
	}
	var found []misfire
	for _, twins := range patch.TwinsNamedBy(p.written, p.resource) {
		first, last := twins.Elements[0], twins.Elements[len(twins.Elements)-1]
		key := tree.Text(first, twins.MergeKey)
		text := fmt.Sprintf("%d elements have the %s %s, and the patch changes only the first; "+
			"use a JSON patch, which picks by position", len(twins.Elements), twins.MergeKey, key)
		if twins.Steps[len(twins.Steps)-1].Key == "env" {
			text = fmt.Sprintf(listedTwice, key)
		}
		if !tree.Equal(first, last) {
			found = append(found, misfire{p.place(twins.Named), twins.Steps, text, finding.ShadowedPatch})
		}
	}
	return found
}

// earlierVariables finds the variables that a JSON patch sets before a later one of the same name.
func (p appliedPatch) earlierVariables() []misfire {
	var found []misfire
	for _, field := range p.change.Fields {
		steps := stepsOf(tree.Path(field.Path))
		at := slices.Index(steps, tree.Step{Key: "env"}) + 1
		if at == 0 || at == len(steps) || field.Line == 0 || field.New == nil {
			continue
		}
		env, set := tree.Follow(p.resource, steps[:at+1])
		name, last := tree.Text(set, "name"), set
		for _, variable := range tree.Items(env) {
			if name != "" && tree.Text(variable, "name") == name {
				last = variable
			}
		}
		// A patch that sets both has meant it.
		toLast := tree.Step{InList: true, Index: slices.Index(tree.Items(env), last)}
		lastSteps := append(slices.Clone(steps[:at]), toLast)
		if !tree.Equal(set, last) && !sets([]filters.Change{p.change}, lastSteps) {
			source := setter{change: p.change, field: field}.source()
			found = append(found, misfire{source, steps[:at], fmt.Sprintf(listedTwice, name), finding.ShadowedPatch})
		}
	}
	return found
}

// shadowedData finds the keys of a Secret that the patch sets or removes in data, while stringData has them.
func (p appliedPatch) shadowedData() []misfire {
	if tree.Text(p.resource, "kind") != "Secret" {
		return nil
	}
	const text = "stringData has this key too, and the API server lets that win; patch stringData instead"
	data, plain := tree.Fields(tree.Get(p.resource, "data")), tree.Fields(tree.Get(p.resource, "stringData"))
	var found []misfire
	note := func(key string, source filters.Source) {
		if plain[key] != nil && tree.Text(data[key]) != base64.StdEncoding.EncodeToString([]byte(plain[key].Value)) {
			found = append(found, misfire{source, []tree.Step{{Key: "data"}, {Key: key}}, text, finding.ShadowedPatch})
		}
	}
	setPlain := tree.Fields(tree.Get(p.written, "stringData"))
	for key := range tree.Pairs(tree.Get(p.written, "data")) {
		if setPlain[key.Value] == nil {
			note(key.Value, p.place(key))
		}
	}
	for _, field := range p.change.Fields {
		steps, source := stepsOf(tree.Path(field.Path)), setter{change: p.change, field: field}.source()
		switch {
		case !tree.IsList(p.written) || field.New == nil || len(steps) == 0 || steps[0].Key != "data":
		case len(steps) > 1:
			note(steps[1].Key, source)
		default:
			for key := range tree.Pairs(field.New) {
				note(key.Value, source)
			}
		}
	}
	return found
}

// doubles finds the containers that the patch adds with nothing to do but what another does. That is
// what becomes of a new image under a wrong name, and the server accepts it.
func (p appliedPatch) doubles() []misfire {
	var found []misfire
	for _, field := range p.change.Fields {
		if field.Old != nil || !onlyRunsImage(field.New) {
			continue
		}
		steps := stepsOf(tree.Path(field.Path))
		list, written := tree.Follow(p.written, steps)
		containers, added := tree.Follow(p.resource, steps)
		at := slices.IndexFunc(tree.Items(containers), func(other *yaml.Node) bool {
			isInPatch := tree.Step{InList: true, Name: tree.Text(other, "name")}.From(list) != nil
			return !isInPatch && repositoryOf(other) == repositoryOf(added)
		})
		if written != nil && onlyRunsImage(added) && at >= 0 && steps[len(steps)-2].Key == "containers" {
			text := fmt.Sprintf("there was no %q to patch, so a second container of this image is added; "+
				"did you mean %q?",
				tree.Text(added, "name"), tree.Text(containers.Content[at], "name"))
			found = append(found, misfire{p.place(written), steps, text, finding.SuspectPatch})
		}
	}
	return found
}

func onlyRunsImage(container *yaml.Node) bool {
	has := func(key string) bool { return tree.Get(container, key) != nil }
	return has("image") && !slices.ContainsFunc([]string{"command", "args", "env", "envFrom", "volumeMounts"}, has)
}

// repositoryOf returns a container's image without its tag and digest.
func repositoryOf(container *yaml.Node) string {
	image, _, _ := strings.Cut(tree.Text(container, "image"), "@")
	host, name := path.Split(image)
	name, _, _ = strings.Cut(name, ":")
	return host + name
}
