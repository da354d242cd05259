package flux

import (
	"cmp"
	"maps"
	"path"
	"slices"
	"strings"

	"sigs.k8s.io/kustomize/kyaml/yaml"

	"github.com/strata-krm/strata/internal/finding"
	"github.com/strata-krm/strata/internal/sys/folder"
	"github.com/strata-krm/strata/internal/yaml/tree"
)

// generatorOf returns the ArtifactGenerator that makes an ExternalArtifact, with its entry for that, or nil.
func (c *cluster) generatorOf(id finding.ID) (generator object, artifact *yaml.Node) {
	if id.Kind != "ExternalArtifact" {
		return object{}, nil
	}
	var generators []finding.ID
	for other := range maps.Keys(c.objects) {
		if other.Group == generatorGroup && other.Kind == "ArtifactGenerator" && other.Namespace == id.Namespace {
			generators = append(generators, other)
		}
	}
	slices.SortFunc(generators, func(a, b finding.ID) int { return cmp.Compare(a.Name, b.Name) })
	for _, other := range generators {
		generator, _ = c.find(other)
		for _, artifact := range tree.Items(generator.get("artifacts")) {
			if tree.Text(artifact, "name") == id.Name {
				return generator, artifact
			}
		}
	}
	return object{}, nil
}

// copiesOf returns the files that a generator copies into an artifact. It copies as cp does.
func (c *cluster) copiesOf(n *node, generator object, artifact *yaml.Node, depth int) (mounts []mount, err error) {
	for _, operation := range tree.Items(artifact, "copy") {
		if strategy := cmp.Or(tree.Text(operation, "strategy"), "Overwrite"); strategy != "Overwrite" {
			return nil, n.object.notFollowed("its artifact is made with the strategy " + strategy)
		}
		alias, pattern, _ := strings.Cut(strings.TrimPrefix(tree.Text(operation, "from"), "@"), "/")
		sources := tree.Items(generator.get("sources"))
		at := slices.IndexFunc(sources, func(source *yaml.Node) bool { return tree.Text(source, "alias") == alias })
		if at < 0 {
			return nil, generator.messagef(tree.Get(operation, "from"), "spec.sources has no alias %q", alias)
		}
		all, err := c.mountsOf(n, generator, sources[at], depth+1)
		if err != nil {
			return nil, err
		}
		copied := copyOf(operation, pattern)
		copied.Copy = generator.messagef(tree.Get(operation, "from"), "")
		for _, m := range moved(all, copied.From, copied.To) {
			m.Only, m.Exclude, m.Named, m.Copy = copied.Only, copied.Exclude, copied.Named, copied.Copy
			mounts = append(mounts, m)
		}
	}
	return mounts, nil
}

// copyOf returns where a copy takes its files from in its source, and where it puts them.
func copyOf(operation *yaml.Node, pattern string) mount {
	target := strings.TrimPrefix(tree.Text(operation, "to"), "@artifact")
	m := mount{From: folder.FromRoot(pattern), To: folder.FromRoot(target)}
	for _, exclude := range tree.Items(operation, "exclude") {
		m.Exclude = append(m.Exclude, exclude.Value)
	}
	switch dir, isContents := strings.CutSuffix(m.From, "/**"); {
	case isContents && !strings.ContainsAny(dir, "*?["):
		m.From = dir
	case strings.ContainsAny(pattern, "*?["): // each match keeps its whole path
		m.From, m.Only = ".", m.From
	default:
		// A directory goes below the target, and so does a file unless the target names it.
		if m.Named = !strings.HasSuffix(target, "/"); !m.Named {
			m.To = path.Join(m.To, path.Base(m.From))
		}
	}
	return m
}
