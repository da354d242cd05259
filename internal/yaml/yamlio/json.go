package yamlio

import (
	"bytes"
	"encoding/json"
	"errors"
	"io"

	"github.com/go-json-experiment/json/jsontext"
	"sigs.k8s.io/kustomize/kyaml/yaml"

	"github.com/strata-krm/strata/internal/yaml/tree"
)

// jsonParser builds nodes from tokens, which keeps the order of keys and their lines.
type jsonParser struct {
	decoder *jsontext.Decoder
	text    []byte
	offset  int64
	line    int
}

// parseJSON reads a stream of JSON objects or arrays, and reports false for any other text. YAML's
// parser refuses some JSON: `\/`, surrogate pairs, one value after another.
func parseJSON(text []byte) (documents []*yaml.Node, isJSON bool) {
	if start := bytes.TrimSpace(text); len(start) == 0 || start[0] != '{' && start[0] != '[' {
		return nil, false
	}
	// A repeated key is left for Normalize. Half a surrogate pair becomes U+FFFD, as under kubectl.
	decoder := jsontext.NewDecoder(bytes.NewBuffer(text),
		jsontext.AllowDuplicateNames(true), jsontext.AllowInvalidUTF8(true))
	for parser := (jsonParser{decoder: decoder, text: text, line: 1}); ; {
		document, err := parser.value()
		if err != nil {
			return documents, errors.Is(err, io.EOF)
		}
		documents = append(documents, document)
	}
}

func (p *jsonParser) value() (n *yaml.Node, err error) {
	token, err := p.decoder.ReadToken()
	if err != nil {
		return nil, err
	}
	p.line += bytes.Count(p.text[p.offset:p.decoder.InputOffset()], []byte("\n"))
	p.offset = p.decoder.InputOffset()

	switch token.Kind() {
	case jsontext.KindBeginObject:
		n = tree.Map()
	case jsontext.KindBeginArray:
		n = tree.List()
	case jsontext.KindString:
		n = tree.String(token.String())
	default: // a number, true, false and null are spelt in YAML as in JSON
		n = tree.FromValue(json.Number(token.String()))
	}
	n.Line = p.line
	if n.Kind == yaml.ScalarNode {
		return n, nil
	}
	for p.decoder.PeekKind() != jsontext.KindEndObject && p.decoder.PeekKind() != jsontext.KindEndArray {
		child, err := p.value()
		if err != nil {
			return nil, err
		}
		n.Content = append(n.Content, child)
	}
	_, err = p.decoder.ReadToken()
	return n, err
}
