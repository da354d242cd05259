package sandbox

import (
	"maps"
	"reflect"
	"slices"
	"strings"
	"text/template"
	"text/template/parse"
)

// The functions that Parse puts into templates. No template can name them itself.
const (
	enterFunction  = "_enter"
	leaveFunction  = "_leave"
	outputFunction = "_output"
)

// Language is a dialect of Go's templates. It is safe for concurrent use.
type Language struct {
	functions               template.FuncMap
	left, right, missingKey string
}

// NewLanguage returns the dialect with these functions, delimiters and value of the option missingkey.
func NewLanguage(functions template.FuncMap, left, right, missingKey string) *Language {
	all := template.FuncMap{}
	maps.Copy(all, functions)
	maps.Copy(all, CommonFunctions())
	for name := range strings.FieldsSeq("and or not len index slice call eq ne lt le gt ge") {
		if all[name] == nil {
			all[name] = "built in" // the parser only asks whether a name is there
		}
	}
	return &Language{all, left, right, missingKey}
}

// Text is a parsed text, which any number of runs may share.
type Text struct {
	Name string
	// Trees has the text itself, under its Name, and each template that it defines.
	Trees map[string]*parse.Tree
	// calls has the names of the functions that it uses.
	calls []string
}

// Parse parses a text, and adds to it what lets a Run count and stop it.
func (l *Language) Parse(name, text string) (*Text, error) {
	trees, err := parse.Parse(name, text, l.left, l.right, l.functions)
	if err != nil {
		return nil, err
	}
	parsed := &Text{Name: name, Trees: trees}
	parsed.addMeters(l.functions)
	return parsed, nil
}

// AddMeters is the second half of Parse, for a caller that has parsed and rewritten the trees itself.
func (t *Text) AddMeters() { t.addMeters(nil) }

func (t *Text) addMeters(functions template.FuncMap) {
	var lists []*parse.ListNode
	t.Walk(func(node parse.Node) {
		switch node := node.(type) {
		case *parse.ListNode:
			lists = append(lists, node)
		case *parse.IdentifierNode:
			if !slices.Contains(t.calls, node.Ident) {
				t.calls = append(t.calls, node.Ident)
			}
		}
	})
	for _, list := range lists {
		list.Nodes = metered(list, functions)
	}
}

// metered returns the nodes of a list with an empty text before each that might print nothing.
// Go cannot interrupt a template, but one stops when a write fails.
func metered(list *parse.ListNode, functions template.FuncMap) []parse.Node {
	step := &parse.TextNode{NodeType: parse.NodeText, Pos: list.Pos}
	if len(list.Nodes) == 0 {
		return []parse.Node{step}
	}
	nodes := make([]parse.Node, 0, 2*len(list.Nodes))
	for _, node := range list.Nodes {
		switch node := node.(type) {
		case *parse.TextNode:
			nodes = append(nodes, node)
		case *parse.TemplateNode:
			nodes = append(nodes, action(enterFunction, node.Pos), node, action(leaveFunction, node.Pos))
		case *parse.ActionNode:
			if len(node.Pipe.Decl) > 0 {
				nodes = append(nodes, step)
			} else if !givesText(node.Pipe, functions) {
				node.Pipe.Cmds = append(node.Pipe.Cmds, Command(outputFunction, node.Pos))
			}
			nodes = append(nodes, node)
		default:
			nodes = append(nodes, step, node)
		}
	}
	return nodes
}

// givesText also holds for a hook, whose name starts with _ and which does its own printing.
func givesText(pipe *parse.PipeNode, functions template.FuncMap) bool {
	last, isCall := pipe.Cmds[len(pipe.Cmds)-1].Args[0].(*parse.IdentifierNode)
	if !isCall {
		return false
	}
	function := reflect.ValueOf(functions[last.Ident])
	return last.Ident[0] == '_' || function.Kind() == reflect.Func && function.Type().Out(0).Kind() == reflect.String
}

// Command returns a call of a function, for a pipeline of a parsed text.
func Command(function string, at parse.Pos, args ...parse.Node) *parse.CommandNode {
	name := parse.NewIdentifier(function).SetPos(at)
	return &parse.CommandNode{NodeType: parse.NodeCommand, Pos: at, Args: append([]parse.Node{name}, args...)}
}

// Pipe returns a pipeline of one command.
func Pipe(command *parse.CommandNode) *parse.PipeNode {
	return &parse.PipeNode{NodeType: parse.NodePipe, Pos: command.Pos, Cmds: []*parse.CommandNode{command}}
}

func action(function string, at parse.Pos) *parse.ActionNode {
	return &parse.ActionNode{NodeType: parse.NodeAction, Pos: at, Pipe: Pipe(Command(function, at))}
}

// Walk visits every node of the text, each after those below it.
func (t *Text) Walk(visit func(parse.Node)) {
	for _, name := range slices.Sorted(maps.Keys(t.Trees)) {
		walk(t.Trees[name].Root, visit)
	}
}

func walk(node parse.Node, visit func(parse.Node)) {
	if b := Branch(node); b != nil {
		walk(b.Pipe, visit)
		walk(b.List, visit)
		if b.ElseList != nil {
			walk(b.ElseList, visit)
		}
	}
	switch node := node.(type) {
	case *parse.ListNode:
		for _, inner := range node.Nodes {
			walk(inner, visit)
		}
	case *parse.PipeNode:
		for _, command := range node.Cmds {
			walk(command, visit)
		}
	case *parse.CommandNode:
		for _, arg := range node.Args {
			walk(arg, visit)
		}
	case *parse.ActionNode:
		walk(node.Pipe, visit)
	case *parse.ChainNode:
		walk(node.Node, visit)
	case *parse.TemplateNode:
		if node.Pipe != nil {
			walk(node.Pipe, visit)
		}
	}
	visit(node)
}

// Branch returns the parts of an if, a with or a range, and nil for any other node.
func Branch(node parse.Node) *parse.BranchNode {
	switch node := node.(type) {
	case *parse.IfNode:
		return &node.BranchNode
	case *parse.WithNode:
		return &node.BranchNode
	case *parse.RangeNode:
		return &node.BranchNode
	}
	return nil
}
