package backref

import (
	"fmt"
	"slices"
	"strings"

	"sigs.k8s.io/kustomize/kyaml/resid"
	"sigs.k8s.io/kustomize/kyaml/yaml"

	"github.com/strata-krm/strata/internal/kube/backref/internal/crd"
	"github.com/strata-krm/strata/internal/yaml/tree"
)

// WhyUnmatchable says why the path of an extra rule can match nothing in the kinds that referrer selects.
// It returns "" for a path that matches, or that could if the field were set.
func (t *Tracker) WhyUnmatchable(referrer resid.Gvk, path string) string {
	rule := extraRule{referrer: referrer, path: canonicalPath(path)}
	why, known := t.unmatchable[rule]
	if !known {
		why = t.Index().whyUnmatchable(rule)
		t.unmatchable[rule] = why
	}
	return why
}

func (x *Index) whyUnmatchable(rule extraRule) string {
	keys, _ := parsePath(rule.path) // NewFinder has refused a path that does not parse
	why := misspelling(keys)
	w := x.walker()
	for _, e := range x.entries {
		if rule.referrer.Kind != "" && rule.referrer.Kind != e.id.Kind {
			continue
		}
		gvk := gvkOf(e.item)
		if !gvk.IsSelected(&rule.referrer) {
			continue
		}
		if w.reach(e.item.YNode(), rule); len(w.found) > 0 {
			return ""
		}
		// One kind cannot speak for a rule that is for all.
		if why == "" && rule.referrer.Kind != "" {
			if why = lackedBySchema(x.schemas.Of(gvk.Group, gvk.Version, gvk.Kind), keys); why == "" {
				why = deadEnd(e.item.YNode(), keys)
			}
		}
	}
	return why
}

// misspelling recognises the syntax of other tools' paths.
func misspelling(keys []string) string {
	for i, key := range keys {
		inFreeMap := i > 0 &&
			slices.Contains([]string{"annotations", "labels", "data", "stringData", "parameters"}, keys[i-1])
		switch {
		case i > 0 && keys[i-1] == "annotations" && i+1 < len(keys):
			return fmt.Sprintf(`write a slash within a key as \/, as in %s`,
				joinPath(append(keys[:i:i], strings.Join(keys[i:], "/"))))
		case inFreeMap:
		case strings.Contains(key, "."):
			parts := strings.FieldsFunc(strings.Join(keys, "."), func(r rune) bool {
				return strings.ContainsRune(".${}", r)
			})
			return "keys are joined by /, as in " + joinPath(parts)
		case strings.Trim(key, "0123456789") == "":
			return "it takes no index, since lists are entered without being named"
		}
	}
	return ""
}

func lackedBySchema(schema crd.Field, keys []string) string {
	for i, key := range keys {
		if keys[0] != "metadata" && schema.Lacks(key) {
			return fmt.Sprintf("the kind's CRD has no field %s", joinPath(keys[:i+1]))
		}
		schema = schema.Child(key)
	}
	return ""
}

// deadEnd says what stands in the way of keys in one resource, other than a field that is not set.
func deadEnd(n *yaml.Node, keys []string) string {
	for i, key := range keys {
		for tree.IsList(n) && len(n.Content) > 0 {
			n = n.Content[0]
		}
		if tree.IsScalar(n) {
			return fmt.Sprintf("%s is a value, and has no field %s", joinPath(keys[:i]), key)
		}
		for other := range tree.Pairs(n) {
			if tree.Get(n, key) == nil && strings.EqualFold(other.Value, key) {
				return fmt.Sprintf("the field is spelled %s, not %s", other.Value, key)
			}
		}
		n = tree.Get(n, key)
	}
	if tree.IsMap(n) && len(n.Content) > 0 {
		return "it ends at a map that has no field called name; add the key that holds the name"
	}
	return ""
}
