// Package template is the dialect of Strata's own templates, such as a ManagedResource's. It runs them in the sandbox,
// and keeps two promises that text/template does not: a printed value stays text, and no error holds a value.
//
// Its errors are of type finding.Finding, and count lines in the template.
package template

import (
	"errors"
	"reflect"
	"slices"
	"strconv"
	"strings"
	"text/template/parse"

	"github.com/strata-krm/strata/internal/edit/sandbox"
	"github.com/strata-krm/strata/internal/finding"
)

// These bound the stack, both in text/template's parser and while it runs.
const (
	maxActions = 100_000
	maxNesting = 512
)

const rootName = "literal"

// The functions that Parse adds calls to. A template cannot name them.
const (
	printHook   = "_print"
	methodHook  = "_method"
	compareHook = "_compare"
	truthHook   = "_truth"
)

// Template is a parsed template. It is safe for concurrent use.
type Template struct {
	text      *sandbox.Text
	functions map[string]function // those that it calls
	textLines map[*byte]int       // the line on which each stretch of plain text starts
	mutates   bool                // it calls a function that changes a map
	// readsCells is set by ParseForRows.
	readsCells bool
}

// Parse parses text, and refuses a function that does not exist even where no run would reach it.
func Parse(text string) (*Template, error) { return parseInto(&Template{}, text) }

func parseInto(t *Template, text string) (*Template, error) {
	if strings.Count(text, "{{") > maxActions {
		return nil, refusef("the template is past the limit of %d actions", maxActions)
	}
	t.functions, t.textLines = map[string]function{}, map[*byte]int{}
	t.text = &sandbox.Text{Name: rootName, Trees: map[string]*parse.Tree{}}
	root := parse.New(rootName)
	root.Mode = parse.SkipFuncCheck
	if _, err := root.Parse(text, "", "", t.text.Trees); err != nil {
		return nil, parseError(err)
	}
	available, err := allowedFunctions()
	if err != nil {
		return nil, err
	}
	r := rewriter{template: t, available: available, nesting: map[*parse.ListNode]int{}}
	for offset := range len(text) {
		if text[offset] == '\n' {
			r.newlines = append(r.newlines, offset)
		}
	}
	t.text.Walk(r.visit)
	if err := errors.Join(r.faults...); err != nil {
		return nil, err
	}
	t.text.AddMeters()
	return t, nil
}

// rewriter checks the parse trees and adds the hooks to them, as html/template adds its escapers.
type rewriter struct {
	template  *Template
	available map[string]function
	newlines  []int
	nesting   map[*parse.ListNode]int // the levels of each list with those inside it
	faults    []error
}

func (r *rewriter) line(n parse.Node) int {
	before, _ := slices.BinarySearch(r.newlines, int(n.Position()))
	return before + 1
}

func (r *rewriter) refuse(n parse.Node, fault finding.Finding) {
	const maxFaults = 20
	if fault.Source.Line = r.line(n); len(r.faults) < maxFaults {
		r.faults = append(r.faults, fault)
	}
}

func (r *rewriter) visit(node parse.Node) {
	if r.template.readsCells {
		addTruthHooks(node)
	}
	switch node := node.(type) {
	case *parse.ListNode:
		r.list(node)
	case *parse.TextNode:
		r.text(node)
	case *parse.PipeNode:
		addHooks(node)
	case *parse.TemplateNode:
		if r.template.text.Trees[node.Name] == nil {
			r.refuse(node, refusef("the template %q is not defined", node.Name))
		}
	case *parse.ChainNode:
		r.fields(node, node.Field)
	case *parse.FieldNode:
		r.fields(node, node.Ident)
	case *parse.VariableNode:
		r.fields(node, node.Ident)
	case *parse.IdentifierNode:
		if f, exists := r.available[node.Ident]; exists {
			r.template.functions[node.Ident] = f
			r.template.mutates = r.template.mutates || f.mutates()
		} else if !slices.Contains(keptBuiltins, node.Ident) {
			r.refuse(node, unknownFunction(node.Ident, r.available))
		}
	}
}

func (r *rewriter) list(list *parse.ListNode) {
	for i, node := range list.Nodes {
		if branch := sandbox.Branch(node); branch != nil {
			r.nesting[list] = max(r.nesting[list], 1+r.nesting[branch.List], 1+r.nesting[branch.ElseList])
		}
		action, isAction := node.(*parse.ActionNode)
		if !isAction || len(action.Pipe.Decl) > 0 {
			continue
		}
		if space := constantSpace(action.Pipe); space != "" {
			text := &parse.TextNode{NodeType: parse.NodeText, Pos: action.Pos, Text: []byte(space)}
			list.Nodes[i] = text
			r.text(text)
		} else {
			line := number(action.Pos, r.line(action))
			action.Pipe.Cmds = append(action.Pipe.Cmds, sandbox.Command(printHook, action.Pos, line))
		}
	}
	if r.nesting[list] == maxNesting+1 {
		r.refuse(list, refusef("nesting is past the limit of %d levels", maxNesting))
	}
}

func (r *rewriter) text(node *parse.TextNode) {
	if len(node.Text) > 0 {
		r.template.textLines[&node.Text[0]] = r.line(node)
	}
}

// constantSpace returns the text of an action such as {{ "\n" }}, which is layout and not a value.
func constantSpace(pipe *parse.PipeNode) string {
	if len(pipe.Cmds) == 1 && len(pipe.Cmds[0].Args) == 1 {
		if constant, ok := pipe.Cmds[0].Args[0].(*parse.StringNode); ok && strings.Trim(constant.Text, layout) == "" {
			return constant.Text
		}
	}
	return ""
}

// addHooks has the sandbox weigh the operands of Go's comparisons and the results of methods.
func addHooks(pipe *parse.PipeNode) {
	var commands []*parse.CommandNode
	for i, cmd := range pipe.Cmds {
		_, isFunction := cmd.Args[0].(*parse.IdentifierNode)
		if calls(cmd, "eq", "ne", "lt", "le", "gt", "ge") {
			for j, arg := range cmd.Args[1:] {
				cmd.Args[j+1] = sandbox.Pipe(sandbox.Command(compareHook, arg.Position(), arg))
			}
			if i > 0 {
				commands = append(commands, sandbox.Command(compareHook, cmd.Pos))
			}
		}
		commands = append(commands, cmd)
		if !isFunction && (i > 0 || len(cmd.Args) > 1) {
			commands = append(commands, sandbox.Command(methodHook, cmd.Pos))
		}
	}
	pipe.Cmds = commands
}

// fields refuses the one method within a template's reach that reads the environment.
func (r *rewriter) fields(node parse.Node, names []string) {
	if slices.Contains(names, "Local") && !slices.Contains(names, "Data") {
		r.refuse(node, refusef(".Local would read the machine's time zone; for a key of that name, use index"))
	}
}

func number(pos parse.Pos, n int) *parse.NumberNode {
	return &parse.NumberNode{NodeType: parse.NodeNumber, Pos: pos, IsInt: true, Int64: int64(n), Text: strconv.Itoa(n)}
}

// isAbsent reports whether value is what a missing key or an unset field gives.
func isAbsent(value any) bool {
	v := reflect.ValueOf(value)
	return !v.IsValid() || v.Kind() == reflect.Pointer && v.IsNil()
}
