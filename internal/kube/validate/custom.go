package validate

import (
	"fmt"
	"maps"
	"reflect"
	"slices"
	"strings"

	"k8s.io/apiextensions-apiserver/pkg/apis/apiextensions"
	structural "k8s.io/apiextensions-apiserver/pkg/apiserver/schema"
	"k8s.io/apiextensions-apiserver/pkg/apiserver/schema/cel"
	"k8s.io/apiextensions-apiserver/pkg/apiserver/schema/defaulting"
	"k8s.io/apiextensions-apiserver/pkg/apiserver/schema/objectmeta"
	"k8s.io/apiextensions-apiserver/pkg/apiserver/schema/pruning"
	"k8s.io/apiextensions-apiserver/pkg/apiserver/validation"
	"k8s.io/apiextensions-apiserver/pkg/registry/customresource"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
	"k8s.io/apimachinery/pkg/apis/meta/v1/unstructured"
	"k8s.io/apimachinery/pkg/runtime/schema"
	celconfig "k8s.io/apiserver/pkg/apis/cel"
	"sigs.k8s.io/kustomize/kyaml/yaml"

	"github.com/strata-krm/strata/internal/finding"
	"github.com/strata-krm/strata/internal/yaml/tree"
)

// custom is one version of a kind that a valid CRD defines.
type custom struct {
	rules  customStrategy
	schema *structural.Structural
	// defaults and embedded are the parts of schema that lead to a default, and to an embedded resource.
	defaults, embedded *structural.Structural
	// byWebhook is true if only a webhook knows what a resource of another version is in this one.
	byWebhook bool
	// catalogued names the file that the schema is from, if that is no CRD. It may be older than the cluster's.
	catalogued string
}

// compile sets a version up as the server's handler of custom resources does.
func compile(crd *apiextensions.CustomResourceDefinition, version string) *custom {
	props := must(apiextensions.GetSchemaForVersion(crd, version)).OpenAPIV3Schema
	shape := must(structural.NewStructural(props)).DeepCopy()
	check(defaulting.PruneDefaults(shape))
	validator, openAPI, err := validation.NewSchemaValidator(props)
	check(err)
	subresources := must(apiextensions.GetSubresourcesForVersion(crd, version))
	if subresources == nil {
		subresources = &apiextensions.CustomResourceSubresources{}
	}
	gvk := schema.GroupVersionKind{Group: crd.Spec.Group, Version: version, Kind: crd.Spec.Names.Kind}
	strategyFor := func(validator validation.SchemaValidator, shape *structural.Structural) strategy {
		return customresource.NewStrategy(nil, crd.Spec.Scope == apiextensions.NamespaceScoped, gvk,
			validator, nil, shape, subresources.Status, subresources.Scale, nil)
	}
	bare := withoutRules(shape)
	return &custom{
		rules: customStrategy{
			strategy: strategyFor(validator, bare),
			forNew:   strategyFor(screened{validator, newScreen(*openAPI)}, markedPart(bare, isEmbeddedOrUnique)),
			schema:   shape,
			rules:    cel.NewValidator(shape, true, celconfig.PerCallLimit),
		},
		schema:    shape,
		defaults:  markedPart(shape, hasDefault),
		embedded:  markedPart(shape, isEmbedded),
		byWebhook: crd.Spec.Conversion.Strategy == apiextensions.WebhookConverter,
	}
}

func (c *custom) strategy() strategy { return c.rules }

func (c *custom) decode(doc *document) (object, []finding.Finding) {
	return c.read(doc, c.withoutNulls(doc))
}

func (c *custom) withoutNulls(doc *document) map[string]any {
	fields := doc.fields()
	if hasNull(doc.root.node) {
		defaulting.PruneNonNullableNullsWithoutDefaults(fields, c.schema)
	}
	return fields
}

// unapplied finds the nulls that the schema forbids. Server-side apply keeps them, where other requests drop them.
func (c *custom) unapplied(doc *document) []finding.Finding {
	if !hasNull(doc.root.node) {
		return nil
	}
	obj, _ := c.read(doc, doc.fields())
	nulls := slices.DeleteFunc(doc.problems(nil, createErrors(c, doc.kind, obj)), func(p finding.Finding) bool {
		return !strings.HasSuffix(p.Text, ", not null")
	})
	if len(nulls) == 0 {
		return nil
	}
	first := nulls[0] // one line of a template often makes many
	first.Code, first.Cause = finding.ServerSideApply, "server-side apply refuses a null here"
	if first.Text = first.Cause + "; leave the field out"; len(nulls) > 1 {
		first.Text = fmt.Sprintf("%s and at %d more; leave those fields out", first.Cause, len(nulls)-1)
	}
	return []finding.Finding{first}
}

func hasNull(n *yaml.Node) bool { return tree.IsNull(n) || slices.ContainsFunc(n.Content, hasNull) }

// read makes an object of fields, which are those of doc.
func (c *custom) read(doc *document, fields map[string]any) (object, []finding.Finding) {
	var metadata metav1.ObjectMeta
	var unread []finding.Finding
	for key, value := range tree.Pairs(doc.root.node) { // locate would index the top level of every valid resource
		if key.Value == "metadata" {
			unread = doc.decode(doc.root.field(key, value), &metadata)
		}
	}

	unknown := pruning.PruneWithOptions(fields, c.schema, true,
		structural.UnknownFieldPathOptions{TrackUnknownFieldPaths: true})
	err, unknownInEmbedded := objectmeta.CoerceWithOptions(nil, fields, c.embedded, false,
		objectmeta.CoerceOptions{ReturnUnknownFieldPaths: true})
	if err != nil {
		unread = append(unread, doc.problemOf(doc.locate(err.Field), err))
	}
	for _, path := range slices.Concat(unknown, unknownInEmbedded) {
		unread = append(unread, c.unknownField(doc.locate(path)))
	}
	check(objectmeta.SetObjectMeta(fields, &metadata))
	defaulting.Default(fields, c.defaults)
	return &unstructured.Unstructured{Object: fields}, unread
}

// unknownField reports the field at a place, with the nearest name that the schema has there.
func (c *custom) unknownField(at place) finding.Finding {
	steps, _ := at.path.Steps()
	holder, name := c.schema, ""
	for i, step := range steps {
		property, listed := holder.Properties[step.Key]
		switch name = step.Key; {
		case i == len(steps)-1:
		case step.InList && holder.Items != nil:
			holder = holder.Items
		case !listed && holder.AdditionalProperties != nil && holder.AdditionalProperties.Structural != nil:
			holder = holder.AdditionalProperties.Structural
		default:
			holder = &property
		}
	}
	problem := unknownField(at, name, slices.Collect(maps.Keys(holder.Properties)))
	if c.catalogued != "" && problem.Suggestion == "" {
		problem.Severity, problem.Target = finding.Warning, finding.ID{Name: c.catalogued}
		problem.Text = "unknown field, unless the cluster's CRD is newer than " + c.catalogued
		problem.Cause = "unknown field " + name
	}
	return problem
}

// apply merges nothing: the defaults that the live resource would keep are those that doc gets anyway.
func (c *custom) apply(old, doc *document) (live, applied object, unread []finding.Finding) {
	if old.kind.GroupKind() != doc.kind.GroupKind() || old.kind != doc.kind && c.byWebhook {
		return nil, nil, nil
	}
	live, _ = c.decode(old)
	live.GetObjectKind().SetGroupVersionKind(doc.kind)
	// Server-side apply keeps a null that the schema forbids. If old has one, it is applied in some other way.
	fields := c.withoutNulls(doc)
	if doc.method == ServerSide && reflect.DeepEqual(c.withoutNulls(old), old.fields()) {
		fields = doc.fields()
	}
	applied, unread = c.read(doc, fields)
	return stored(c, doc.kind, live), applied, unread
}
