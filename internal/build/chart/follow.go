package chart

import (
	"maps"
	"text/template/parse"
)

// follower follows given values through every branch of one chart's templates, without running them.
// Where it loses a value from sight, it takes all of it to be read.
type follower struct {
	// values is the chart's .Values, and subcharts its .Subcharts.
	values, subcharts flow
	// defined has the templates of all charts, by name.
	defined map[string][]*parse.Tree
	// followed has the name and the argument of each call that has been followed, and calls counts them by name.
	followed map[string]bool
	calls    map[string]int
}

// A template that is called with more arguments than this, as a recursive one can be, takes the rest whole.
const maxArguments = 500

// frame is the state of a template at one of its nodes.
type frame struct {
	dot       flow
	variables map[string]*flow
	inLoop    bool
}

func (f frame) inner() frame {
	f.variables = maps.Clone(f.variables)
	return f
}

func (r *follower) call(name string, argument flow) {
	if r.calls[name] > maxArguments {
		argument.useWhole()
		argument = flow{}
	}
	if key := name + argument.String(); !r.followed[key] {
		r.followed[key] = true
		r.calls[name]++
		for _, tree := range r.defined[name] {
			r.list(frame{dot: argument, variables: map[string]*flow{"$": new(argument)}}, tree.Root)
		}
	}
}

func (r *follower) list(f frame, list *parse.ListNode) {
	if list == nil {
		return
	}
	for _, node := range list.Nodes {
		switch node := node.(type) {
		case *parse.ActionNode:
			if result := r.pipe(f, node.Pipe); len(node.Pipe.Decl) == 0 {
				result.useWhole()
			}
		case *parse.TemplateNode:
			r.call(node.Name, r.pipe(f, node.Pipe))
		case *parse.IfNode:
			r.branch(f.inner(), &node.BranchNode)
		case *parse.WithNode:
			r.branch(f.inner(), &node.BranchNode)
		case *parse.RangeNode:
			r.branch(f.inner(), &node.BranchNode)
		}
	}
}

func (r *follower) branch(f frame, node *parse.BranchNode) {
	result := r.pipe(f, node.Pipe)
	body := f.inner()
	switch node.NodeType {
	case parse.NodeWith:
		body.dot = result
	case parse.NodeRange:
		body.dot, body.inLoop = result.each(), true
		var value flow // the first of two variables is a key
		for i, variable := range node.Pipe.Decl {
			if i == len(node.Pipe.Decl)-1 {
				value = body.dot
			}
			body.variables[variable.Ident[0]] = new(value)
		}
	}
	r.list(body, node.List)
	r.list(f, node.ElseList)
}

func (r *follower) pipe(f frame, pipe *parse.PipeNode) (result flow) {
	if pipe == nil {
		return flow{}
	}
	var piped []operand
	for _, command := range pipe.Cmds {
		var args []operand
		for _, arg := range command.Args[1:] {
			args = append(args, operand{r.operand(f, arg), arg})
		}
		if name, isCall := command.Args[0].(*parse.IdentifierNode); isCall {
			result = r.function(name.Ident, append(args, piped...))
		} else {
			result = r.operand(f, command.Args[0])
		}
		piped = []operand{{result, command.Args[0]}}
	}
	for _, variable := range pipe.Decl {
		switch held := f.variables[variable.Ident[0]]; {
		case !pipe.IsAssign || held == nil:
			f.variables[variable.Ident[0]] = new(result)
		case f.inLoop: // the next turn may use it at a node that has been passed
			result.useWhole()
		default:
			*held = either(*held, result)
		}
	}
	return result
}

// operand is an argument of a function, and the node that it is written as.
type operand struct {
	flow
	node parse.Node
}

// constant returns a key or an index that is written out.
func (o operand) constant() (string, bool) {
	switch node := o.node.(type) {
	case *parse.StringNode:
		return node.Text, true
	case *parse.NumberNode:
		return node.Text, true
	default:
		return "", false
	}
}

func (r *follower) operand(f frame, node parse.Node) (result flow) {
	switch node := node.(type) {
	case *parse.DotNode, *parse.FieldNode:
		result = f.dot
	case *parse.VariableNode:
		if held := f.variables[node.Ident[0]]; held != nil {
			result = *held
		}
	case *parse.ChainNode:
		result = r.operand(f, node.Node)
	case *parse.PipeNode:
		result = r.pipe(f, node)
	case *parse.StringNode:
		r.text(node.Text)
	}
	for _, field := range fieldsOf(node) {
		result = r.field(result, field)
	}
	return result
}

// field takes whatever has .Values for the chart's context, so that no way of passing that on needs to be followed.
func (r *follower) field(of flow, name string) flow {
	switch name {
	case "Values":
		return either(of.at(name), r.values)
	case "Subcharts":
		return r.subcharts
	case "AsMap":
		return of
	case "YAML", "Table", "PathValue":
		of.useWhole()
	}
	return of.at(name)
}
