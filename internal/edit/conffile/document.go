package conffile

import (
	"cmp"
	"encoding/json"
	"errors"
	"fmt"
	"regexp"
	"slices"
	"strings"

	"sigs.k8s.io/kustomize/kyaml/yaml"

	"github.com/strata-krm/strata/internal/finding"
	"github.com/strata-krm/strata/internal/yaml/tree"
	"github.com/strata-krm/strata/internal/yaml/yamlio"
)

// document is a YAML or JSON file whose top level is a map or a list.
type document struct {
	text string
	root *yaml.Node // nil if the file is empty
	// comments is what stays of an empty file.
	comments string
	json     bool
	lines    []int // the offset of each line of a YAML file
	// colon and comma are as the file writes them between brackets, with their spaces.
	colon, comma string
}

func isJSON(text string) bool { return json.Valid([]byte(text)) }

func parseJSON(text string) (format, error) {
	if strings.TrimSpace(text) == "" {
		text = "{}\n"
	} else if strings.TrimSpace(text) == "null" {
		text = strings.Replace(text, "null", "{}", 1)
	}
	var syntax *json.SyntaxError // its message quotes the text
	if errors.As(json.Unmarshal([]byte(text), new(json.RawMessage)), &syntax) {
		return nil, fmt.Errorf("its line %d is not valid JSON", 1+strings.Count(text[:max(syntax.Offset-1, 0)], "\n"))
	}
	root, err := parseRoot(text)
	colon, comma := spacingOf(text)
	return &document{text: text, root: root, json: true, colon: colon, comma: comma}, err
}

// spacingOf returns the first colon of a JSON text and its first comma within a line, with their spaces.
// A file that has none gets none, since a script may split it at white space.
func spacingOf(text string) (colon, comma string) {
	for at := 0; at < len(text) && (colon == "" || comma == ""); at++ {
		switch text[at] {
		case '"':
			at = endOfQuoted(text, at) - 1
		case ':':
			colon = cmp.Or(colon, text[backOverBlanks(text, at):skipBlanks(text, at+1)])
		case ',':
			if end := skipBlanks(text, at+1); !isSpace(text[end]) {
				comma = cmp.Or(comma, text[at:end])
			}
		}
	}
	if strings.HasSuffix(colon, " ") {
		return colon, cmp.Or(comma, ", ")
	}
	return cmp.Or(colon, ":"), cmp.Or(comma, ",")
}

func parseYAML(text string) (format, error) {
	if match := placeholder.FindStringSubmatch(text); match != nil {
		return &document{text: text, comments: match[1]}, nil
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
	return &document{text: text, root: root, lines: lines, comments: text, comma: ", "}, err
}

// placeholder matches what Helm's toYaml makes of no settings, below any comments.
var placeholder = regexp.MustCompile(`^(?:\s*\{\}|((?:\s*(?:#.*|---\r?)\n)*)\s*(?:null|~))\s*$`)

func parseRoot(text string) (*yaml.Node, error) {
	documents, err := yamlio.Parse([]byte(text))
	var fault finding.Finding
	switch {
	case errors.As(err, &fault):
		return nil, fmt.Errorf("at its line %d: %s", max(fault.Source.Line, 1), fault.Text)
	case err != nil || len(documents) == 0:
		return nil, err
	case len(documents) > 1:
		return nil, errors.New("it holds several YAML documents")
	case documents[0].Kind == yaml.ScalarNode:
		return nil, fmt.Errorf("it holds %s, not a map or a list", tree.Shape(documents[0]))
	default:
		return documents[0], nil
	}
}

// editor collects the splices of one merge into a document.
type editor struct {
	*document
	*changing
	splices []splice
	fault   error
}

func (e *editor) replace(start, end int, text string) {
	e.splices = append(e.splices, splice{start, end, text})
}

func (d *document) merge(c *changing, changes *yaml.Node, at tree.Path) (string, bool) {
	want := c.merged(d.root, changes, at)
	if len(c.faults) > 0 || same(d.root, want) || d.root == nil && len(want.Content) == 0 {
		return d.text, true
	}
	e := editor{document: d, changing: c}
	e.editRoot(want)
	if e.fault != nil {
		c.refuse(changes, at, e.fault.Error())
		return "", false
	}
	text := apply(d.text, e.splices)
	got, err := parseRoot(text)
	written := err == nil && tree.Equal(got, want) && (!d.json || isJSON(text))
	if !written && d.root != nil && hasAliases(d.root) {
		c.refuse(changes, at, "the change cannot be written without changing other settings, "+
			"which share it through an anchor; use $edit, or replace the whole file")
	}
	return text, written
}

func (e *editor) editRoot(want *yaml.Node) {
	if e.root == nil {
		e.replace(len(e.comments), len(e.text), e.blockText(want, ""))
		return
	}
	start := strings.IndexAny(e.text, "{[")
	if !e.json {
		start = skipProperties(e.text, e.offsetOf(e.root))
	}
	switch inFlow := e.json || isFlow(e.root); {
	case !e.json && len(e.root.Content) == 0 && start == lineStart(e.text, start):
		e.replace(start, nextLine(e.text, endOfBrackets(e.text, start)), e.blockText(want, ""))
	case inFlow:
		e.editInFlow(span{start, endOfBrackets(e.text, start)}, e.root, want)
	case tree.IsMap(e.root):
		e.editBlock(e.root, want)
	case !e.editWithin(start, e.root, want):
		e.replace(lineStart(e.text, start), e.endOfEntry(start, e.root), e.blockText(want, ""))
	}
}

func hasAliases(n *yaml.Node) bool {
	return n.Alias != nil || slices.ContainsFunc(n.Content, hasAliases)
}

func isFlow(n *yaml.Node) bool { return n.Style&yaml.FlowStyle != 0 }

func (d *document) settings() []Setting { return settingsIn(d.root) }

func settingsIn(root *yaml.Node) []Setting {
	if root == nil || len(root.Content) == 0 {
		return nil
	}
	return flatten(nil, "", root)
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
