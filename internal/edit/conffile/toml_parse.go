package conffile

import (
	"errors"
	"fmt"
	"strings"

	"github.com/pelletier/go-toml/v2"
	"github.com/pelletier/go-toml/v2/unstable"
	"sigs.k8s.io/kustomize/kyaml/yaml"

	"github.com/strata-krm/strata/internal/yaml/tree"
	"github.com/strata-krm/strata/internal/yaml/yamlio"
)

const (
	// tableArrayTag marks a list that is written as [[tables]].
	tableArrayTag = "!tables"
	timestampTag  = "!!timestamp"
)

// tomlFile is a TOML file as a tree, with the place of each part in the text.
type tomlFile struct {
	text   string
	root   *yaml.Node
	values map[*yaml.Node]*tomlValue
	tables map[*yaml.Node]*tomlTable
	// firstHeader is the offset of the first header's line, or the length of the text.
	firstHeader int
	equals      string // what stands between a key and its value
}

// tomlValue is what follows an equals sign, or is an element of an array.
type tomlValue struct {
	span
	key int // where its key starts
}

// tomlTable is the root, or a table that a header or a dotted key names.
type tomlTable struct {
	fields map[string]*yaml.Node
	header span // its whole line; empty if it has none
	// last is the last value that a key sets in it or, through dots, below it. Its
	// dots lead from that key's header to it.
	last *tomlValue
	dots []string
	end  int // the end of the last line of its own or of a table below it
}

func isTableArray(n *yaml.Node) bool { return tree.IsList(n) && n.Tag == tableArrayTag }

// checkTOML asks the library, which knows the rules on repeated keys and tables. Its own message may quote the text.
func checkTOML(text string) error {
	err := toml.Unmarshal([]byte(text), new(map[string]any))
	var syntax *toml.DecodeError
	switch {
	case errors.As(err, &syntax):
		line, _ := syntax.Position()
		return fmt.Errorf("its line %d is not valid TOML", line)
	case err != nil:
		return errors.New("it is not valid TOML")
	default:
		return nil
	}
}

func parseTOML(text string) (*tomlFile, error) {
	if err := checkTOML(text); err != nil {
		return nil, err
	}
	r := tomlReader{tomlFile: &tomlFile{
		text: text, values: map[*yaml.Node]*tomlValue{}, tables: map[*yaml.Node]*tomlTable{},
		firstHeader: len(text), equals: " = ",
	}}
	r.root = r.newTable()
	open := []*yaml.Node{r.root} // the tables from the root to that of the last header
	var parser unstable.Parser
	for parser.Reset([]byte(text)); parser.NextExpression() && !r.tooDeep; {
		var end int
		if expression := parser.Expression(); expression.Kind == unstable.KeyValue {
			end = nextLine(text, r.readPair(open[len(open)-1], expression, len(open)))
		} else {
			open = r.readHeader(expression)
			end = r.tables[open[len(open)-1]].header.end
		}
		for _, table := range open {
			r.tables[table].end = end
		}
	}
	if r.tooDeep {
		return nil, fmt.Errorf("its nesting is past the limit of %d levels", yamlio.MaxDepth)
	}
	return r.tomlFile, nil
}

type tomlReader struct {
	*tomlFile
	tooDeep bool
}

func (r *tomlReader) newTable() *yaml.Node {
	n := tree.Map()
	r.tables[n] = &tomlTable{fields: map[string]*yaml.Node{}}
	return n
}

func (r *tomlReader) put(table *yaml.Node, key string, value *yaml.Node) *yaml.Node {
	table.Content = append(table.Content, tree.String(key), value)
	r.tables[table].fields[key] = value
	return value
}

// enter returns the table at a key, which it makes if need be. Of an array of tables, that is the last.
func (r *tomlReader) enter(table *yaml.Node, key string) *yaml.Node {
	switch child := r.tables[table].fields[key]; {
	case child == nil:
		return r.put(table, key, r.newTable())
	case isTableArray(child):
		return child.Content[len(child.Content)-1]
	default:
		return child
	}
}

// keyOf returns the parts of a dotted key, and where it is written.
func keyOf(expression *unstable.Node) (parts []string, at span) {
	for keys := expression.Key(); keys.Next(); {
		raw := keys.Node().Raw
		if len(parts) == 0 {
			at.start = int(raw.Offset)
		}
		parts, at.end = append(parts, string(keys.Node().Data)), int(raw.Offset+raw.Length)
	}
	return parts, at
}

// readHeader returns the tables from the root to the one that the header opens.
func (r *tomlReader) readHeader(header *unstable.Node) []*yaml.Node {
	keys, at := keyOf(header)
	r.tooDeep = r.tooDeep || len(keys) > yamlio.MaxDepth
	open := []*yaml.Node{r.root}
	for i, key := range keys {
		if parent := open[i]; i == len(keys)-1 && header.Kind == unstable.ArrayTable {
			list := r.tables[parent].fields[key]
			if list == nil {
				list = r.put(parent, key, &yaml.Node{Kind: yaml.SequenceNode, Tag: tableArrayTag})
			}
			list.Content = append(list.Content, r.newTable())
		}
		open = append(open, r.enter(open[i], key))
	}
	line := span{lineStart(r.text, at.start), nextLine(r.text, at.end)}
	r.tables[open[len(keys)]].header, r.firstHeader = line, min(r.firstHeader, line.start)
	return open
}

// readPair adds a key and its value to a table, and returns the value's end.
func (r *tomlReader) readPair(table *yaml.Node, pair *unstable.Node, depth int) int {
	keys, at := keyOf(pair)
	start := skipBlanks(r.text, skipBlanks(r.text, at.end)+len("="))
	if depth+len(keys) > yamlio.MaxDepth {
		r.tooDeep = true
		return start
	}
	if len(r.values) == 0 && start-at.end == len("=") {
		r.equals = "="
	}
	value := r.readValue(pair.Value(), start, depth+len(keys))
	written := r.values[value]
	written.key = at.start
	for i, key := range keys {
		if i > 0 {
			table = r.enter(table, keys[i-1])
		}
		r.tables[table].last, r.tables[table].dots = written, keys[:i]
		if i == len(keys)-1 {
			r.put(table, key, value)
		}
	}
	return written.end
}

// readValue reads the value at start. The parser gives no range for an array or an
// inline table, so this finds their ends.
func (r *tomlReader) readValue(value *unstable.Node, start, depth int) *yaml.Node {
	n, end := scalarOf(value), start+int(value.Raw.Length)
	if n == nil {
		r.tooDeep = r.tooDeep || depth > yamlio.MaxDepth
		n, end = tree.List(), start+1
		if value.Kind == unstable.InlineTable {
			n = r.newTable()
		}
		for children := value.Children(); children.Next() && !r.tooDeep; {
			if tree.IsMap(n) {
				end = r.readPair(n, children.Node(), depth)
				continue
			}
			element := r.readValue(children.Node(), skipSeparators(r.text, end), depth+1)
			n.Content, end = append(n.Content, element), r.values[element].end
		}
		end = min(skipSeparators(r.text, end)+1, len(r.text))
	}
	r.values[n] = &tomlValue{span: span{start, end}}
	return n
}

// skipSeparators passes over the white space, the comma and the comments between elements.
func skipSeparators(text string, at int) int {
	if at = skipComments(text, at); strings.HasPrefix(text[at:], ",") {
		return skipComments(text, at+1)
	}
	return at
}

// skipComments passes over white space and comments.
func skipComments(text string, at int) int {
	for at < len(text) {
		switch c := text[at]; {
		case c == '#':
			at = nextLine(text, at)
		case isSpace(c):
			at++
		default:
			return at
		}
	}
	return at
}

// scalarOf returns the YAML node that means the same as a single value, and nil for others.
func scalarOf(value *unstable.Node) *yaml.Node {
	n := &yaml.Node{Kind: yaml.ScalarNode, Value: string(value.Data)}
	switch value.Kind {
	case unstable.Array, unstable.InlineTable:
		return nil
	case unstable.String:
		return tree.String(n.Value)
	case unstable.Bool:
		n.Tag = yaml.NodeTagBool
	case unstable.Integer:
		n.Tag = yaml.NodeTagInt
	case unstable.Float:
		n.Tag, n.Value = yaml.NodeTagFloat, strings.NewReplacer("inf", ".inf", "nan", ".nan").Replace(n.Value)
	default:
		n.Tag = timestampTag
	}
	return n
}

func (f *tomlFile) settings() []Setting { return settingsIn(f.root) }
