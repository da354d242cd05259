package chart

import (
	"slices"
	"text/template/parse"

	"github.com/gobwas/glob"

	"github.com/strata-krm/strata/internal/edit/sandbox"
	"github.com/strata-krm/strata/internal/finding"
)

// Reads is what a render asked of its cluster and of the chart's files.
type Reads struct {
	kubeVersion string
	// apis is the list that it saw, of which builtIn came from Kubernetes and own from the chart's crds/.
	apis, builtIn, own []string
	// asked has the APIs that it looked for. With wholeList, any other may matter too.
	asked     map[string]bool
	wholeList bool

	files, globs map[string]bool
	lookups      map[finding.ID][]Object
	// random is set if it called for randomness, and so holds only in its draw.
	random bool
	draw   Draw
}

// noteFunction stands around the argument of a method, so that .Has "v1" becomes .Has (_note "Has" "v1").
const noteFunction = "_note"

func (r *Reads) note(method string, argument any) any {
	if text, ok := argument.(string); ok {
		switch method {
		case "Has":
			r.asked[text] = true
		case "Glob":
			r.globs[text] = true
		default:
			r.files[text] = true
		}
	}
	return argument
}

func (r *Reads) add(parsed *source) {
	r.wholeList = r.wholeList || parsed.listsAPIs
	for _, call := range parsed.namedFiles {
		r.note(call.method, call.argument)
	}
}

// File reports whether the templates read, or name for reading, a file of the chart.
func (r Reads) File(name string) bool {
	for pattern := range r.globs {
		// Helm takes a pattern that is not valid for every file.
		if compiled, err := glob.Compile(pattern, '/'); err != nil || compiled.Match(name) {
			return true
		}
	}
	return r.files[name]
}

// source is a parsed template, in which the calls that Reads needs are marked.
type source struct {
	*sandbox.Text
	err error
	// listsAPIs says that it uses .Capabilities.APIVersions for more than its method Has.
	listsAPIs bool
	// namedFiles has the calls of .Files with a constant, which count even in a branch that is not taken.
	namedFiles []methodCall
}

type methodCall struct{ method, argument string }

func parseSource(name, text string) *source {
	s := &source{}
	if s.Text, s.err = helmLanguage().Parse(name, text); s.err != nil {
		return s
	}
	s.Walk(func(node parse.Node) {
		s.listsAPIs = s.listsAPIs || isAPIList(node)
		if node, ok := node.(*parse.PipeNode); ok {
			for i := 0; i < len(node.Cmds); i++ {
				i += s.mark(node, i)
			}
		}
	})
	return s
}

// mark makes a command note what it asks for. It returns how many commands it has put before it.
func (s *source) mark(pipe *parse.PipeNode, i int) int {
	command := pipe.Cmds[i]
	method, args := lastField(command.Args[0]), command.Args[1:]
	if isCallOf(command, "has") || isCallOf(command, "mustHas") {
		var list parse.Node = command
		if len(args) == 2 {
			list = args[1]
		} else if i > 0 {
			list = pipe.Cmds[i-1].Args[0]
		}
		if len(args) > 0 && isAPIList(list) {
			args[0] = sandbox.Pipe(note("Has", command.Pos, args[0]))
		}
		return 0
	}
	switch {
	case !slices.Contains([]string{"Has", "Get", "GetBytes", "Lines", "Glob"}, method):
	case len(args) == 0 && i > 0:
		pipe.Cmds = slices.Insert(pipe.Cmds, i, note(method, command.Pos))
		return 1
	case len(args) != 1:
	case method != "Has" && args[0].Type() == parse.NodeString:
		s.namedFiles = append(s.namedFiles, methodCall{method, args[0].(*parse.StringNode).Text})
	default:
		args[0] = sandbox.Pipe(note(method, command.Pos, args[0]))
	}
	return 0
}

func note(method string, at parse.Pos, args ...parse.Node) *parse.CommandNode {
	name := &parse.StringNode{NodeType: parse.NodeString, Pos: at, Quoted: `"` + method + `"`, Text: method}
	return sandbox.Command(noteFunction, at, append([]parse.Node{name}, args...)...)
}

func isCallOf(command *parse.CommandNode, function string) bool {
	name, ok := command.Args[0].(*parse.IdentifierNode)
	return ok && name.Ident == function
}

func isAPIList(node parse.Node) bool {
	if inner, ok := node.(*parse.PipeNode); ok && len(inner.Cmds) == 1 {
		node = inner.Cmds[0].Args[0]
	}
	return lastField(node) == "APIVersions"
}

// fieldsOf returns the fields that a node selects: b and c of $a.b.c.
func fieldsOf(node parse.Node) []string {
	switch node := node.(type) {
	case *parse.FieldNode:
		return node.Ident
	case *parse.VariableNode:
		return node.Ident[1:]
	case *parse.ChainNode:
		return node.Field
	default:
		return nil
	}
}

func lastField(node parse.Node) string {
	if fields := fieldsOf(node); len(fields) > 0 {
		return fields[len(fields)-1]
	}
	return ""
}
