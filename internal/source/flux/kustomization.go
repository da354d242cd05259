package flux

import (
	"fmt"
	"maps"
	"slices"

	"github.com/strata-krm/strata/internal/build"
	"github.com/strata-krm/strata/internal/build/remotecache"
	"github.com/strata-krm/strata/internal/finding"
	"github.com/strata-krm/strata/internal/kube/unknown"
	"github.com/strata-krm/strata/internal/model"
)

func (c *cluster) followKustomization(n *node) {
	k := n.object
	mounts, err := c.mountsOf(n, k, k.get("sourceRef"), 0)
	c.describeKustomization(n, pathInSource(k.text("path")), mounts)
	switch {
	case err != nil:
		n.fail(finding.Split(err)...)
	case len(mounts) == 0:
		n.fail(k.messagef(k.get("sourceRef"), "the artifact has no files").WithCode(finding.MissingPath))
	case unknown.Of(k.Item.YNode()).In(k.get("path")):
		n.fail(k.notFollowed("its path has a value that is unknown"))
	}
}

// describeKustomization lists the steps of kustomize-controller: it builds a directory, decrypts, substitutes, and
// adds metadata.
func (c *cluster) describeKustomization(n *node, dir string, mounts []mount) {
	k := n.object
	n.Style, n.Namespace = model.Kustomize, k.text("targetNamespace")
	n.builds = fmt.Sprint(k.text("sourceRef", "name"), "/", dir)
	n.Lifecycle, n.Options = kustomizationLifecycle(k), optionsOf(k, kustomizationOptions())

	step := kustomizeStep{Mounts: mounts, Path: dir, Edits: c.editsOf(k)}
	if n.parent != nil { // a root is known to exist, and so shares the build that has found it
		step.Asker = k.messagef(k.get("path"), "")
	}
	n.Inputs.Dir, n.Inputs.Steps = dir, []build.Step{step}
	if k.get("decryption") == nil {
		n.Inputs.Steps = append(n.Inputs.Steps, refuseEncrypted{Kustomization: k.ID})
	}
	variables := c.variablesOf(n)
	if variables.isInUse() {
		n.Inputs.Steps = append(n.Inputs.Steps, variables)
	}
	n.Inputs.Steps = append(n.Inputs.Steps, commonMetadataOf(k)...)
	c.refuseEmptySubmodule(n, mounts, dir)

	why := whyOf(n, "sourceRef", "path", "targetNamespace", "namePrefix", "nameSuffix")
	for _, name := range slices.Sorted(maps.Keys(variables.Known)) {
		why.Settings = append(why.Settings, variables.Known[name].setting(name))
	}
	n.Explain = func(model.Cluster) model.Why { return why }
}

func (c *cluster) refuseEmptySubmodule(n *node, mounts []mount, dir string) {
	if len(mounts) == 1 && mounts[0].Remote == (remotecache.Source{}) && mounts[0].From+mounts[0].To == ".." {
		if entry := c.Folder.Find(dir); entry != nil && entry.IsDir {
			n.Inputs.Faults = finding.Split(c.RefuseEmptySubmodule(entry))
		}
	}
}
