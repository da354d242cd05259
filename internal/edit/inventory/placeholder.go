package inventory

import (
	"regexp"
	"slices"
	"strings"
	"text/template/parse"

	"sigs.k8s.io/kustomize/kyaml/yaml"

	"github.com/strata-krm/strata/internal/edit/sandbox"
	"github.com/strata-krm/strata/internal/edit/template"
	"github.com/strata-krm/strata/internal/finding"
	"github.com/strata-krm/strata/internal/yaml/tree"
)

const rowField = "Host"

// text is one string of an entry that holds placeholders.
type text struct {
	parsed   *template.Template
	renderer *template.Renderer
	// columns are those that it names, as it spells them. guarded are those used under an `if` that asks of them.
	columns, guarded []string
	// isOneAction is set if it has nothing but one {{ }}, and cell if that is a column and no more.
	isOneAction bool
	cell        string
	// isOneChoice is set if it has nothing but one `if` or `with`.
	isOneChoice bool
	// declared is a value of the type that its one action ends in, by a default or toString.
	declared *yaml.Node
}

// looseColumn matches a column that is not one word, and is named as if it were.
var looseColumn = regexp.MustCompile(`\.Host\.[\pL\d_]+([-/]| +)[\pL(]`)

func parseText(source string) (*text, error) {
	parsed, err := template.ParseForRows(source)
	switch {
	case err != nil && (!strings.Contains(source, "."+rowField) || looseColumn.MatchString(source)):
		cause, _, _ := strings.Cut(finding.Split(err)[0].Text, ";") // less its guess at a function
		return nil, faultAt(0, `%s; a cell is .Host.NAME, or index .Host "NAME" if that is not one word`, cause)
	case err != nil:
		return nil, err
	}
	t := &text{parsed: parsed, renderer: parsed.NewRenderer()}
	written, root := &sandbox.Text{Trees: map[string]*parse.Tree{}}, parse.New("")
	root.Mode = parse.SkipFuncCheck
	_, _ = root.Parse(source, "", "", written.Trees) // ParseForRows has accepted it, and rewritten its own trees
	t.columns = columnsIn(written)
	written.Walk(t.noteGuard)
	if root.Root != nil && len(root.Root.Nodes) == 1 {
		switch only := root.Root.Nodes[0].(type) {
		case *parse.ActionNode:
			t.isOneAction, t.cell, t.declared = true, soleColumn(only.Pipe), declaredType(only.Pipe)
		case *parse.IfNode, *parse.WithNode:
			t.isOneChoice = true
		}
	}
	return t, nil
}

func columnsIn(written *sandbox.Text) []string {
	var columns []string
	written.Walk(func(node parse.Node) {
		if column, _ := columnIn(node); column != "" {
			columns = append(columns, column)
		}
	})
	slices.Sort(columns)
	return slices.Compact(columns)
}

func (t *text) noteGuard(node parse.Node) {
	if branch, isIf := node.(*parse.IfNode); isIf {
		body := &sandbox.Text{Trees: map[string]*parse.Tree{"": {Root: branch.List}}}
		if column := soleColumn(branch.Pipe); column != "" && slices.Contains(columnsIn(body), column) {
			t.guarded = append(t.guarded, column)
		}
	}
}

func declaredType(pipe *parse.PipeNode) *yaml.Node {
	switch args := pipe.Cmds[len(pipe.Cmds)-1].Args; {
	case args[0].String() == "toString":
		return tree.String("")
	case args[0].String() == "default" && len(args) > 1 &&
		slices.Contains([]parse.NodeType{parse.NodeNumber, parse.NodeBool, parse.NodeString}, args[1].Type()):
		return tree.Untyped(args[1].String()) // a string is still in its quotes
	default:
		return nil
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

// failedFormula matches what a spreadsheet shows in place of a value, in English and in some other languages.
var failedFormula = regexp.MustCompile(`^#(N/[AD]|NV|N/B|DIV/0!|¡?\p{Lu}{3,}!|¿?\p{Lu}{3,}\?|#{3,})$`)

// run returns what the text prints for a row. An empty cell is a missing key, which only a condition
// or a default may be given.
func (t *text) run(row Row, mayBeList bool) (template.Printed, error) {
	cells := make(map[string]any, len(row.cells))
	for column, cell := range row.cells {
		cells[column] = valueOf(cell)
	}
	var empty []string
	for _, column := range t.columns {
		switch cell := row.cells[columnOf(column)]; {
		case cell == nil:
			empty = append(empty, column)
		case !row.typed && failedFormula.MatchString(cell.Value):
			return template.Printed{}, faultAt(0,
				"the cell of the column %s holds a spreadsheet's error, %s; mend its formula", column, cell.Value)
		case slices.Contains(t.guarded, column) && isFalse(cell):
			return template.Printed{}, faultAt(0, "the cell of the column %s fails the `if`, and may be a value that "+
				"is to be printed; leave it empty, or print it under `with`", column)
		default:
			cells[column] = valueOf(cell)
		}
	}
	printed, err := t.renderer.PrintRow(cells, mayBeList)
	if err == nil {
		return printed, nil
	}
	t.renderer = t.parsed.NewRenderer() // the old one would repeat this row's fault
	cause := finding.Split(err)[0].Text
	switch {
	case len(empty) > 0 && strings.Contains(cause, "missing"):
		err = faultAt(0, "the cell of the column %s is empty; fill it in, or give the template a default",
			strings.Join(empty, " or "))
	case strings.Contains(cause, "cannot compare values"):
		err = faultAt(0, "%s; a cell is text, so compare a number as (toInt .Host.NAME)", cause)
	}
	return printed, err
}

// valueOf gives a single value as it is spelled, so that 1.10 is not printed as 1.1.
func valueOf(cell *yaml.Node) any {
	if tree.IsScalar(cell) {
		return cell.Value
	}
	return tree.Value(cell)
}

func isFalse(cell *yaml.Node) bool {
	truth, isBool := tree.Truth(cell.Value)
	return isBool && !truth
}
