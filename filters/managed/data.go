package managed

import (
	"cmp"
	"encoding/base64"
	"encoding/json"
	"errors"
	"fmt"
	"path"
	"slices"
	"strings"

	"sigs.k8s.io/kustomize/kyaml/yaml"

	"github.com/strata-krm/strata/filters"
	"github.com/strata-krm/strata/internal/finding"
	"github.com/strata-krm/strata/internal/krm/host"
	"github.com/strata-krm/strata/internal/kube/apis"
	"github.com/strata-krm/strata/internal/kube/manifest"
	"github.com/strata-krm/strata/internal/secret"
	"github.com/strata-krm/strata/internal/yaml/tree"
)

// Lookup supplies what the input lacks, from a cluster for instance. The filter
// may ask for the same thing many times, and does not change what it is given.
type Lookup interface {
	// Namespaces returns every Namespace.
	Namespaces() ([]*yaml.RNode, error)
	// Get returns the resource that ref names, or nil if there is none. The ref
	// has a Kind, and its APIVersion has no group. Watch is the data entry's.
	Get(ref Ref, watch bool) (*yaml.RNode, error)
}

// load returns what a template sees as .Data.
func (p *pass) load(resource Resource) (map[string]any, error) {
	loaded := map[string]any{}
	var faults []error
	for i, data := range resource.Spec.Template.Data {
		at := resource.messagef(data.Line, dataPath(i), "")
		item, err := p.find(data, at)
		if item != nil {
			p.Record.NoteSecrets(secret.ValuesOf(item)...)
		}
		switch {
		case err != nil:
			at.Text = err.Error()
			err = at
		case item == nil:
			loaded[data.Name] = map[string]any{}
		case data.Type == KubernetesResource:
			loaded[data.Name] = withGoNumbers(tree.Value(host.Content(item)))
		default:
			loaded[data.Name], err = entriesOf(item)
			err = p.Record.Locate(item, err)
		}
		faults = append(faults, err)
	}
	return loaded, errors.Join(faults...)
}

// find returns the source of data, or nil for a KubernetesResource that does not exist. It gives
// warnings at the place of at.
func (p *pass) find(data Data, at filters.Message) (*yaml.RNode, error) {
	ref := data.ref()
	id := p.canonical(ref.id())
	if found := p.nearest(p.current[id], p.previous[id]); len(found) > 0 {
		item := found[0]
		for _, other := range found[1:] {
			if !tree.Equal(host.Content(item), host.Content(other)) {
				return nil, fmt.Errorf("%s is ambiguous: it could be %s or %s", id, p.describe(item), p.describe(other))
			}
		}
		if _, version := manifest.GroupVersion(item); ref.APIVersion != "" && version != ref.APIVersion {
			at.Text = fmt.Sprintf(
				"asks for version %s of %s; the template sees the input's %s", ref.APIVersion, id, version)
			p.Record.Warn(at.WithCode(finding.TemplateData))
		}
		return item, nil
	}
	absent := "is not in the input"
	if p.Lookup != nil {
		if item, err := p.Lookup.Get(ref, data.Watch); item != nil || err != nil {
			return item, err
		}
		absent = "is in neither the input nor the cluster"
	}
	// After the cluster, which may be newer than the table of kinds.
	if unknown := apis.Unknown(path.Join(ref.Group, cmp.Or(ref.APIVersion, "v1")), ref.Kind); unknown != "" {
		return nil, errors.New(unknown)
	}
	namesakes := p.named[filters.ID{Kind: id.Kind, Name: id.Name}]
	if data.Type != KubernetesResource {
		if len(namesakes) > 0 {
			absent += "; there is " + p.describe(namesakes[0])
		}
		return nil, fmt.Errorf("%s %s", id, absent)
	}
	for _, item := range namesakes {
		if other := manifest.IDOf(item); other.Namespace == id.Namespace || other.Namespace == "" || id.Namespace == "" {
			at.Text = fmt.Sprintf(
				"%s %s, so the template sees an empty map; check ref.group and ref.namespace if you mean %s", id,
				absent, p.describe(item))
			p.Record.Warn(at.WithCode(finding.TemplateData))
			break
		}
	}
	return nil, nil
}

// nearest narrows the items that answer to one identity. A present name beats a
// previous one, one in scope beats one outside, and a resource beats local config.
func (p *pass) nearest(current, previous []*yaml.RNode) []*yaml.RNode {
	found := current
	if len(found) == 0 {
		found = previous
	}
	for _, preferred := range []func(*yaml.RNode) bool{p.inScope, host.IsResource} {
		if slices.ContainsFunc(found, preferred) {
			found = slices.DeleteFunc(slices.Clone(found), func(item *yaml.RNode) bool { return !preferred(item) })
		}
	}
	return found
}

// isOverlayFile reports whether item is part of an overlay that an earlier function has handed back unapplied.
func (p *pass) isOverlayFile(item *yaml.RNode) bool {
	return host.IsLocalConfig(item) && strings.Contains("/"+p.Record.Origin(item).Path, "/overlays/")
}

// entriesOf returns the data of a ConfigMap, or that of a Secret as the API server would store it, decoded.
func entriesOf(item *yaml.RNode) (map[string]any, error) {
	fields, isSecret := []string{"data"}, manifest.IsSecret(item)
	if isSecret {
		fields = append(fields, "stringData")
	}
	entries := map[string]any{}
	var faults []error
	for _, field := range fields {
		n := tree.Get(item.YNode(), field)
		if !tree.IsNull(n) && !tree.IsMap(n) {
			faults = append(faults, tree.Errorf(n, tree.Keys(field), "must be a map, not %s", tree.Shape(n)))
		}
		for key, value := range tree.Pairs(n) {
			text, isString := tree.Value(value).(string)
			if !isString {
				text = tree.Text(value)
			}
			if value.Kind != yaml.ScalarNode {
				faults = append(faults,
					tree.Errorf(value, tree.Keys(field, key.Value), "must be a string, not %s", tree.Shape(value)))
			} else if isSecret && field == "data" {
				decoded, err := base64.StdEncoding.DecodeString(text)
				if text = string(decoded); err != nil {
					faults = append(faults, tree.Errorf(value, tree.Keys(field, key.Value),
						"is not base64; plain text goes in stringData"))
				}
			}
			entries[key.Value] = text
		}
	}
	return entries, errors.Join(faults...)
}

// withGoNumbers gives numbers the types that the operator's client gives them, in place.
func withGoNumbers(value any) any {
	switch value := value.(type) {
	case map[string]any:
		for key, field := range value {
			value[key] = withGoNumbers(field)
		}
	case []any:
		for i, item := range value {
			value[i] = withGoNumbers(item)
		}
	case json.Number:
		if whole, err := value.Int64(); err == nil {
			return whole
		}
		fraction, _ := value.Float64() // tree.Value makes only finite numbers
		return fraction
	}
	return value
}
