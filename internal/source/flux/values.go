package flux

import (
	"cmp"
	"errors"
	"slices"
	"strings"

	"sigs.k8s.io/kustomize/kyaml/yaml"

	"github.com/strata-krm/strata/internal/build"
	"github.com/strata-krm/strata/internal/build/values"
	"github.com/strata-krm/strata/internal/finding"
	"github.com/strata-krm/strata/internal/kube/manifest"
	"github.com/strata-krm/strata/internal/kube/unknown"
	"github.com/strata-krm/strata/internal/secret"
	"github.com/strata-krm/strata/internal/yaml/tree"
	"github.com/strata-krm/strata/internal/yaml/yamlio"
)

// valuesOf merges a HelmRelease's values in Flux's order: each entry of valuesFrom, and then spec.values.
// If some are unknown, it also returns what a failure of the chart then means.
func (c *cluster) valuesOf(n *node) (merged build.Values, mayFail finding.Finding) {
	r := n.object
	own := values.Decode(r.get("values"))
	merged.Written = values.Decode(r.get("values")) // a targetPath may change maps that the result shares with own
	for _, ref := range tree.Items(r.get("valuesFrom")) {
		if err := c.addReferenced(&merged, own, n, ref); err != nil {
			merged.Faults = append(merged.Faults, finding.Split(err)...)
		}
	}
	merged.Given, merged.Layers = values.Merge(merged.Given, own), append(merged.Layers, layersOf(r)...)

	isUnknown := func(f finding.Finding) bool { return f.Code == finding.UnknownValue }
	if slices.ContainsFunc(merged.Warnings, isUnknown) || unknown.Of(r.Item.YNode()).In(r.get("values")) {
		mayFail = r.notFollowed("its chart fails with stand-ins for the values that are unknown")
	}
	return merged, mayFail
}

func (c *cluster) addReferenced(merged *build.Values, own values.Map, n *node, ref *yaml.Node) error {
	r := n.object
	id := finding.ID{Kind: tree.Text(ref, "kind"), Namespace: r.ID.Namespace, Name: tree.Text(ref, "name")}
	key, isOptional := cmp.Or(tree.Text(ref, "valuesKey"), "values.yaml"), tree.IsTrue(ref, "optional")
	layer := values.Layer{Source: r.at(ref), Kind: values.From, Owner: id.String()}
	text, whyUnknown := "", isNotHere(id)
	store, isKnown := c.findStore(id)
	switch {
	case isKnown:
		_, node, _ := store.Entry(key)
		if node == nil && isOptional {
			return nil
		} else if node == nil {
			return r.messagef(ref, "%s has no key %q", id, key)
		}
		var err error
		if text, whyUnknown, err = readEntry(store, key); err != nil {
			return err
		}
		if layer.Source = store.at(node); manifest.IsSecret(store.Item) && whyUnknown == "" {
			merged.Secrets = append(merged.Secrets, secret.ValuesIn(text)...)
		}
	case isOptional:
		return nil
	default:
		c.implyStore(n, id)
	}
	if whyUnknown != "" {
		merged.Warnings = append(merged.Warnings, r.messagef(ref,
			"these values are unknown, since %s; give that in a --clusters file", whyUnknown).WithCode(finding.UnknownValue))
	}

	if target := tree.Text(ref, "targetPath"); target != "" {
		if whyUnknown != "" {
			text = unknown.StandIn(key + id.Name)
		}
		alone := values.Map{}
		merged.Given = values.Merge(merged.Given, own)
		if cmp.Or(setAt(merged.Given, target, text, ref), setAt(alone, target, text, ref)) != nil { // its words quote the value
			return r.messagef(ref, "the key %q of %s cannot be set at %s, as `helm --set` would read it", key, id, target)
		}
		layer.Node = tree.FromValue(alone)
	} else {
		var err error
		if layer.Node, err = values.Parse(new(yamlio.Budget), []byte(text)); err != nil && whyUnknown == "" {
			if manifest.IsSecret(store.Item) { // the parser's words may quote it
				err = errors.New("is not a YAML map")
			}
			return store.FaultAt(key, err)
		}
		layer.Node = unknown.WithStandIns(layer.Node)
		layer, _ = layer.Respelled()
		merged.Given = values.Merge(merged.Given, values.Decode(layer.Node))
	}
	merged.Layers = append(merged.Layers, layer)
	return nil
}

// setAt reads text as `helm --set` does. In quotes it is a string, and with literal it is one whatever it holds.
func setAt(into values.Map, target, text string, ref *yaml.Node) error {
	isIn := func(quote string) bool { return strings.HasPrefix(text, quote) && strings.HasSuffix(text, quote) }
	switch {
	case tree.IsTrue(ref, "literal"):
		return values.SetLiteral(into, target+"="+text)
	case isIn("'") || isIn(`"`):
		return values.SetString(into, target+"="+strings.Trim(text, `'"`))
	default:
		return values.Set(into, target+"="+text)
	}
}
