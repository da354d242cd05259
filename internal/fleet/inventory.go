package fleet

import (
	"cmp"
	"errors"
	"fmt"
	"slices"

	"sigs.k8s.io/kustomize/kyaml/yaml"

	"github.com/strata-krm/strata/internal/manifest"
	"github.com/strata-krm/strata/internal/strict"
	"github.com/strata-krm/strata/internal/tree"
)

// Inventory is the content of a --clusters file.
type Inventory struct {
	// Clusters are sorted by namespace and name.
	Clusters []Cluster
	// GitRepo is nil if the file has none.
	GitRepo *GitRepo
	// Objects are the ConfigMaps and Secrets, for helm.valuesFrom.
	Objects []*yaml.RNode
}

// GitRepo says which directories of a repository go to which clusters.
type GitRepo struct {
	Name, Namespace string
	// Paths are globs of directories. None means the root.
	Paths           []string
	Targets         []Target
	TargetNamespace string
	Line            int
}

type metadata struct {
	Name        string            `json:"name"`
	Namespace   string            `json:"namespace"`
	Labels      map[string]string `json:"labels"`
	Annotations map[string]string `json:"annotations"`
}

type clusterGroup struct {
	Group
	selector *Selector
}

type inventoryReader struct {
	Inventory
	groups map[string][]clusterGroup // by namespace
	seen   map[string]int            // the line of each object
}

// ReadInventory reads the documents of a --clusters file. Its errors are of type *tree.Error.
func ReadInventory(documents []*yaml.Node) (Inventory, error) {
	items, err := manifest.Unpack(documents)
	if err != nil {
		return Inventory{}, err
	}
	reader := inventoryReader{groups: map[string][]clusterGroup{}, seen: map[string]int{}}
	var faults []error
	for _, item := range items {
		faults = append(faults, reader.add(item))
	}
	if err := errors.Join(faults...); err != nil {
		return Inventory{}, err
	}
	if len(reader.Clusters) == 0 {
		return Inventory{}, &tree.Error{Message: "there is no Cluster in this file"}
	}
	for i, cluster := range reader.Clusters {
		for _, group := range reader.groups[cluster.Namespace] {
			if group.selector != nil && group.selector.admits(cluster.Labels) {
				reader.Clusters[i].Groups = append(reader.Clusters[i].Groups, group.Group)
			}
		}
	}
	slices.SortFunc(reader.Clusters, func(a, b Cluster) int {
		return cmp.Or(cmp.Compare(a.Namespace, b.Namespace), cmp.Compare(a.Name, b.Name))
	})
	return reader.Inventory, nil
}

func (r *inventoryReader) add(item *yaml.RNode) error {
	node, kind := item.YNode(), manifest.Kind(item)
	var meta metadata
	if _, err := strict.DecodeLoosely(tree.Get(node, "metadata"), "metadata", &meta); err != nil {
		return err
	}
	if meta.Name == "" {
		return tree.Errorf(node, "metadata.name", "is missing from this %s", kind)
	}
	id := kind + " " + Cluster{Name: meta.Name, Namespace: meta.Namespace}.String()
	if first, twice := r.seen[id]; twice {
		return tree.Errorf(node, "", "the %s is given twice, first on line %d", id, first)
	}
	r.seen[id] = node.Line

	switch group, _ := manifest.GroupVersion(item); group + "/" + kind {
	case "fleet.cattle.io/Cluster":
		return r.addCluster(meta, tree.Get(node, "spec", "templateValues"))
	case "fleet.cattle.io/ClusterGroup":
		return r.addGroup(meta, tree.Get(node, "spec", "selector"))
	case "fleet.cattle.io/GitRepo":
		return r.addGitRepo(meta, node)
	case "/ConfigMap", "/Secret":
		r.Objects = append(r.Objects, item)
		return nil
	default:
		return tree.Errorf(node, "", "a %s of %s does not belong here; the file holds the Cluster, ClusterGroup and GitRepo of fleet.cattle.io, and ConfigMaps and Secrets", kind, manifest.APIVersion(item))
	}
}

func (r *inventoryReader) addCluster(meta metadata, values *yaml.Node) error {
	if !tree.IsNull(values) && !tree.IsMap(values) {
		return tree.Errorf(values, "spec.templateValues", "must be a map, not %s", tree.Shape(values))
	}
	r.Clusters = append(r.Clusters, Cluster{Name: meta.Name, Namespace: meta.Namespace, Labels: meta.Labels, Annotations: meta.Annotations, TemplateValues: values})
	return nil
}

func (r *inventoryReader) addGroup(meta metadata, selector *yaml.Node) error {
	group := clusterGroup{Group: Group{Name: meta.Name, Labels: meta.Labels}}
	if err := strict.Decode(selector, "spec.selector", &group.selector); err != nil {
		return err
	}
	r.groups[meta.Namespace] = append(r.groups[meta.Namespace], group)
	return group.selector.validate("spec.selector")
}

func (r *inventoryReader) addGitRepo(meta metadata, node *yaml.Node) error {
	if r.GitRepo != nil {
		return tree.Errorf(node, "", "this is a second GitRepo, after the one on line %d; keep the one for this repository", r.GitRepo.Line)
	}
	if bundles := tree.Get(node, "spec", "bundles"); len(tree.Items(bundles)) > 0 {
		return tree.Errorf(bundles, "spec.bundles", "is not supported; list the directories in spec.paths, with a fleet.yaml in each")
	}
	repo := &GitRepo{Name: meta.Name, Namespace: meta.Namespace, Line: node.Line}
	r.GitRepo = repo
	faults := []error{
		strict.Decode(tree.Get(node, "spec", "paths"), "spec.paths", &repo.Paths),
		strict.Decode(tree.Get(node, "spec", "targets"), "spec.targets", &repo.Targets),
		strict.Decode(tree.Get(node, "spec", "targetNamespace"), "spec.targetNamespace", &repo.TargetNamespace),
	}
	for i, target := range repo.Targets {
		faults = append(faults, target.validate(tree.Path("spec.targets").Index(i)))
	}
	return errors.Join(faults...)
}

// Find returns the cluster with this name, namespace/name or display name.
func (inventory Inventory) Find(name string) (Cluster, error) {
	var named, displayed []Cluster
	var known []string
	for _, cluster := range inventory.Clusters {
		known = append(known, cluster.Name)
		if name == cluster.Name || name == cluster.String() {
			named = append(named, cluster)
		} else if name == cluster.Labels[displayNameLabel] {
			displayed = append(displayed, cluster)
		}
	}
	if len(named) == 0 {
		named = displayed
	}
	switch len(named) {
	case 0:
		return Cluster{}, fmt.Errorf("there is no cluster %q; %s", name, strict.Suggest(name, known))
	case 1:
		return named[0], nil
	default:
		return Cluster{}, fmt.Errorf("%d clusters are called %q; choose one, such as %s or %s", len(named), name, named[0], named[1])
	}
}
