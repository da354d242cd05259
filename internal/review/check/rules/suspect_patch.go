package rules

import (
	"fmt"
	"path"
	"slices"
	"strings"

	"sigs.k8s.io/kustomize/kyaml/yaml"

	"github.com/strata-krm/strata/internal/finding"
	"github.com/strata-krm/strata/internal/history"
	"github.com/strata-krm/strata/internal/yaml/tree"
)

// suspectPatch looks for one of its causes. Rendering finds the others as it applies a patch.
func suspectPatch() Rule {
	run := eachPatch(appliedPatch.doubles)
	return Rule{
		Code: finding.SuspectPatch, Severity: finding.Warning,
		Doc: "A patch changes a port's protocol, puts a variable before one that it reads, sets nothing through " +
			"`$patch: replace`, or adds a second container of the same image under a wrong name",
		Remedy: "Correct the patch as the message says",
		Run:    run, RunOwn: run,
	}
}

// doubles finds the containers that the patch adds with nothing to do but what another does. That is
// what becomes of a new image under a wrong name, and the server accepts it.
func (p appliedPatch) doubles() []misfire {
	var found []misfire
	for _, field := range p.change.Fields {
		if field.Old != nil || !onlyRunsImage(field.New) {
			continue
		}
		steps := history.StepsOf(field.Path)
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
			found = append(found, misfire{p.place(written), steps, text})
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
