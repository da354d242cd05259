package inventory

import (
	"encoding/json"
	"path"
	"reflect"
	"regexp"
	"slices"
	"strings"

	"k8s.io/apimachinery/pkg/util/intstr"
	"sigs.k8s.io/kustomize/kyaml/yaml"

	"github.com/strata-krm/strata/internal/edit/conffile"
	"github.com/strata-krm/strata/internal/edit/template"
	"github.com/strata-krm/strata/internal/yaml/tree"
)

var (
	// The kubelet reads $$ as $, and $(NAME) as a variable. Other text may follow a last $.
	expandable = regexp.MustCompile(`\$\$+|\$\(|\$$`)
	// These characters mean nothing inside a value of JSON, YAML or TOML.
	harmless = regexp.MustCompile(`^[\w./+-]*$`)
)

// fill returns the node that a row makes of the slot, or nil for a setting that the row leaves as it is.
func (s slot) fill(f *Filled) (*yaml.Node, error) {
	cell := f.row.cells[columnOf(s.cell)]
	if cell != nil && f.row.typed && !s.isKey && !s.isFileText() && !tree.IsString(cell) {
		return f.made(s.typedCell(cell), origin{}), nil
	}
	printed, err := s.run(f.row, s.isOneAction && s.takesList())
	switch {
	case err != nil:
		return nil, err
	case printed.IsList:
		list := tree.List()
		s.place = s.inList()
		for _, piece := range printed.Pieces {
			element, err := s.join([]template.Piece{piece}, f)
			if err != nil {
				return nil, err
			}
			list.Content = append(list.Content, element)
		}
		return f.made(list, origin{}), nil
	case len(printed.Pieces) == 0 && s.isSetting():
		return nil, nil
	default:
		return s.join(printed.Pieces, f)
	}
}

// join makes one value of pieces. What the template prints stays text to whoever reads that.
func (s slot) join(pieces []template.Piece, f *Filled) (*yaml.Node, error) {
	var text strings.Builder
	from := s.typing(pieces, f.row)
	for _, piece := range pieces {
		if piece.IsValue {
			if err := s.check(piece.Text, text.Len(), piece.IsEncoded); err != nil {
				return nil, err
			}
			if s.isSpliced() && !piece.IsEncoded && !harmless.MatchString(piece.Text) {
				from.spliced = append(from.spliced, piece.Text)
			}
			piece.Text = s.escaped(piece.Text)
		}
		text.WriteString(piece.Text)
	}
	if from.untyped {
		return f.made(s.asField(text.String()), from), nil
	}
	return f.made(tree.String(text.String()), from), nil
}

// typing tells whether pieces are one value that has no type yet, and which type the template would give it.
func (s slot) typing(pieces []template.Piece, row Row) origin {
	switch {
	case len(pieces) != 1, !s.isOneAction && !s.isOneChoice, row.typed && s.cell != "":
		return origin{}
	case s.declared != nil:
		return origin{untyped: true, typeOfNew: s.declared}
	case pieces[0].IsLiteral:
		return origin{untyped: true, typeOfNew: tree.Untyped(pieces[0].Text)}
	default:
		return origin{untyped: pieces[0].IsValue || !tree.IsString(tree.Untyped(pieces[0].Text))}
	}
}

// isSpliced reports whether the slot's values come to stand amid a file's text.
func (s slot) isSpliced() bool { return s.isFileText() && (!s.isWholeFile() || !s.isOneAction) }

// check refuses a value that no escape can keep as text. It is printed after offset bytes.
func (s slot) check(value string, offset int, isEncoded bool) error {
	switch {
	case s.isKey && offset == 0 && strings.HasPrefix(value, "$"), s.isKey && strings.ContainsAny(value, "[]"):
		return faultAt(0, "a cell in a key cannot start it with $, or hold [ or ], which would be read as orders")
	case s.isPath() && slices.Contains(strings.Split(value, "/"), ".."):
		return faultAt(0, `a cell in a path cannot hold "..", which would lead out of it`)
	case s.isSpliced() && !isEncoded && strings.ContainsAny(value, "\n\r"):
		return faultAt(0, "a cell has a line break, and would add a line of its own to the file")
	default:
		return nil
	}
}

func (s slot) escaped(value string) string {
	switch {
	case s.isPointer:
		return strings.NewReplacer("~", "~0", "/", "~1").Replace(value)
	case s.isExpanded():
		return expandable.ReplaceAllStringFunc(value, strings.NewReplacer("$", "$$").Replace)
	default:
		return value
	}
}

// typedCell returns a YAML cell that is no string.
func (s slot) typedCell(cell *yaml.Node) *yaml.Node {
	t := s.fieldType()
	isText := t != nil && t.Kind() == reflect.String || s.section == "env" ||
		s.section == "args" && cell.ShortTag() != yaml.NodeTagBool
	if tree.IsScalar(cell) && isText {
		return tree.String(cell.Value)
	}
	cell = tree.Detached(cell)
	tree.Walk(cell, func(n *yaml.Node) {
		if n.HeadComment, n.LineComment, n.FootComment = "", "", ""; tree.IsString(n) {
			n.Value = s.escaped(n.Value)
		}
	})
	return cell
}

// asField gives text the type of the field that a patch sets. What does not fit stays text, which validation refuses.
func (s slot) asField(text string) *yaml.Node {
	t, typed := s.fieldType(), tree.Untyped(text)
	switch {
	case t == nil:
	case t.Kind() == reflect.Bool && typed.Tag == yaml.NodeTagBool:
		return typed
	case typed.Tag == yaml.NodeTagInt &&
		(t.Kind() == reflect.Int32 || t.Kind() == reflect.Int64 || t == reflect.TypeFor[intstr.IntOrString]()):
		return typed
	}
	return tree.String(text)
}

// CheckSpliced refuses a change that has put a cell into the text of a JSON, YAML or TOML file, where it is not
// read back as part of one value. The file is called names, and now has that text.
func (f *Filled) CheckSpliced(change *yaml.Node, field tree.Path, names []string, text string) error {
	var spliced []string
	tree.Walk(change, func(n *yaml.Node) { spliced = append(spliced, f.from[n].spliced...) })
	if len(spliced) == 0 {
		return nil
	}
	name := ".json"
	if at := slices.IndexFunc(names, hasSyntax); at >= 0 {
		name = names[at]
	} else if !json.Valid([]byte(text)) {
		return nil
	}
	settings, _ := conffile.Settings(name, text)
	for _, value := range spliced {
		holds := func(setting conffile.Setting) bool {
			_ = json.Unmarshal([]byte(setting.Value), &setting.Value) // only a string is in quotes
			return strings.Contains(setting.Value, value)
		}
		if !slices.ContainsFunc(settings, holds) {
			return tree.Errorf(change, field, "a cell would be read as part of the file's syntax; "+
				"give it as a setting in a map, or pipe it to toJSON")
		}
	}
	return nil
}

func hasSyntax(name string) bool {
	return slices.Contains([]string{".json", ".yaml", ".yml", ".toml"}, strings.ToLower(path.Ext(name)))
}
