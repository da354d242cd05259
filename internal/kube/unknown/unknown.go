// Package unknown marks the values that Strata cannot know, such as encrypted ones. No finding may rest on one.
package unknown

import (
	"fmt"
	"hash/crc32"
	"regexp"
	"slices"
	"strings"

	"sigs.k8s.io/kustomize/kyaml/yaml"

	"github.com/strata-krm/strata/internal/yaml/tree"
)

// mark starts each stand-in. Every scalar that holds it is unknown.
const mark = "strataunknown"

var (
	notInStandIn = regexp.MustCompile(`[^a-z0-9]`)
	anyUnknown   = regexp.MustCompile(mark + `[a-z0-9]*|` + regexp.QuoteMeta(ciphertext) + `[^\]]*`)
)

// StandIn takes the place of an unknown value, or of a part of one. It is a valid name, host and label, so that
// a chart can build on it. Values with different origins, such as the names of variables, get different ones.
func StandIn(origin string) string { return mark + Suffix(origin) }

// Suffix returns a few letters and digits for a text. After a stand-in, they make it another one.
func Suffix(text string) string {
	const longest, kept = 16, 12
	suffix := notInStandIn.ReplaceAllString(strings.ToLower(text), "")
	if len(suffix) > longest {
		return fmt.Sprintf("%s%04x", suffix[:kept], crc32.ChecksumIEEE([]byte(text))%0x10000)
	}
	return suffix
}

// ciphertext starts each value that SOPS has encrypted.
const ciphertext = "ENC[AES256_GCM,"

// Values tells the unknown values of one document.
type Values struct{ encrypted bool }

// Of returns the unknown values of a document. Ciphertext is one only beside SOPS' own data,
// without which nothing would decrypt it.
func Of(document *yaml.Node) Values { return Values{tree.Get(document, "sops", "mac") != nil} }

// InText reports whether text holds an unknown value, as a scalar or a message that quotes one does.
func (v Values) InText(text string) bool {
	return strings.Contains(text, mark) || v.encrypted && strings.Contains(text, ciphertext)
}

// Is reports whether n, which may be nil, is an unknown scalar.
func (v Values) Is(n *yaml.Node) bool { return n != nil && v.InText(n.Value) }

// In reports whether n, which may be nil, is or holds an unknown scalar.
func (v Values) In(n *yaml.Node) bool {
	return n != nil && (v.Is(n) || slices.ContainsFunc(n.Content, v.In))
}

// Within returns the unknown values that n holds, sorted.
func (v Values) Within(n *yaml.Node) (values []string) {
	tree.Walk(n, func(n *yaml.Node) {
		if v.Is(n) {
			values = append(values, anyUnknown.FindAllString(n.Value, -1)...)
		}
	})
	slices.Sort(values)
	return slices.Compact(values)
}

// Count returns the number of unknown scalars in a document.
func Count(document *yaml.Node) (count int) {
	values := Of(document)
	tree.Walk(AsApplied(document), func(n *yaml.Node) {
		if values.Is(n) {
			count++
		}
	})
	return count
}

// Underlies reports whether a finding about a field of a document, with that text, may rest on an unknown value.
func Underlies(document *yaml.Node, field tree.Path, text string) bool {
	values := Of(document)
	if values.InText(text) || values.InText(string(field)) {
		return true
	}
	steps, _ := field.Steps()
	_, value := tree.Follow(document, steps)
	return len(steps) > 0 && values.In(value)
}

// AsApplied returns a document without the key that SOPS takes out as it decrypts. The two share their nodes.
func AsApplied(document *yaml.Node) *yaml.Node {
	if !Of(document).encrypted {
		return document
	}
	applied := *document
	applied.Content = slices.Clone(document.Content)
	tree.Delete(&applied, "sops")
	return &applied
}

// IsCiphertext reports whether SOPS has encrypted text as a whole.
func IsCiphertext(text string) bool { return strings.HasPrefix(text, ciphertext) }

// WithStandIns returns a document, which may be nil, with a stand-in for each value that SOPS has encrypted.
func WithStandIns(document *yaml.Node) *yaml.Node {
	if !Of(document).encrypted {
		return document
	}
	document = tree.Clone(AsApplied(document))
	tree.Walk(document, func(n *yaml.Node) {
		if IsCiphertext(n.Value) {
			n.Value = StandIn("value")
		}
	})
	return document
}
