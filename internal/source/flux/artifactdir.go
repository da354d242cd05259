package flux

import (
	"path"
	"strings"

	"sigs.k8s.io/kustomize/kyaml/yaml"

	"github.com/strata-krm/strata/internal/finding"
	"github.com/strata-krm/strata/internal/sys/folder"
	"github.com/strata-krm/strata/internal/yaml/tree"
)

// artifactDirOf returns the directory from which the path of a Kustomization starts, if its source is the bootstrap's
// OCI artifact, and else "". No file says what `flux push artifact` is given, so it is taken to be the outermost
// directory above dir that has the path.
func artifactDirOf(files *folder.Folder, kustomization *yaml.RNode, dir string) string {
	spec := tree.Get(kustomization.YNode(), "spec")
	name := pathInSource(tree.Text(spec, "path"))
	if tree.Text(spec, "sourceRef", "kind") != "OCIRepository" || tree.Text(spec, "sourceRef", "name") != bootstrapName ||
		name == "." {
		return ""
	}
	above := "."
	for segment := range strings.SplitSeq(dir, "/") {
		if files.Find(path.Join(above, name)) != nil {
			return above
		}
		above = path.Join(above, segment)
	}
	return ""
}

// wholeOf returns the mount of all that a source at hand has.
func (c *cluster) wholeOf(id finding.ID) mount {
	if id.Kind == "OCIRepository" {
		return mount{From: c.roots[0].artifactDir, To: "."}
	}
	return mount{From: ".", To: "."}
}
