package managed

import (
	"cmp"
	"errors"
	"regexp"
	"slices"
	"strings"

	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
	"k8s.io/apimachinery/pkg/labels"
	"sigs.k8s.io/kustomize/kyaml/yaml"

	"github.com/strata-krm/strata/filters"
	"github.com/strata-krm/strata/internal/edit/template"
	"github.com/strata-krm/strata/internal/krm/host"
	"github.com/strata-krm/strata/internal/kube/manifest"
	"github.com/strata-krm/strata/internal/yaml/structs"
	"github.com/strata-krm/strata/internal/yaml/tree"
)

const apiVersion = host.ManagedGroup + "/v1alpha1"

// Resource is one ManagedResource.
type Resource struct {
	Name string
	Spec Spec
	// Origin is where it is written. Its results count as part of that file.
	Origin filters.Origin

	literalAt   filters.Source // the literal's key, which may stand in an overlay's patch
	literalRuns bool           // each line of the literal is a line of the file
	compiled    *compiled
}

// Spec says what to render, and for which namespaces.
type Spec struct {
	// AvoidResourceUpdate keeps a resource that the input already has, where a result would replace it.
	AvoidResourceUpdate bool `json:"avoidResourceUpdate,omitempty"`
	// NamespaceSelector picks the namespaces. An empty one picks all.
	NamespaceSelector NamespaceSelector `json:"namespaceSelector,omitzero"`
	// Template is rendered once for each of them.
	Template Template `json:"template,omitzero"`
}

// NamespaceSelector matches the namespaces that pass both of its tests.
type NamespaceSelector struct {
	// Regex is a Go regular expression that must match somewhere in the name.
	Regex string `json:"regex,omitempty"`
	// LabelSelector must match the labels.
	LabelSelector *metav1.LabelSelector `json:"labelSelector,omitempty"`
	Line          int                   `json:"-"`
}

// Template is a text and the data that it reads.
type Template struct {
	// Literal is a Go template that prints YAML or JSON documents. It sees .Namespace and .Data.
	Literal string `json:"literal,omitempty"`
	// Data lists the resources that the template reads.
	Data []Data `json:"data,omitempty"`
}

// Data is one resource that a template reads.
type Data struct {
	// Name is its key below .Data.
	Name string `json:"name"`
	// Type is Secret, ConfigMap or KubernetesResource.
	Type DataType `json:"type"`
	// Ref names the resource.
	Ref Ref `json:"ref"`
	// Watch makes `render --live --watch` render again when the resource changes in the cluster.
	Watch bool `json:"watch,omitempty"`
	Line  int  `json:"-"`
}

// DataType says what a template sees of a resource.
type DataType string

// The types of data.
const (
	Secret             DataType = "Secret"             // its data, decoded
	ConfigMap          DataType = "ConfigMap"          // its data
	KubernetesResource DataType = "KubernetesResource" // all of it, or an empty map if it does not exist
)

// Ref names a resource.
type Ref struct {
	// Name is the resource's name.
	Name string `json:"name"`
	// Namespace is its namespace. There is no default.
	Namespace string `json:"namespace,omitempty"`
	// Kind is the kind of a KubernetesResource.
	Kind string `json:"kind,omitempty"`
	// APIVersion is the version of a KubernetesResource, such as v1.
	APIVersion string `json:"apiVersion,omitempty"`
	// Group is the API group of a KubernetesResource, and empty for the core group.
	Group string `json:"group,omitempty"`
}

func (r Ref) id() filters.ID {
	return filters.ID{Group: r.Group, Kind: r.Kind, Namespace: r.Namespace, Name: r.Name}
}

// ref returns the reference with its kind filled in, and its group apart from its version.
func (d Data) ref() Ref {
	ref := d.Ref
	if d.Type != KubernetesResource {
		ref.Group, ref.APIVersion, ref.Kind = "", "v1", string(d.Type)
	} else if group, version, found := strings.Cut(ref.APIVersion, "/"); found {
		ref.Group, ref.APIVersion = group, version
	}
	return ref
}

// Reads reports whether the template has the resource id among its data.
func (r Resource) Reads(id filters.ID) bool {
	return slices.ContainsFunc(r.Spec.Template.Data, func(data Data) bool { return data.ref().id() == id })
}

// Parse reads and checks a ManagedResource. The record, which may be nil, says where item came from.
func Parse(item *yaml.RNode, record *filters.Record) (Resource, error) {
	record = cmp.Or(record, &filters.Record{})
	if err := record.Admit([]*yaml.RNode{item}); err != nil {
		return Resource{}, err
	}
	if !host.IsManagedResource(item) || manifest.APIVersion(item) != apiVersion {
		return Resource{}, record.Messagef(item, "apiVersion",
			"only a %s of %s can be rendered", host.ManagedKind, apiVersion)
	}
	var document struct {
		APIVersion string     `json:"apiVersion"`
		Kind       string     `json:"kind"`
		Metadata   *yaml.Node `json:"metadata"`
		Spec       Spec       `json:"spec"`
		Status     *yaml.Node `json:"status"`
	}
	if err := structs.Decode(item.YNode(), "", &document); err != nil {
		return Resource{}, record.LocateIn(record.Origin(item).Source, manifest.IDOf(item), err)
	}
	resource := Resource{Name: manifest.Name(item), Spec: document.Spec, Origin: record.Origin(item)}
	if literal := tree.Get(item.YNode(), "spec", "template", "literal"); literal != nil {
		resource.literalAt = record.Place(resource.Origin.Source, literal)
		resource.literalRuns = literal.Style&yaml.LiteralStyle != 0
	}
	var err error
	resource.compiled, err = resource.compile()
	return resource, err
}

// compiled is a Resource that is known to be valid.
type compiled struct {
	literal  string
	template *template.Template
	regex    *regexp.Regexp
	labels   labels.Selector
}

// compile checks r. It parses the template only if Parse has not done so for the same text.
func (r Resource) compile() (*compiled, error) {
	c := &compiled{literal: r.Spec.Template.Literal, labels: labels.Everything()}
	selector := r.Spec.NamespaceSelector
	var faults []error
	var err error
	if c.regex, err = regexp.Compile(selector.Regex); err != nil {
		faults = append(faults, r.messagef(selector.Line, "spec.namespaceSelector.regex", "%v", err))
	}
	if selector.LabelSelector != nil {
		if c.labels, err = parseSelector(selector.LabelSelector); err != nil {
			faults = append(faults, r.messagef(selector.Line, "spec.namespaceSelector.labelSelector", "%v", err))
		}
	}
	faults = append(faults, r.checkData()...)
	if r.compiled != nil && r.compiled.literal == c.literal {
		c.template = r.compiled.template
	} else if c.template, err = template.Parse(c.literal); err != nil {
		faults = append(faults, r.inTemplate("", err))
	}
	if err := errors.Join(faults...); err != nil {
		return nil, err
	}
	return c, nil
}

func (r Resource) checkData() []error {
	var faults []error
	seen := map[string]bool{}
	for i, data := range r.Spec.Template.Data {
		refuse := func(field tree.Path, format string, args ...any) {
			faults = append(faults, r.messagef(data.Line, dataPath(i)+"."+field, format, args...))
		}
		if data.Name == "" {
			refuse("name", "is missing")
		} else if seen[data.Name] {
			refuse("name", "%q names an earlier entry too", data.Name)
		}
		seen[data.Name] = true
		if data.Ref.Name == "" {
			refuse("ref.name", "is missing")
		}
		switch data.Type {
		case Secret, ConfigMap:
			if data.Ref.Kind != "" && data.Ref.Kind != string(data.Type) {
				refuse("ref.kind", "is %s, but the type is %s", data.Ref.Kind, data.Type)
			}
		case KubernetesResource:
			if data.Ref.Kind == "" {
				refuse("ref.kind", "is missing")
			}
			if data.Ref.Group != "" && data.Ref.Group != data.ref().Group {
				refuse("ref.apiVersion", "names another group than ref.group; give the version alone")
			}
		default:
			known := []string{string(Secret), string(ConfigMap), string(KubernetesResource)}
			refuse("type", "unknown type %q; %s", data.Type, structs.Suggest(string(data.Type), known))
		}
	}
	return faults
}

func dataPath(i int) tree.Path { return tree.Keys("spec", "template", "data").Index(i) }
