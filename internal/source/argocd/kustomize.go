package argocd

import (
	"cmp"
	"errors"
	"path"
	"regexp"
	"slices"
	"strconv"
	"strings"

	"sigs.k8s.io/kustomize/kyaml/yaml"

	"github.com/strata-krm/strata/internal/build/kustomize"
	"github.com/strata-krm/strata/internal/finding"
	"github.com/strata-krm/strata/internal/yaml/tree"
)

// kustomizeOptions keep their nodes, so that what they change is traced to their lines.
type kustomizeOptions struct {
	NamePrefix        *yaml.Node   `json:"namePrefix"`
	NameSuffix        *yaml.Node   `json:"nameSuffix"`
	Namespace         *yaml.Node   `json:"namespace"`
	Images            []*yaml.Node `json:"images"`
	Replicas          []*yaml.Node `json:"replicas"`
	Patches           []*yaml.Node `json:"patches"`
	Components        []*yaml.Node `json:"components"`
	CommonLabels      *yaml.Node   `json:"commonLabels"`
	CommonAnnotations *yaml.Node   `json:"commonAnnotations"`

	ForceCommonLabels         bool `json:"forceCommonLabels"`
	LabelWithoutSelector      bool `json:"labelWithoutSelector"`
	LabelIncludeTemplates     bool `json:"labelIncludeTemplates"`
	ForceCommonAnnotations    bool `json:"forceCommonAnnotations"`
	CommonAnnotationsEnvsubst bool `json:"commonAnnotationsEnvsubst"`
	IgnoreMissingComponents   bool `json:"ignoreMissingComponents"`

	KubeVersion string   `json:"kubeVersion"`
	APIVersions []string `json:"apiVersions"`
	Version     string   `json:"version"`
}

// edits changes a kustomization as Argo CD does with `kustomize edit`.
type edits struct {
	Options kustomizeOptions
	// Source is the text that the options' lines count in.
	Source finding.Position
}

// withVariables returns the options with the variables filled in where Argo CD does so.
func (o kustomizeOptions) withVariables(env environment) kustomizeOptions {
	expanded := func(n *yaml.Node) *yaml.Node {
		n = tree.Clone(n)
		for _, value := range tree.Pairs(n) {
			tree.SetText(value, env.expand(value.Value))
		}
		if tree.IsScalar(n) {
			tree.SetText(n, env.expand(n.Value))
		}
		return n
	}
	o.Images = slices.Clone(o.Images)
	for i, image := range o.Images {
		o.Images[i] = expanded(image)
	}
	if o.CommonLabels = expanded(o.CommonLabels); o.CommonAnnotationsEnvsubst {
		o.CommonAnnotations = expanded(o.CommonAnnotations)
	}
	return o
}

// Edit implements build.Editor.
func (e edits) Edit(files kustomize.Files, file string) (*kustomize.Edited, error) {
	edited, err := kustomize.Edit(files, file)
	if err != nil {
		return nil, err
	}
	o := e.Options
	for field, value := range map[string]*yaml.Node{
		"namePrefix": o.NamePrefix, "nameSuffix": o.NameSuffix, "namespace": o.Namespace,
	} {
		if tree.Text(value) != "" {
			edited.Set(field, value, e.Source)
		}
	}
	edited.Append("patches", o.Patches, e.Source)
	edited.Append("components", slices.DeleteFunc(slices.Clone(o.Components), func(component *yaml.Node) bool {
		isListed := slices.ContainsFunc(tree.Items(edited.Document, "components"),
			func(listed *yaml.Node) bool { return listed.Value == component.Value })
		return isListed || o.IgnoreMissingComponents && !files.IsDir(path.Join(path.Dir(file), component.Value))
	}), e.Source)
	err = errors.Join(e.setImages(edited), e.setReplicas(edited), e.addLabels(edited),
		e.add(edited, edited.Document, "commonAnnotations", o.CommonAnnotations, o.ForceCommonAnnotations))
	return edited, e.Source.Locate(finding.ID{}, err)
}

// setByName replaces the entry of a list that has the same name, and sorts the list by name.
func (e edits) setByName(edited *kustomize.Edited, field string, entry *yaml.Node, line int) {
	tree.Walk(entry, func(n *yaml.Node) { n.Line = line })
	entries := slices.DeleteFunc(slices.Clone(tree.Items(edited.Document, field)),
		func(other *yaml.Node) bool { return tree.Text(other, "name") == tree.Text(entry, "name") })
	entries = append(entries, edited.Take(entry, e.Source))
	slices.SortStableFunc(entries, func(a, b *yaml.Node) int {
		return cmp.Compare(tree.Text(a, "name"), tree.Text(b, "name"))
	})
	tree.Set(edited.Document, field, tree.List(entries...))
}

var imageParts = regexp.MustCompile(`^([^@]*?)(?::([a-zA-Z0-9._-]*|\*))?(?:@([^@]*))?$`)

func (e edits) setImages(edited *kustomize.Edited) error {
	for _, image := range e.Options.Images {
		name, wanted, renames := strings.Cut(image.Value, "=")
		if !renames {
			wanted = name
		}
		parts := imageParts.FindStringSubmatch(wanted)
		if parts == nil || parts[1] == "" || !renames && parts[1] == wanted {
			return tree.Errorf(image, "kustomize.images", "%q must be NAME:TAG, NAME@DIGEST or NAME=IMAGE", image.Value)
		}
		if !renames {
			name, parts[1] = parts[1], ""
		}
		entry := map[string]any{"name": name}
		for i, field := range []string{"newName", "newTag", "digest"} {
			value := parts[i+1]
			if value == "*" { // it keeps what the kustomization has
				value = tree.Text(tree.Step{InList: true, Name: name}.From(tree.Get(edited.Document, "images")), field)
			}
			if value != "" {
				entry[field] = value
			}
		}
		e.setByName(edited, "images", tree.FromValue(entry), image.Line)
	}
	return nil
}

func (e edits) setReplicas(edited *kustomize.Edited) error {
	for _, replica := range e.Options.Replicas {
		count, err := strconv.Atoi(tree.Text(replica, "count"))
		if err != nil {
			return tree.Errorf(replica, "kustomize.replicas", "count must be a whole number")
		}
		entry := map[string]any{"name": tree.Text(replica, "name"), "count": count}
		e.setByName(edited, "replicas", tree.FromValue(entry), replica.Line)
	}
	return nil
}

func (e edits) addLabels(edited *kustomize.Edited) error {
	o := e.Options
	switch {
	case o.CommonLabels == nil || len(o.CommonLabels.Content) == 0:
		return nil
	case !o.LabelWithoutSelector && o.LabelIncludeTemplates:
		return tree.Errorf(o.CommonLabels, "kustomize.labelIncludeTemplates", "needs labelWithoutSelector")
	case !o.LabelWithoutSelector && tree.Get(edited.Document, "commonLabels") != nil:
		return e.add(edited, edited.Document, "commonLabels", o.CommonLabels, o.ForceCommonLabels)
	case !o.LabelWithoutSelector: // this is what commonLabels means, of which kustomize would warn
		entry := tree.FromValue(map[string]any{"includeSelectors": true})
		tree.Set(entry, "pairs", o.CommonLabels)
		edited.Append("labels", []*yaml.Node{entry}, e.Source.At(o.CommonLabels.Line))
		return nil
	}
	// Each label goes into an entry with the same settings: the one that has it, else the first.
	var alike []*yaml.Node
	for _, entry := range tree.Items(edited.Document, "labels") {
		isSet := func(key string) bool { return tree.IsTrue(entry, key) }
		if !isSet("includeSelectors") && isSet("includeTemplates") == o.LabelIncludeTemplates {
			alike = append(alike, entry)
		}
	}
	if len(alike) == 0 {
		entry := tree.FromValue(map[string]any{"includeTemplates": o.LabelIncludeTemplates})
		edited.Append("labels", []*yaml.Node{entry}, e.Source.At(o.CommonLabels.Line))
		all := tree.Items(edited.Document, "labels")
		alike = all[max(0, len(all)-1):]
	}
	var faults []error
	for key, value := range tree.Pairs(o.CommonLabels) {
		at := slices.IndexFunc(alike, func(entry *yaml.Node) bool { return tree.Get(entry, "pairs", key.Value) != nil })
		if label := (&yaml.Node{Kind: yaml.MappingNode, Content: []*yaml.Node{key, value}}); len(alike) > 0 {
			faults = append(faults, e.add(edited, alike[max(at, 0)], "pairs", label, o.ForceCommonLabels))
		}
	}
	return errors.Join(faults...)
}

// add puts labels or annotations into a field of holder. Without force, none may be there already.
func (e edits) add(edited *kustomize.Edited, holder *yaml.Node, field string, pairs *yaml.Node, force bool) error {
	for key, value := range tree.Pairs(pairs) {
		into, err := tree.Ensure(holder, field)
		if err != nil {
			return edited.Source.Locate(finding.ID{}, err)
		} else if tree.Get(into, key.Value) != nil && !force {
			return tree.Errorf(key, "kustomize", "%s sets %q already; set forceCommonLabels or forceCommonAnnotations",
				edited.Source.File, key.Value)
		}
		tree.Delete(into, key.Value)
		into.Content = append(into.Content, edited.Take(key, e.Source), edited.Take(value, e.Source))
	}
	return nil
}
