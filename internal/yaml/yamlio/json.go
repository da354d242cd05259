package yamlio

import (
	"bytes"
	"encoding/json"
	"errors"
	"io"

	"sigs.k8s.io/kustomize/kyaml/yaml"

	"github.com/strata-krm/strata/internal/yaml/tree"
)

// isJSON reports whether text is a stream of JSON objects or arrays. YAML's
// parser refuses some of those: `\/`, surrogate pairs, one value after another.
func isJSON(text []byte) bool {
	if start := bytes.TrimSpace(text); len(start) == 0 || start[0] != '{' && start[0] != '[' {
		return false
	}
	for decoder := json.NewDecoder(bytes.NewReader(text)); ; {
		var value json.RawMessage
		if err := decoder.Decode(&value); err != nil {
			return errors.Is(err, io.EOF)
		}
	}
}

// jsonParser builds nodes from tokens, which keeps the order of keys and their lines.
type jsonParser struct {
	decoder *json.Decoder
	text    []byte
	offset  int64
	line    int
}

func parseJSON(text []byte) ([]*yaml.Node, error) {
	parser := jsonParser{decoder: json.NewDecoder(bytes.NewReader(text)), text: text, line: 1}
	parser.decoder.UseNumber()
	var documents []*yaml.Node
	for parser.decoder.More() {
		document, err := parser.value()
		if err != nil {
			return nil, tree.ErrorAt(parser.line, "", "invalid JSON: "+err.Error())
		}
		documents = append(documents, document)
	}
	return documents, nil
}

func (p *jsonParser) value() (*yaml.Node, error) {
	token, err := p.decoder.Token()
	if err != nil {
		return nil, err
	}
	p.line += bytes.Count(p.text[p.offset:p.decoder.InputOffset()], []byte("\n"))
	p.offset = p.decoder.InputOffset()

	var n *yaml.Node
	switch token {
	case json.Delim('{'):
		n = tree.Map()
	case json.Delim('['):
		n = tree.List()
	default:
		n = tree.FromValue(token)
	}
	n.Line = p.line
	if n.Kind == yaml.ScalarNode {
		return n, nil
	}
	for p.decoder.More() {
		child, err := p.value()
		if err != nil {
			return nil, err
		}
		n.Content = append(n.Content, child)
	}
	_, err = p.decoder.Token()
	return n, err
}
