package inventory

import (
	"slices"
	"strings"
	"text/template/parse"

	"sigs.k8s.io/kustomize/kyaml/yaml"

	"github.com/strata-krm/strata/internal/edit/sandbox"
	"github.com/strata-krm/strata/internal/edit/template"
	"github.com/strata-krm/strata/internal/yaml/tree"
)

const rowField = "Host"

// text is one string of an entry that holds placeholders.
type text struct {
	parsed   *template.Template
	renderer *template.Renderer
	// columns are those that it names, as it spells them, and conditions those that an `if` asks of.
	columns, conditions []string
	// isOneAction is set if it has nothing but one {{ }}, and cell if that is a column and no more.
	isOneAction bool
	cell        string
}

func parseText(source string) (*text, error) {
	parsed, err := template.Parse(source)
	if err != nil {
		return nil, err
	}
	t := &text{parsed: parsed, renderer: parsed.NewRenderer()}
	written, root := &sandbox.Text{Trees: map[string]*parse.Tree{}}, parse.New("")
	root.Mode = parse.SkipFuncCheck
	_, _ = root.Parse(source, "", "", written.Trees) // template.Parse has accepted it, and rewritten its own trees
	written.Walk(t.note)
	if root.Root != nil && len(root.Root.Nodes) == 1 {
		if action, isAction := root.Root.Nodes[0].(*parse.ActionNode); isAction {
			t.isOneAction, t.cell = true, soleColumn(action.Pipe)
		}
	}
	slices.Sort(t.columns)
	t.columns = slices.Compact(t.columns)
	return t, nil
}

func (t *text) note(node parse.Node) {
	if column, _ := columnIn(node); column != "" {
		t.columns = append(t.columns, column)
	}
	if branch, isIf := node.(*parse.IfNode); isIf {
		command := branch.Pipe.Cmds[0]
		t.conditions = append(t.conditions, soleColumn(branch.Pipe))
		if slices.Contains([]string{"not", "and", "or"}, command.Args[0].String()) {
			for _, arg := range command.Args[1:] {
				column, _ := columnIn(arg)
				t.conditions = append(t.conditions, column)
			}
		}
	}
}

// columnIn returns the column that .Host.ip, $.Host.ip or index .Host "ip" names, and whether it means all of the cell.
func columnIn(node parse.Node) (column string, whole bool) {
	var fields []string
	switch node := node.(type) {
	case *parse.FieldNode:
		fields = node.Ident
	case *parse.VariableNode:
		fields = node.Ident[1:]
	case *parse.CommandNode:
		if len(node.Args) >= 3 && node.Args[0].String() == "index" &&
			strings.TrimPrefix(node.Args[1].String(), "$") == "."+rowField {
			if key, isString := node.Args[2].(*parse.StringNode); isString {
				return key.Text, len(node.Args) == 3
			}
		}
	}
	if len(fields) < 2 || fields[0] != rowField {
		return "", false
	}
	return fields[1], len(fields) == 2
}

func soleColumn(pipe *parse.PipeNode) string {
	var only parse.Node = pipe.Cmds[0]
	if args := pipe.Cmds[0].Args; len(args) == 1 {
		only = args[0]
	}
	if column, whole := columnIn(only); whole && len(pipe.Cmds) == 1 && len(pipe.Decl) == 0 {
		return column
	}
	return ""
}

// run returns what the text prints for a row. An empty cell is a missing key, which only a condition
// or a default may be given.
func (t *text) run(row Row) ([]template.Piece, error) {
	cells := make(map[string]any, len(row.cells))
	for column, cell := range row.cells {
		cells[column] = valueOf(cell)
	}
	var empty []string
	for _, column := range t.columns {
		switch cell := row.cells[columnOf(column)]; {
		case cell == nil:
			empty = append(empty, column)
		case slices.Contains(t.conditions, column) && isFalse(cell):
			cells[column] = false
		default:
			cells[column] = valueOf(cell)
		}
	}
	pieces, err := t.renderer.Pieces(map[string]any{rowField: cells})
	if err == nil {
		return pieces, nil
	}
	t.renderer = t.parsed.NewRenderer() // the old one would repeat this row's fault
	if len(empty) > 0 {
		return nil, faultAt(0, "the cell of the column %s is empty; fill it in, or give the template a default",
			strings.Join(empty, " or "))
	}
	return nil, err
}

// valueOf gives a single value as it is spelled, so that 1.10 is not printed as 1.1.
func valueOf(cell *yaml.Node) any {
	if tree.IsScalar(cell) {
		return cell.Value
	}
	return tree.Value(cell)
}

func isFalse(cell *yaml.Node) bool {
	truth, isBool := tree.Value(tree.Untyped(cell.Value)).(bool)
	return isBool && !truth
}
