// Package template runs the Go templates of ManagedResources, and keeps three
// promises that text/template does not: a printed value stays text, a run ends
// within its limits, and no error holds a value.
//
// Its errors are of type finding.Finding, and count lines in the template.
package template

import (
	"errors"
	"maps"
	"reflect"
	"slices"
	"strconv"
	"strings"
	"text/template/parse"

	"github.com/strata-krm/strata/internal/finding"
)

// These bound the stack, both in text/template's parser and while it runs.
const (
	maxActions = 100_000
	maxNesting = 512
	maxCalls   = 200
)

const rootName = "literal"

// The functions that Parse adds calls to. A template cannot name them.
const (
	printHook   = "_print"
	enterHook   = "_enter"
	leaveHook   = "_leave"
	methodHook  = "_method"
	compareHook = "_compare"
)

// Template is a parsed template. It is safe for concurrent use.
type Template struct {
	trees     map[string]*parse.Tree
	functions map[string]function // those that it calls
	textLines map[*byte]int       // the line on which each stretch of plain text starts
	mutates   bool                // it calls a function that changes a map
}

// Parse parses text, and refuses a function that does not exist even where no run would reach it.
func Parse(text string) (*Template, error) {
	if strings.Count(text, "{{") > maxActions {
		return nil, refusef("the template is past the limit of %d actions", maxActions)
	}
	t := &Template{trees: map[string]*parse.Tree{}, functions: map[string]function{}, textLines: map[*byte]int{}}
	root := parse.New(rootName)
	root.Mode = parse.SkipFuncCheck
	if _, err := root.Parse(text, "", "", t.trees); err != nil {
		return nil, parseError(err)
	}
	available, err := allowedFunctions()
	if err != nil {
		return nil, err
	}
	r := rewriter{template: t, available: available}
	for offset := range len(text) {
		if text[offset] == '\n' {
			r.newlines = append(r.newlines, offset)
		}
	}
	for _, name := range slices.Sorted(maps.Keys(t.trees)) {
		body := t.trees[name].Root
		r.list(body, 0)
		body.Nodes = slices.Concat([]parse.Node{action(body.Pos, enterHook)}, body.Nodes,
			[]parse.Node{action(body.Pos, leaveHook)})
	}
	if err := errors.Join(r.faults...); err != nil {
		return nil, err
	}
	return t, nil
}

// rewriter checks the parse trees and adds the hooks to them, as html/template adds its escapers.
type rewriter struct {
	template  *Template
	available map[string]function
	newlines  []int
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

func (r *rewriter) list(list *parse.ListNode, depth int) {
	if list == nil {
		return
	}
	if depth > maxNesting {
		r.refuse(list, refusef("nesting is past the limit of %d levels", maxNesting))
		return
	}
	for i, node := range list.Nodes {
		switch node := node.(type) {
		case *parse.TextNode:
			r.text(node)
		case *parse.ActionNode:
			if space := constantSpace(node.Pipe); space != "" {
				text := &parse.TextNode{NodeType: parse.NodeText, Pos: node.Pos, Text: []byte(space)}
				list.Nodes[i] = text
				r.text(text)
			} else if r.pipe(node.Pipe); len(node.Pipe.Decl) == 0 {
				node.Pipe.Cmds = append(node.Pipe.Cmds, command(node.Pos, printHook, number(node.Pos, r.line(node))))
			}
		case *parse.IfNode:
			r.branch(&node.BranchNode, depth)
		case *parse.WithNode:
			r.branch(&node.BranchNode, depth)
		case *parse.RangeNode:
			r.branch(&node.BranchNode, depth)
			// Every turn then writes, if only nothing, and a write can stop the run.
			node.List.Nodes = slices.Insert(node.List.Nodes, 0, parse.Node(&parse.TextNode{
				NodeType: parse.NodeText, Pos: node.Pos,
			}))
		case *parse.TemplateNode:
			if r.pipe(node.Pipe); r.template.trees[node.Name] == nil {
				r.refuse(node, refusef("the template %q is not defined", node.Name))
			}
		}
	}
}

func (r *rewriter) text(node *parse.TextNode) {
	if len(node.Text) > 0 {
		r.template.textLines[&node.Text[0]] = r.line(node)
	}
}

// constantSpace returns the text of an action such as {{ "\n" }}, which is layout and not a value.
func constantSpace(pipe *parse.PipeNode) string {
	if len(pipe.Decl) == 0 && len(pipe.Cmds) == 1 && len(pipe.Cmds[0].Args) == 1 {
		if constant, ok := pipe.Cmds[0].Args[0].(*parse.StringNode); ok && strings.Trim(constant.Text, layout) == "" {
			return constant.Text
		}
	}
	return ""
}

func (r *rewriter) branch(node *parse.BranchNode, depth int) {
	r.pipe(node.Pipe)
	r.list(node.List, depth+1)
	r.list(node.ElseList, depth+1)
}

func (r *rewriter) pipe(pipe *parse.PipeNode) {
	if pipe == nil {
		return
	}
	var commands []*parse.CommandNode
	for i, cmd := range pipe.Cmds {
		for _, arg := range cmd.Args {
			r.operand(arg)
		}
		called, isFunction := cmd.Args[0].(*parse.IdentifierNode)
		// eq and ne format what they cannot compare into their error, however large it is.
		if isFunction && (called.Ident == "eq" || called.Ident == "ne") {
			for j, arg := range cmd.Args[1:] {
				cmd.Args[j+1] = pipeOf(command(arg.Position(), compareHook, arg))
			}
			if i > 0 {
				commands = append(commands, command(cmd.Pos, compareHook))
			}
		}
		commands = append(commands, cmd)
		if !isFunction && (i > 0 || len(cmd.Args) > 1) {
			commands = append(commands, command(cmd.Pos, methodHook))
		}
	}
	pipe.Cmds = commands
}

func (r *rewriter) operand(node parse.Node) {
	switch node := node.(type) {
	case *parse.PipeNode:
		r.pipe(node)
	case *parse.ChainNode:
		r.operand(node.Node)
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

// fields refuses the one method within a template's reach that reads the environment.
func (r *rewriter) fields(node parse.Node, names []string) {
	if slices.Contains(names, "Local") && !slices.Contains(names, "Data") {
		r.refuse(node, refusef(".Local would read the machine's time zone; for a key of that name, use index"))
	}
}

func command(pos parse.Pos, name string, args ...parse.Node) *parse.CommandNode {
	return &parse.CommandNode{
		NodeType: parse.NodeCommand, Pos: pos,
		Args: append([]parse.Node{parse.NewIdentifier(name).SetPos(pos)}, args...),
	}
}

func pipeOf(cmd *parse.CommandNode) *parse.PipeNode {
	return &parse.PipeNode{NodeType: parse.NodePipe, Pos: cmd.Pos, Cmds: []*parse.CommandNode{cmd}}
}

func action(pos parse.Pos, name string) *parse.ActionNode {
	return &parse.ActionNode{NodeType: parse.NodeAction, Pos: pos, Pipe: pipeOf(command(pos, name))}
}

func number(pos parse.Pos, n int) *parse.NumberNode {
	return &parse.NumberNode{NodeType: parse.NodeNumber, Pos: pos, IsInt: true, Int64: int64(n), Text: strconv.Itoa(n)}
}

// isAbsent reports whether value is what a missing key or an unset field gives.
func isAbsent(value any) bool {
	v := reflect.ValueOf(value)
	return !v.IsValid() || v.Kind() == reflect.Pointer && v.IsNil()
}
