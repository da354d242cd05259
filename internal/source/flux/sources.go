package flux

import (
	"cmp"
	"errors"
	"path"
	"slices"

	"sigs.k8s.io/kustomize/kyaml/yaml"

	"github.com/strata-krm/strata/internal/build/remotecache"
	"github.com/strata-krm/strata/internal/finding"
	"github.com/strata-krm/strata/internal/kube/unknown"
	"github.com/strata-krm/strata/internal/model"
	"github.com/strata-krm/strata/internal/source"
	"github.com/strata-krm/strata/internal/sys/folder"
	"github.com/strata-krm/strata/internal/yaml/tree"
)

// maxNesting bounds sources that include or copy each other.
const maxNesting = 5

// sourceOf returns the source that a reference of n's object names. A bootstrap's own need not be in the repository.
func (c *cluster) sourceOf(n *node, referrer object, ref *yaml.Node) (found object, isAtHand bool, err error) {
	id := referrer.target(sourceGroup, ref)
	if found, isKnown := c.find(id); isKnown {
		if unknown.Of(found.Item.YNode()).In(found.get()) {
			return found, false, n.object.notFollowed("its source has a value that is unknown")
		}
		return found, c.isAtHand(found), nil
	}
	c.imply(n, id) // it is made outside the repository, or this source says that it is missing
	switch {
	case slices.Contains(c.bootstrapSources, id) || id.Name == "flux-system" && isRepository(id):
		return object{}, true, nil
	case id.Kind == "ExternalArtifact":
		return object{}, false, n.object.notFollowed("no ArtifactGenerator here makes its ExternalArtifact")
	}
	var known []string
	for other := range c.objects {
		if other.Group == id.Group && other.Kind == id.Kind {
			known = append(known, model.Qualified(other.Namespace, other.Name))
		}
	}
	n.lacksSource = id.Kind
	fault := referrer.messagef(ref, "the cluster gets no %s, so Flux waits for it for ever", id)
	fault.Target = id
	fault = fault.Hinting(model.Qualified(id.Namespace, id.Name), finding.NamesOf(known))
	return object{}, false, fault.WithCode(finding.MissingSource)
}

func isRepository(id finding.ID) bool {
	return id.Kind == "GitRepository" || id.Kind == "OCIRepository"
}

// isAtHand reports whether a source is this repository, at the commit that is checked out.
func (c *cluster) isAtHand(o object) bool {
	isBootstraps := func(id finding.ID) bool {
		bootstrap, _ := c.find(id)
		return id == o.ID || bootstrap.Item != nil && source.SameRepository(bootstrap.text("url"), o.text("url"))
	}
	if o.ID.Kind == "OCIRepository" { // the bootstrap's artifact is made of the repository, under whatever tag
		return slices.Contains(c.bootstrapSources, o.ID)
	}
	return o.ID.Kind == "GitRepository" && c.followsOwnBranch(o) &&
		(slices.ContainsFunc(c.bootstrapSources, isBootstraps) || c.IsThis(o.text("url")))
}

// remoteOf returns what fetch must bring for a GitRepository or an OCIRepository.
func remoteOf(o object) remotecache.Source {
	ref := func(key string) string { return o.text("ref", key) }
	if o.ID.Kind == "OCIRepository" {
		remote := remotecache.Source{OCI: o.text("url"), Layer: o.text("layerSelector", "mediaType")}
		if remote.Ref = ref("digest"); remote.Ref == "" && ref("semver") != "" {
			remote.Semver, remote.Filter = ref("semver"), ref("semverFilter")
		} else if remote.Ref == "" {
			remote.Ref = ref("tag")
		}
		return remote
	}
	remote := remotecache.Source{Git: o.text("url"), Submodules: o.isSet("recurseSubmodules")}
	if remote.Ref = cmp.Or(ref("commit"), ref("name")); remote.Ref == "" && ref("semver") != "" {
		remote.Semver = ref("semver")
	} else if remote.Ref == "" {
		remote.Ref = cmp.Or(ref("tag"), ref("branch"), "master")
	}
	return remote
}

// bootstrapMount returns the files that a root is built from.
func (c *cluster) bootstrapMount(bootstrap object) mount {
	id := bootstrap.target(sourceGroup, bootstrap.get("sourceRef"))
	whole := c.wholeOf(id)
	if own, isKnown := c.find(id); isKnown {
		whole.Ignore = own.text("ignore")
	}
	return whole
}

// mountsOf returns the files of the source that a reference names.
func (c *cluster) mountsOf(n *node, referrer object, ref *yaml.Node, depth int) ([]mount, error) {
	if depth > maxNesting {
		return nil, referrer.messagef(ref, "sources include each other past the limit of %d levels", maxNesting)
	}
	if generator, artifact := c.generatorOf(referrer.target(sourceGroup, ref)); artifact != nil {
		c.imply(n, referrer.target(sourceGroup, ref))
		return c.copiesOf(n, generator, artifact, depth)
	}
	o, isAtHand, err := c.sourceOf(n, referrer, ref)
	whole := c.wholeOf(referrer.target(sourceGroup, ref))
	switch {
	case err != nil:
		return nil, err
	case o.Item == nil:
		return []mount{whole}, nil
	case !isRepository(o.ID):
		return nil, n.object.notFollowed("its source is a " + o.ID.Kind)
	case !isAtHand:
		whole = mount{Remote: remoteOf(o), At: o.at(o.get("url")), From: ".", To: "."}
	}
	whole.Ignore = o.text("ignore")
	mounts := sparse(whole, tree.Items(o.get("sparseCheckout")))
	for _, include := range tree.Items(o.get("include")) {
		included, fault := c.mountsOf(n, o, tree.Get(include, "repository"), depth+1)
		to := cmp.Or(tree.Text(include, "toPath"), tree.Text(include, "repository", "name"))
		mounts = append(mounts, moved(included, pathInSource(tree.Text(include, "fromPath")), pathInSource(to))...)
		err = errors.Join(err, fault)
	}
	return mounts, err
}

// sparse narrows a source to the directories of its sparseCheckout, if it has any.
func sparse(whole mount, dirs []*yaml.Node) (mounts []mount) {
	if len(dirs) == 0 {
		return []mount{whole}
	}
	for _, dir := range dirs {
		whole.From, whole.To = folder.FromRoot(dir.Value), folder.FromRoot(dir.Value)
		mounts = append(mounts, whole)
	}
	return mounts
}

// moved returns mounts that show at another path what some show below one.
func moved(mounts []mount, from, to string) (result []mount) {
	for _, m := range mounts {
		if rest, holds := folder.Inside(m.To, from); holds {
			m.From, m.To = path.Join(m.From, rest), to
		} else if rest, liesBelow := folder.Inside(from, m.To); liesBelow {
			m.To = path.Join(to, rest)
		} else {
			continue
		}
		result = append(result, m)
	}
	return result
}
