// Package yamlio turns bytes into YAML documents and back, keeping comments,
// order, styles and spellings, and within fixed limits of size and nesting.
package yamlio

import (
	"bytes"
	"errors"
	"io"
	"regexp"
	"slices"
	"strings"

	"golang.org/x/text/encoding"
	"golang.org/x/text/encoding/unicode"
	"golang.org/x/text/transform"
	"sigs.k8s.io/kustomize/kyaml/yaml"

	"github.com/strata-krm/strata/internal/finding"
	"github.com/strata-krm/strata/internal/yaml/tree"
)

// Text decodes a file to UTF-8 with LF line ends and no byte order mark.
func Text(data []byte) ([]byte, error) {
	text, _, err := transform.Bytes(transform.Chain(unicode.BOMOverride(transform.Nop), encoding.UTF8Validator), data)
	if err != nil {
		return nil, tree.ErrorAt(lineAt(text, len(text)), "", "the text is not UTF-8; save it as UTF-8")
	}
	if bytes.IndexByte(text, '\r') < 0 {
		return text, nil
	}
	return []byte(lineEnds.Replace(string(text))), nil
}

// A file that is converted to CRLF twice has the first of these.
var lineEnds = strings.NewReplacer("\r\r\n", "\n", "\r\n", "\n", "\r", "\n")

// Parse is Budget.Parse with a budget of its own.
func Parse(data []byte) ([]*yaml.Node, error) { return new(Budget).Parse(data) }

// Parse returns the root of each document in a YAML or JSON file that is not
// empty, after Normalize. Its errors are of type finding.Finding.
func (b *Budget) Parse(data []byte) ([]*yaml.Node, error) {
	documents, err := parse(data, false)
	if err != nil {
		return nil, err
	}
	return (&normalizer{budget: b}).each(documents)
}

// ParseManifests is Parse for resources that kubectl or Fleet would apply. They read line by line, so a block
// at the end of the text keeps its newline even if the last line has no end. In a patch, a values file or
// a file that kustomize reads, it does not.
func (b *Budget) ParseManifests(data []byte) ([]*yaml.Node, error) {
	documents, err := ParseVerbatim(data)
	if err != nil {
		return nil, err
	}
	return (&normalizer{budget: b}).each(documents)
}

// ParseLastWins is Parse, but of a key that is given twice the last counts, as in Fleet and Helm.
// Lost has a message, with no code, for each key that had another value.
func (b *Budget) ParseLastWins(data []byte) (documents []*yaml.Node, lost []finding.Finding, err error) {
	if documents, err = parse(data, false); err != nil {
		return nil, nil, err
	}
	z := normalizer{budget: b, lastWins: true}
	documents, err = z.each(documents)
	return documents, z.lost, err
}

// ParseVerbatim is ParseManifests without Normalize, for a caller that normalizes parts of a document one by one.
func ParseVerbatim(data []byte) ([]*yaml.Node, error) { return parse(data, true) }

// Files that were joined with --- between them may each start with a byte order mark.
var markedDocument = regexp.MustCompile(`(?m)^(---[ \t]*(?:#.*)?\n)\x{feff}`)

func parse(data []byte, endLastLine bool) ([]*yaml.Node, error) {
	text, err := Text(data)
	if err != nil {
		return nil, err
	}
	if documents, isJSON := parseJSON(text); isJSON {
		return documents, nil
	}
	if bytes.Contains(text, []byte("\ufeff")) {
		text = markedDocument.ReplaceAll(text, []byte("$1"))
	}
	if endLastLine && !bytes.HasSuffix(text, []byte("\n")) {
		text = append(slices.Clip(text), '\n')
	}
	if documents, ok := parseInPieces(text, pieceSize); ok {
		return documents, nil
	}
	return parseYAML(text)
}

func parseYAML(text []byte) ([]*yaml.Node, error) {
	var documents []*yaml.Node
	for decoder := yaml.NewDecoder(bytes.NewReader(text)); ; {
		var document yaml.Node
		if err := decoder.Decode(&document); errors.Is(err, io.EOF) {
			return documents, nil
		} else if err != nil {
			return nil, syntaxError(err, text)
		}
		if len(document.Content) == 0 || tree.IsNull(document.Content[0]) {
			continue
		}
		root := document.Content[0]
		if document.HeadComment != "" {
			root.HeadComment = strings.TrimSuffix(document.HeadComment+"\n"+root.HeadComment, "\n")
		}
		if document.FootComment != "" {
			root.FootComment = strings.TrimPrefix(root.FootComment+"\n"+document.FootComment, "\n")
		}
		documents = append(documents, root)
	}
}
