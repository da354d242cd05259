package yamlio

import (
	"bytes"
	"errors"
	"fmt"
	"path"
	"slices"
	"strings"
	"unicode/utf8"

	"sigs.k8s.io/kustomize/kyaml/yaml"

	"github.com/strata-krm/strata/internal/sys/parallel"
	"github.com/strata-krm/strata/internal/yaml/tree"
)

// Encode returns one document as text. It does not change the document.
func Encode(document *yaml.Node) ([]byte, error) {
	var outline outline
	outline.visit(document, 0)
	if outline.weight <= MaxWrittenNodes {
		if text, ok := writePlain(make([]byte, 0, outline.bytes), document, outline.wideLists > 0); ok {
			return text, nil
		}
	}
	return encodeCarefully(document, outline.wideLists > 0)
}

// encodeCarefully uses the emitter, and steers it past the cases in which it would change the data.
func encodeCarefully(document *yaml.Node, wideLists bool) ([]byte, error) {
	var found survey
	found.visit(document, false)
	written := document
	if found.aliases {
		written = anchors{}.restore(document)
	}
	if err := checkSize(written); err != nil {
		return nil, err
	}
	if found.misspelt {
		written = tree.Clone(written)
		respell(written, false)
	}
	text, err := emit(written, wideLists)
	if err == nil && (!found.doubtful || readsBack(text, document)) {
		return text, nil
	}
	// The emitter writes some comments, block scalars and tags where they change the data.
	for _, simplify := range []func(*yaml.Node){quoteMultiline, dropComments, dropTags} {
		written = tree.Clone(written)
		tree.Walk(written, simplify)
		if text, err = emit(written, wideLists); err == nil && readsBack(text, document) {
			return text, nil
		}
	}
	return nil, tree.Errorf(document, "", "the document cannot be written as YAML without changing its data")
}

// EncodeVerbatim writes back a document of ParseVerbatim, even one that Normalize refuses.
func EncodeVerbatim(document *yaml.Node) ([]byte, error) {
	if err := checkSize(document); err != nil {
		return nil, err
	}
	respell(document, false)
	return emit(document, false)
}

// CheckSize returns the error that Encode would, if a document is too large.
func CheckSize(document *yaml.Node) error {
	if checkSize(document) == nil {
		return nil
	}
	return checkSize(anchors{}.restore(document))
}

func checkSize(document *yaml.Node) error {
	var outline outline
	outline.visit(document, 0)
	if outline.weight > MaxWrittenNodes {
		return tree.Errorf(document, "", "this document is past the limit of %d nodes", MaxWrittenNodes)
	}
	return nil
}

// outline is the size and the layout of a document.
type outline struct {
	weight    int // its nodes; a deep one counts as several, for its indentation
	bytes     int // about the length of its text
	wideLists int // lists indented below their key, less those that are not
}

func (o *outline) visit(n *yaml.Node, depth int) {
	const levelsPerNode = 32
	o.weight += 1 + depth/levelsPerNode
	o.bytes += len(n.Value) + depth + 2
	for i, child := range n.Content {
		if i%2 == 1 && tree.IsMap(n) && tree.IsList(child) && child.Style == 0 && child.Column > 0 &&
			child.Anchor == "" && n.Style&yaml.FlowStyle == 0 {
			o.wideLists += 2*min(max(child.Column-n.Content[i-1].Column, 0), 1) - 1
		}
		o.visit(child, depth+1)
	}
}

// Stream returns documents as one YAML stream.
func Stream(documents []*yaml.RNode) ([]byte, error) {
	texts, err := encodeEach(documents, Encode)
	return bytes.Join(texts, []byte("---\n")), err
}

// Elements returns documents as the elements of a block list that starts at column 0.
func Elements(documents []*yaml.RNode) ([][]byte, error) {
	return encodeEach(documents, func(document *yaml.Node) ([]byte, error) { return Encode(tree.List(document)) })
}

// encodeEach gives each document its own encoder, because one holds every event until it is closed.
func encodeEach(documents []*yaml.RNode, encode func(*yaml.Node) ([]byte, error)) ([][]byte, error) {
	texts, faults := make([][]byte, len(documents)), make([]error, len(documents))
	parallel.Each(len(documents), func(i int) {
		if texts[i], faults[i] = encode(documents[i].YNode()); faults[i] != nil {
			kind, metadata := tree.Text(documents[i].YNode(), "kind"), tree.Get(documents[i].YNode(), "metadata")
			id := path.Join(kind, tree.Text(metadata, "namespace"), tree.Text(metadata, "name"))
			faults[i] = fmt.Errorf("%s: %w", id, faults[i])
		}
	})
	if err := errors.Join(faults...); err != nil {
		return nil, err
	}
	return texts, nil
}

func emit(document *yaml.Node, wideLists bool) ([]byte, error) {
	var text bytes.Buffer
	encoder := yaml.NewEncoder(&text)
	if wideLists {
		encoder.DefaultSeqIndent()
	}
	if err := errors.Join(encoder.Encode(document), encoder.Close()); err != nil {
		return nil, fmt.Errorf("writing YAML: %w", err)
	}
	return text.Bytes(), nil
}

func readsBack(text []byte, document *yaml.Node) bool {
	parsed, err := parseYAML(text)
	return err == nil && len(parsed) == 1 && new(Budget).Normalize(parsed[0]) == nil && tree.Equal(parsed[0], document)
}

// survey is what the writer must know of a document before it trusts the emitter with it.
type survey struct {
	aliases  bool // it had aliases or merge keys
	misspelt bool // it has scalars that respell changes
	doubtful bool // its text must be read back
}

func (s *survey) visit(n *yaml.Node, inFlow bool) {
	s.aliases = s.aliases || n.Alias != nil
	s.doubtful = s.doubtful || s.aliases || n.Anchor != "" || n.Style&yaml.TaggedStyle != 0 ||
		n.HeadComment != "" || n.LineComment != "" || n.FootComment != ""
	if n.Kind == yaml.ScalarNode {
		s.misspelt = s.misspelt || safeSpelling(n, inFlow) != nil
		s.doubtful = s.doubtful || isOddText(n)
		return
	}
	for _, child := range n.Content {
		s.visit(child, inFlow || n.Style&yaml.FlowStyle != 0)
	}
}

// isOddText reports whether a scalar is other than one line, or a literal block that starts and ends simply.
func isOddText(n *yaml.Node) bool {
	if n.Style&yaml.DoubleQuotedStyle != 0 {
		return false
	}
	if n.Style&yaml.FoldedStyle != 0 || !utf8.ValidString(n.Value) {
		return true
	}
	if n.Style&yaml.LiteralStyle == 0 && !strings.Contains(n.Value, "\n") {
		return false
	}
	return n.Style&yaml.SingleQuotedStyle != 0 || n.Value == "" || n.Value[0] <= ' ' ||
		strings.HasSuffix(n.Value, "\n\n")
}

// hasRareLineBreak looks for each in turn, which on long text is many times faster than strings.ContainsAny.
func hasRareLineBreak(text string) bool {
	marks := []string{"\r", "\u0085", "\u2028", "\u2029"}
	return slices.ContainsFunc(marks, func(mark string) bool { return strings.Contains(text, mark) })
}

// safeSpelling returns a replacement for a scalar that the emitter is known to write wrongly, or nil.
func safeSpelling(n *yaml.Node, inFlow bool) *yaml.Node {
	style, value := n.Style, n.Value
	switch {
	case value == "" && inFlow && tree.IsNull(n):
		value = "null"
	case style&yaml.DoubleQuotedStyle == 0 && (strings.HasPrefix(value, "\t") || hasRareLineBreak(value)):
		// Only an escape keeps a rare line break from readers that know none, as kubectl does when it looks for ---.
		style = style&yaml.TaggedStyle | yaml.DoubleQuotedStyle
	case style&yaml.FoldedStyle != 0 && (strings.Contains("\n"+value, "\n ") || strings.Contains(value, "\n\t")):
		style = yaml.LiteralStyle
	default:
		return nil
	}
	safe := *n
	safe.Style, safe.Value = style, value
	return &safe
}

func respell(n *yaml.Node, inFlow bool) {
	if n.Kind == yaml.ScalarNode {
		if safe := safeSpelling(n, inFlow); safe != nil {
			*n = *safe
		}
	}
	for _, child := range n.Content {
		respell(child, inFlow || n.Style&yaml.FlowStyle != 0)
	}
}

func quoteMultiline(n *yaml.Node) {
	if n.Kind == yaml.ScalarNode && isOddText(n) {
		n.Style = n.Style&yaml.TaggedStyle | yaml.DoubleQuotedStyle
	}
}

func dropComments(n *yaml.Node) { n.HeadComment, n.LineComment, n.FootComment = "", "", "" }

// dropTags writes what kubectl makes of a tagged node.
func dropTags(n *yaml.Node) {
	switch {
	case n.Style&yaml.TaggedStyle == 0:
	case n.Kind == yaml.ScalarNode:
		plain := tree.FromValue(tree.Value(n))
		n.Tag, n.Style, n.Value = plain.Tag, plain.Style, plain.Value
	default:
		n.Tag, n.Style = "", n.Style&^yaml.TaggedStyle
	}
}
