package conffile

import (
	"encoding/json"
	"errors"
	"fmt"
	"slices"
	"strings"

	"sigs.k8s.io/kustomize/kyaml/yaml"

	"github.com/strata-krm/strata/internal/tree"
	"github.com/strata-krm/strata/internal/yamlio"
)

// document is a YAML or JSON file whose top level is a map.
type document struct {
	text  string
	root  *yaml.Node // nil if the file is empty
	json  bool
	lines []int // the offset of each line of a YAML file
}

func isJSON(text string) bool { return json.Valid([]byte(text)) }

func parseJSON(text string) (format, error) {
	if strings.TrimSpace(text) == "" {
		text = "{}\n"
	}
	var syntax *json.SyntaxError // its message quotes the text
	if errors.As(json.Unmarshal([]byte(text), new(json.RawMessage)), &syntax) {
		return nil, fmt.Errorf("its line %d is not valid JSON", 1+strings.Count(text[:max(syntax.Offset-1, 0)], "\n"))
	}
	root, err := parseRoot(text)
	if err == nil && root == nil {
		err = errors.New("it holds null, not a map")
	}
	return &document{text: text, root: root, json: true}, err
}

func parseYAML(text string) (format, error) {
	if isPlaceholder(text) {
		return &document{text: text}, nil
	}
	if isJSON(text) {
		return parseJSON(text)
	}
	if strings.ContainsAny(strings.ReplaceAll(text, "\r\n", ""), "\r\u0085\u2028\u2029\ufeff") {
		return nil, errors.New("it has line ends other than LF and CRLF, or a byte order mark inside it")
	}
	root, err := parseRoot(text)
	lines := []int{0}
	for line := range strings.Lines(text) {
		lines = append(lines, lines[len(lines)-1]+len(line))
	}
	return &document{text: text, root: root, lines: lines}, err
}

// isPlaceholder reports whether text is what Helm's toYaml makes of no settings.
func isPlaceholder(text string) bool {
	text = strings.TrimSpace(text)
	return text == "null" || text == "{}"
}

func parseRoot(text string) (*yaml.Node, error) {
	documents, err := yamlio.Parse([]byte(text))
	var fault *tree.Error
	switch {
	case errors.As(err, &fault):
		return nil, fmt.Errorf("at its line %d: %s", max(fault.Line, 1), fault.Message)
	case err != nil || len(documents) == 0:
		return nil, err
	case len(documents) > 1:
		return nil, errors.New("it holds several YAML documents")
	case !tree.IsMap(documents[0]):
		return nil, fmt.Errorf("it holds %s, not a map", tree.Shape(documents[0]))
	default:
		return documents[0], nil
	}
}

// editor collects the splices of one merge into a document.
type editor struct {
	*document
	splices []splice
	fault   error
}

func (e *editor) replace(start, end int, text string) {
	e.splices = append(e.splices, splice{start, end, text})
}

func (d *document) merge(changes *yaml.Node, at tree.Path) (string, error) {
	want := merged(d.root, changes)
	if same(d.root, want) || d.root == nil && len(want.Content) == 0 {
		return d.text, nil
	}
	e := editor{document: d}
	e.editRoot(want)
	if e.fault != nil {
		return "", tree.Errorf(changes, at, "%v", e.fault)
	}
	text := apply(d.text, e.splices)
	if got, err := parseRoot(text); err == nil && tree.Equal(got, want) && (!d.json || isJSON(text)) {
		return text, nil
	}
	cause := "the change cannot be written without changing other settings"
	if d.root != nil && hasAliases(d.root) {
		cause += ", which share it through an anchor"
	}
	return "", tree.Errorf(changes, at, "%s; replace the whole file instead", cause)
}

func (e *editor) editRoot(want *yaml.Node) {
	if e.root == nil {
		start := len(e.text)
		if isPlaceholder(e.text) {
			start = 0
		}
		e.replace(start, len(e.text), e.blockText(want, ""))
		return
	}
	if e.json {
		e.editFlow(strings.IndexByte(e.text, '{'), e.root, want)
		return
	}
	switch start := skipProperties(e.text, e.offsetOf(e.root)); {
	case !isFlow(e.root):
		e.editBlock(e.root, want)
	case len(e.root.Content) == 0 && start == lineStart(e.text, start):
		e.replace(start, nextLine(e.text, endOfBrackets(e.text, start)), e.blockText(want, ""))
	default:
		e.editFlow(start, e.root, want)
	}
}

// merged applies a JSON merge patch (RFC 7386). It keeps the order of keys, and
// the result shares the nodes that did not change with old.
func merged(old, changes *yaml.Node) *yaml.Node {
	if !tree.IsMap(changes) {
		return changes
	}
	result, pending := tree.Map(), tree.Fields(changes)
	for key, value := range tree.Pairs(old) {
		change, changed := pending[key.Value]
		delete(pending, key.Value)
		if !changed {
			result.Content = append(result.Content, key, value)
		} else if !tree.IsNull(change) {
			result.Content = append(result.Content, key, merged(value, change))
		}
	}
	for key, change := range tree.Pairs(changes) {
		if !tree.IsNull(pending[key.Value]) {
			result.Content = append(result.Content, key, merged(nil, change))
		}
	}
	return result
}

// same is tree.Equal, but tells 1.10 from 1.1 and minds the order of keys.
func same(a, b *yaml.Node) bool {
	if a == b || a == nil || b == nil {
		return a == b
	}
	if a.Kind == yaml.ScalarNode {
		return tree.Equal(a, b) && (a.Value == b.Value || tree.IsNull(a))
	}
	return a.Kind == b.Kind && slices.EqualFunc(a.Content, b.Content, same)
}

func hasAliases(n *yaml.Node) bool {
	return n.Alias != nil || slices.ContainsFunc(n.Content, hasAliases)
}

func isFlow(n *yaml.Node) bool { return n.Style&yaml.FlowStyle != 0 }

func (d *document) settings() []Setting {
	if d.root == nil || len(d.root.Content) == 0 {
		return nil
	}
	return flatten(nil, "", d.root)
}

func flatten(settings []Setting, path tree.Path, n *yaml.Node) []Setting {
	switch {
	case tree.IsScalar(n) && !tree.IsString(n):
		return append(settings, Setting{path, n.Value})
	case len(n.Content) == 0:
		return append(settings, Setting{path, tree.JSON(n)})
	}
	for key, value := range tree.Pairs(n) {
		settings = flatten(settings, path.Key(key.Value), value)
	}
	for i, item := range tree.Items(n) {
		settings = flatten(settings, path.Index(i), item)
	}
	return settings
}
