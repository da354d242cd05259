package fleetapi

import (
	"cmp"
	"errors"
	"slices"
	"strings"

	"sigs.k8s.io/kustomize/kyaml/yaml"

	"github.com/strata-krm/strata/internal/kube/manifest"
	"github.com/strata-krm/strata/internal/model"
	"github.com/strata-krm/strata/internal/yaml/structs"
	"github.com/strata-krm/strata/internal/yaml/tree"
)

const apiGroup = "fleet.cattle.io"

// Inventory is the content of the --clusters files.
type Inventory struct {
	// Clusters are sorted by namespace and name.
	Clusters []model.Cluster
	// GitRepos are sorted likewise.
	GitRepos []*GitRepo
	// Objects are all that are not Fleet's own. They exist on every cluster.
	Objects []*yaml.RNode

	groups map[string][]clusterGroup // by namespace
	files  map[*yaml.RNode]string
}

type metadata struct {
	Name        string            `json:"name"`
	Namespace   string            `json:"namespace,omitempty"`
	Labels      map[string]string `json:"labels,omitempty"`
	Annotations map[string]string `json:"annotations,omitempty"`
}

type clusterGroup struct {
	model.Group
	selector *Selector
}

// InventoryReader gathers an Inventory from files. The zero value is ready to use.
type InventoryReader struct {
	inventory Inventory
	seen      map[string]*yaml.RNode // by group, kind, namespace and name
}

// Add reads the documents of one file. Its errors are of type finding.Finding.
func (r *InventoryReader) Add(file string, documents []*yaml.Node) error {
	if r.seen == nil {
		r.seen = map[string]*yaml.RNode{}
		r.inventory.groups, r.inventory.files = map[string][]clusterGroup{}, map[*yaml.RNode]string{}
	}
	items, err := manifest.Unpack(documents)
	if err != nil {
		return err
	}
	var faults []error
	for _, item := range items {
		faults = append(faults, r.add(file, item))
	}
	return errors.Join(faults...)
}

// Clusters returns how many have been read so far.
func (r *InventoryReader) Clusters() int { return len(r.inventory.Clusters) }

// Inventory returns what the files hold. Call it once, after the last Add.
func (r *InventoryReader) Inventory() Inventory {
	inventory := r.inventory
	for i, cluster := range inventory.Clusters {
		for _, group := range inventory.groups[cluster.Namespace] {
			if group.selector != nil && group.selector.admits(cluster.Labels) {
				inventory.Clusters[i].Groups = append(inventory.Clusters[i].Groups, group.Group)
			}
		}
	}
	slices.SortFunc(inventory.Clusters, func(a, b model.Cluster) int {
		return cmp.Or(cmp.Compare(a.Namespace, b.Namespace), cmp.Compare(a.Name, b.Name))
	})
	slices.SortFunc(inventory.GitRepos, func(a, b *GitRepo) int {
		return cmp.Or(cmp.Compare(a.Namespace, b.Namespace), cmp.Compare(a.Name, b.Name))
	})
	return inventory
}

func (r *InventoryReader) add(file string, item *yaml.RNode) error {
	node, kind := item.YNode(), manifest.Kind(item)
	group, _ := manifest.GroupVersion(item)
	var meta metadata
	if _, err := structs.DecodeLoosely(tree.Get(node, "metadata"), "metadata", &meta); err != nil {
		return err
	}
	if meta.Name == "" {
		return tree.Errorf(node, "metadata.name", "is missing from this %s", kind)
	}
	id := kind + " " + model.Qualified(meta.Namespace, meta.Name)
	if first := r.seen[group+"/"+id]; first != nil {
		return r.refuseRepeat(id, first, file, node)
	}
	r.seen[group+"/"+id], r.inventory.files[item] = item, file

	switch {
	case group == apiGroup && kind == "Cluster":
		return r.addCluster(meta, file, node)
	case group == apiGroup && kind == "ClusterGroup":
		return r.addGroup(meta, tree.Get(node, "spec", "selector"))
	case group == apiGroup && kind == "GitRepo":
		repo, err := readGitRepo(meta, node)
		repo.File, r.inventory.GitRepos = file, append(r.inventory.GitRepos, repo)
		return err
	case group == apiGroup || isMistakenForFleets(group, kind):
		return tree.Errorf(node, "",
			"a %s of %s does not belong here; Strata reads the Cluster, ClusterGroup and GitRepo of %s",
			kind, manifest.APIVersion(item), apiGroup)
	default:
		r.inventory.Objects = append(r.inventory.Objects, item)
		return nil
	}
}

// isMistakenForFleets reports whether an object was probably meant as Fleet's, and would be passed over in silence.
// Rancher has two more kinds called Cluster, and `kubectl get clusters` may print either.
func isMistakenForFleets(group, kind string) bool {
	return kind == "GitRepo" || kind == "ClusterGroup" ||
		kind == "Cluster" && (group == "" || strings.Contains(group, "cattle") || strings.Contains(group, "fleet"))
}

// refuseRepeat lets an object be repeated only in another file, and unchanged.
func (r *InventoryReader) refuseRepeat(id string, first *yaml.RNode, file string, node *yaml.Node) error {
	switch firstFile := r.inventory.files[first]; {
	case firstFile == file:
		return tree.Errorf(node, "", "the %s is given twice, first on line %d", id, first.YNode().Line)
	case !tree.Equal(first.YNode(), node):
		return tree.Errorf(node, "",
			"the %s is given twice, and differs from the one in %s:%d; give the files of one Rancher server in a run",
			id, firstFile, first.YNode().Line)
	default:
		return nil
	}
}

func (r *InventoryReader) addCluster(meta metadata, file string, node *yaml.Node) error {
	values := tree.Get(node, "spec", "templateValues")
	if !tree.IsNull(values) && !tree.IsMap(values) {
		return tree.Errorf(values, "spec.templateValues", "must be a map, not %s", tree.Shape(values))
	}
	cluster := model.Cluster{
		Name: meta.Name, Namespace: meta.Namespace, Labels: meta.Labels, Annotations: meta.Annotations,
		TemplateValues: values, File: file, Line: node.Line,
	}
	r.inventory.Clusters = append(r.inventory.Clusters, cluster)
	apis, _ := cluster.APIVersions()
	for _, api := range apis {
		if err := model.CheckAPIVersion(api); err != nil {
			keys := []string{"metadata", "annotations", model.APIVersionsAnnotation}
			return tree.Errorf(tree.Get(node, keys...), tree.Keys(keys...), "%v", err)
		}
	}
	return nil
}

func (r *InventoryReader) addGroup(meta metadata, selector *yaml.Node) error {
	group := clusterGroup{Group: model.Group{Name: meta.Name, Labels: meta.Labels}}
	if err := structs.Decode(selector, "spec.selector", &group.selector); err != nil {
		return err
	}
	r.inventory.groups[meta.Namespace] = append(r.inventory.groups[meta.Namespace], group)
	return group.selector.validate("spec.selector")
}

// FileOf returns the file that one of the Objects is in.
func (inventory Inventory) FileOf(object *yaml.RNode) string { return inventory.files[object] }
