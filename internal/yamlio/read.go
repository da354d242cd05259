// Package yamlio turns bytes into YAML documents and back, keeping comments,
// order, styles and spellings, and within fixed limits of size and nesting.
package yamlio

import (
	"bytes"
	"errors"
	"fmt"
	"io"
	"strings"
	"sync/atomic"

	"golang.org/x/text/encoding"
	"golang.org/x/text/encoding/unicode"
	"golang.org/x/text/transform"
	"sigs.k8s.io/kustomize/kyaml/yaml"

	"github.com/strata-krm/strata/internal/tree"
)

// The limits on input.
const (
	DefaultMaxBytes = 64 << 20
	MaxDepth        = 512
	MaxAliasNodes   = 1_000_000
	// MaxWrittenNodes bounds one document, all of whose events the emitter holds. Kubernetes stores none this large.
	MaxWrittenNodes = 1_000_000
)

// A node takes some 170 bytes however short its text is, so size alone does not bound memory.
const bytesPerElement = 16

// Budget counts one job's input against the limits, over all its files.
// The zero value allows DefaultMaxBytes. It is safe for concurrent use.
type Budget struct {
	MaxBytes   int64
	bytes      atomic.Int64
	elements   atomic.Int64
	inputSpent atomic.Bool
	aliasNodes atomic.Int64
}

// Fresh returns an unspent budget with the same limits.
func (b *Budget) Fresh() *Budget { return &Budget{MaxBytes: b.MaxBytes} }

// ReadAll reads r to its end, or until the budget is spent.
func (b *Budget) ReadAll(r io.Reader) ([]byte, error) {
	limit := b.MaxBytes
	if limit <= 0 {
		limit = DefaultMaxBytes
	}
	data, err := io.ReadAll(io.LimitReader(r, max(0, limit-b.bytes.Load())+1))
	if err != nil {
		return nil, err
	}
	var passed string
	switch maxElements := max(limit, DefaultMaxBytes) / bytesPerElement; {
	case b.bytes.Add(int64(len(data))) > limit:
		passed = SpellSize(limit)
	case b.elements.Add(CountElements(data)) > maxElements:
		passed = fmt.Sprintf("%d lines and elements", maxElements)
	default:
		return data, nil
	}
	b.inputSpent.Store(true)
	return nil, fmt.Errorf("the input is past the limit of %s; STRATA_MAX_INPUT raises it", passed)
}

// CountElements estimates, before any is made, how many fields and list elements a text holds.
func CountElements(text []byte) (count int64) {
	for _, start := range []string{"\n", ",", "[", "{"} {
		count += int64(bytes.Count(text, []byte(start)))
	}
	return count
}

// InputSpent reports whether ReadAll has refused input.
func (b *Budget) InputSpent() bool { return b.inputSpent.Load() }

// AliasesSpent reports whether aliases have expanded past their limit.
func (b *Budget) AliasesSpent() bool { return b.aliasNodes.Load() > MaxAliasNodes }

// SpellSize writes a limit for a message.
func SpellSize[N int | int64](size N) string {
	if size%(1<<20) == 0 {
		return fmt.Sprintf("%d MiB", size>>20)
	}
	return fmt.Sprintf("%d bytes", size)
}

// Text decodes a file to UTF-8 with LF line ends and no byte order mark.
func Text(data []byte) ([]byte, error) {
	text, _, err := transform.Bytes(transform.Chain(unicode.BOMOverride(transform.Nop), encoding.UTF8Validator), data)
	if err != nil {
		return nil, &tree.Error{Line: 1 + bytes.Count(text, []byte("\n")), Message: "the text is not UTF-8; save it as UTF-8"}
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
// empty, after Normalize. Its errors are of type *tree.Error.
func (b *Budget) Parse(data []byte) ([]*yaml.Node, error) {
	documents, err := ParseVerbatim(data)
	if err != nil {
		return nil, err
	}
	var faults []error
	for _, document := range documents {
		faults = append(faults, b.Normalize(document))
		if b.AliasesSpent() {
			break
		}
	}
	if err := errors.Join(faults...); err != nil {
		return nil, err
	}
	return documents, nil
}

// ParseVerbatim is Parse without Normalize, for a caller that normalizes parts of a document one by one.
func ParseVerbatim(data []byte) ([]*yaml.Node, error) {
	text, err := Text(data)
	if err != nil {
		return nil, err
	}
	if isJSON(text) {
		return parseJSON(text)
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
