package validate

import (
	"cmp"
	"errors"
	"fmt"
	"slices"
	"strings"
	"sync"

	"k8s.io/apimachinery/pkg/apis/meta/v1/unstructured"
	"k8s.io/apimachinery/pkg/util/managedfields"
	"k8s.io/client-go/applyconfigurations"
	"k8s.io/kubernetes/pkg/api/legacyscheme"
	"sigs.k8s.io/kustomize/kyaml/yaml"
	"sigs.k8s.io/structured-merge-diff/v6/typed"

	"github.com/strata-krm/strata/internal/finding"
	"github.com/strata-krm/strata/internal/yaml/tree"
)

// keepUnowned adds to a manifest's fields those of the live resource that the
// old manifest did not set. Server-side apply removes only what its caller set
// before, so defaults stay, and so does a Job's generated selector.
func keepUnowned(fields, old, live any) {
	switch fields := fields.(type) {
	case map[string]any:
		old, _ := old.(map[string]any)
		live, _ := live.(map[string]any)
		for key, liveValue := range live {
			value, stated := fields[key]
			oldValue, wasStated := old[key]
			switch {
			case value != nil:
				keepUnowned(value, oldValue, liveValue)
			case oldValue == nil && (!stated || wasStated): // a new null clears a field
				fields[key] = liveValue
			}
		}
	case []any:
		old, live := byName(old), byName(live)
		for name, element := range byName(fields) {
			keepUnowned(element, old[name], live[name])
		}
	}
}

// byName returns the elements of a list that have a name of their own.
func byName(list any) map[string]any {
	elements, _ := list.([]any)
	named := map[string]any{}
	for _, element := range elements {
		fields, _ := element.(map[string]any)
		name, _ := fields["name"].(string)
		if _, repeated := named[name]; repeated {
			named[name] = nil
		} else if name != "" {
			named[name] = element
		}
	}
	return named
}

// applySchema says which lists of the built-in kinds server-side apply merges, and by which keys.
var applySchema = sync.OnceValue(func() managedfields.TypeConverter {
	return applyconfigurations.NewTypeConverter(legacyscheme.Scheme)
})

// repeatedElements finds the lists that server-side apply cannot merge, since two elements
// have one key. Validation lets some of them through, such as a variable that is listed twice.
func repeatedElements(doc *document) (problems []finding.Finding) {
	if !mayRepeat(doc.root.node) { // the schema is slow to load
		return nil
	}
	_, err := applySchema().ObjectToTyped(&unstructured.Unstructured{Object: doc.fields()})
	faults, _ := errors.AsType[typed.ValidationErrors](err)
	for _, fault := range faults {
		if strings.HasPrefix(fault.ErrorMessage, "duplicate entries") && !doc.unknown.InText(fault.ErrorMessage) {
			text := "server-side apply refuses " + fault.ErrorMessage
			problems = append(problems, doc.locate(fault.Path).problem(finding.ServerSideApply, text))
		}
	}
	return sorted(problems)
}

// repeatedRules is repeatedElements for a CRD, whose schema server-side apply has and client-go lacks.
// That schema does not look into items or additionalProperties.
func repeatedRules(doc *document) (problems []finding.Finding) {
	var visit func(schema *yaml.Node, path string)
	visit = func(schema *yaml.Node, path string) {
		seen := map[string]bool{}
		for i, validation := range tree.Items(schema, "x-kubernetes-validations") {
			rule := tree.Text(validation, "rule")
			if seen[rule] {
				at := doc.locate(fmt.Sprintf("%s.x-kubernetes-validations[%d]", path, i))
				problems = append(problems,
					at.problem(finding.ServerSideApply, "server-side apply refuses a rule that is listed twice"))
			}
			seen[rule] = true
		}
		for name, field := range tree.Pairs(tree.Get(schema, "properties")) {
			visit(field, path+".properties["+name.Value+"]")
		}
	}
	for i, version := range tree.Items(doc.root.node, "spec", "versions") {
		visit(tree.Get(version, "schema", "openAPIV3Schema"), fmt.Sprintf("spec.versions[%d].schema.openAPIV3Schema", i))
	}
	return problems
}

// unappliedMetadata finds what server-side apply refuses in a new resource of any kind.
func unappliedMetadata(doc *document) (problems []finding.Finding) {
	metadata := tree.Get(doc.root.node, "metadata")
	refuse := func(name, text string) {
		at := doc.locate("metadata." + name)
		problems = append(problems, at.problem(finding.ServerSideApply, "server-side apply refuses "+text))
	}
	if tree.Text(metadata, "uid") != "" {
		refuse("uid", "a uid that no live resource has; leave it out")
	}
	if len(tree.Items(metadata, "managedFields")) > 0 {
		refuse("managedFields", "this field; leave it out")
	}
	if tree.Text(metadata, "name") == "" && tree.Text(metadata, "generateName") != "" {
		refuse("generateName", "a resource with no name")
	}
	return problems
}

// mergeKeys are the fields that the merged lists of the built-in kinds are keyed by.
// An element's key is the first of them that it has.
var mergeKeys = []string{"mountPath", "devicePath", "containerPort", "port", "ip", "topologyKey", "uid", "name"}

// mayRepeat is a quick search for two elements with one key. The schema has the last word.
func mayRepeat(n *yaml.Node) bool {
	for key, value := range tree.Pairs(n) {
		if key.Value != "args" && key.Value != "command" && mayRepeat(value) {
			return true
		}
	}
	seen := map[string]bool{}
	for _, element := range tree.Items(n) {
		key := tree.Text(element)
		for _, name := range mergeKeys {
			key = cmp.Or(key, tree.Text(element, name))
		}
		if tree.Text(element, "protocol") == "UDP" {
			key += "/UDP"
		}
		if key != "" && seen[key] {
			return true
		}
		seen[key] = true
	}
	return slices.ContainsFunc(tree.Items(n), mayRepeat)
}
