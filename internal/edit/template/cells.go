package template

import (
	"reflect"
	"regexp"
	"slices"
	"strconv"
	"strings"
	"text/template"
	"text/template/parse"

	"github.com/strata-krm/strata/internal/edit/sandbox"
	"github.com/strata-krm/strata/internal/yaml/tree"
)

// ParseForRows is Parse for a template whose data is a row of a table. Its cells are text, so conditions and
// arithmetic read text as a spreadsheet does: "no" is false, and "010" is ten.
func ParseForRows(text string) (*Template, error) {
	return parseInto(&Template{readsCells: true}, text)
}

var (
	// Three zeros after the point may be a thousand.
	wholeCell   = regexp.MustCompile(`^([-+]?\d+)(\.00?)?$`)
	decimalCell = regexp.MustCompile(`^[-+]?\d+(\.\d+)?$`)
)

// unclearWords are what exports write for no value, and spreadsheets in other languages for false.
const unclearWords = `- -- – — ? n/a na nan nil none null \n tbd unknown ` +
	`falsch nein faux non falso não onwaar nee falskt falsk usann nej nei epätosi fałsz nie ложь нет`

// readCell gives a function that needs a number or a truth value the one that its argument at i spells.
// sprout would make 8 of "010" and 1 of "1.450", and cannot add to a string at all.
func (f function) readCell(i int, arg any) (any, error) {
	text, isText := arg.(string)
	switch {
	case !isText:
		return arg, nil
	case f.is("toBool"), f.is("ternary") && i == 2:
		if truth, isTruth := tree.Truth(text); isTruth {
			return truth, nil
		}
		return nil, refusef("%s is given a cell that is neither true nor false", f.name)
	case f.is("toInt", "toInt64", "toUint", "toUint64", "add", "add1", "sub", "mul", "div", "mod", "min", "max"):
		if number, err := strconv.Atoi(wholeCell.ReplaceAllString(text, "$1")); err == nil {
			return number, nil
		}
		return nil, refusef("%s is given a cell that is no whole number; write only its digits, "+
			"or give a fraction to toFloat64 first", f.name)
	case f.is("toFloat64", "mulf", "divf", "minf", "maxf", "floor", "ceil", "round"):
		if !decimalCell.MatchString(text) {
			return nil, refusef("%s is given a cell that is no number; write it like 1500 or 0.5", f.name)
		}
		return strconv.ParseFloat(text, 64)
	default:
		return arg, nil
	}
}

// holds reports whether a value meets a condition.
func holds(value any) (bool, error) {
	if v := reflect.ValueOf(value); v.Kind() == reflect.String {
		if truth, isTruth := tree.Truth(v.String()); isTruth {
			return truth, nil
		}
		if slices.Contains(strings.Fields(unclearWords), strings.ToLower(v.String())) {
			return false, refusef("a condition is given a cell that may mean no, or nothing; " +
				"write false, leave the cell empty, or compare it with eq")
		}
	}
	truth, _ := template.IsTrue(value)
	return truth, nil
}

// addTruthHooks has `holds` judge the condition of each `if` and `not`. `with` and a bare `or` pass
// their value on, so they only ask whether there is one.
func addTruthHooks(node parse.Node) {
	switch node := node.(type) {
	case *parse.IfNode:
		if len(node.Pipe.Decl) == 0 {
			node.Pipe.Cmds = asCondition(node.Pipe.Cmds)
		}
	case *parse.PipeNode:
		var commands []*parse.CommandNode
		for _, command := range node.Cmds {
			if commands = append(commands, command); calls(command, "not") {
				commands = withConditionsAsOperands(commands)
			}
		}
		node.Cmds = commands
	}
}

// asCondition returns a pipeline that comes to true or false.
func asCondition(commands []*parse.CommandNode) []*parse.CommandNode {
	last := commands[len(commands)-1]
	if inner, isPipe := last.Args[0].(*parse.PipeNode); isPipe && len(inner.Decl) == 0 {
		inner.Cmds = asCondition(inner.Cmds)
	} else if calls(last, "and", "or") {
		commands = withConditionsAsOperands(commands)
	}
	return append(slices.Clip(commands), sandbox.Command(truthHook, last.Pos))
}

// withConditionsAsOperands makes a condition of each argument of the last command, the piped one too.
func withConditionsAsOperands(commands []*parse.CommandNode) []*parse.CommandNode {
	piped, last := commands[:len(commands)-1], commands[len(commands)-1]
	for i, arg := range last.Args[1:] {
		operand := sandbox.Pipe(
			&parse.CommandNode{NodeType: parse.NodeCommand, Pos: arg.Position(), Args: []parse.Node{arg}})
		operand.Cmds, last.Args[i+1] = asCondition(operand.Cmds), operand
	}
	if len(piped) == 0 {
		return commands
	}
	return append(asCondition(piped), last)
}

func calls(command *parse.CommandNode, functions ...string) bool {
	called, isFunction := command.Args[0].(*parse.IdentifierNode)
	return isFunction && slices.Contains(functions, called.Ident)
}
