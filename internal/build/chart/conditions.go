package chart

import (
	"reflect"
	"slices"
	"strconv"
	"strings"
	"text/template"
	"text/template/parse"
)

// addConditions finds `and (.Capabilities.APIVersions.Has "x") .Values.x.enabled`, by which many charts ask for the
// API of a feature that is switched off. It hands the note each later condition as where it starts and its
// fields, `. ".Values.x.enabled"`, since to evaluate one that `and` would skip could fail.
func addConditions(command *parse.CommandNode) {
	if !isCallOf(command, "and") {
		return
	}
	var conditions []parse.Node
	for _, arg := range slices.Backward(command.Args[1:]) {
		inner := onlyCommand(arg)
		if inner != nil && len(inner.Args) == 2 && lastField(inner.Args[0]) == "Has" {
			if noted := onlyCommand(inner.Args[1]); noted != nil && isCallOf(noted, noteFunction) {
				noted.Args = append(noted.Args, conditions...)
			}
		}
		if inner != nil && len(inner.Args) == 1 {
			arg = inner.Args[0]
		}
		fields := "." + strings.Join(fieldsOf(arg), ".")
		path := &parse.StringNode{NodeType: parse.NodeString, Pos: arg.Position(),
			Quoted: strconv.Quote(fields), Text: fields}
		switch arg := arg.(type) {
		case *parse.FieldNode:
			conditions = append(conditions, &parse.DotNode{NodeType: parse.NodeDot, Pos: arg.Pos}, path)
		case *parse.VariableNode:
			if arg.Ident[0] == "$" { // another may be declared only inside this command
				conditions = append(conditions,
					&parse.VariableNode{NodeType: parse.NodeVariable, Pos: arg.Pos, Ident: []string{"$"}}, path)
			}
		}
	}
}

func isCallOf(command *parse.CommandNode, function string) bool {
	name, ok := command.Args[0].(*parse.IdentifierNode)
	return ok && name.Ident == function
}

// onlyCommand returns what stands in parentheses, unless that is a longer pipeline.
func onlyCommand(node parse.Node) *parse.CommandNode {
	if pipe, ok := node.(*parse.PipeNode); ok && len(pipe.Cmds) == 1 {
		return pipe.Cmds[0]
	}
	return nil
}

// mayHold reports whether none of the conditions of addConditions is known to be false.
func mayHold(conditions []any) bool {
	for pair := range slices.Chunk(conditions, 2) {
		if isFalse(pair[0], strings.FieldsFunc(pair[1].(string), func(r rune) bool { return r == '.' })) {
			return false
		}
	}
	return true
}

func isFalse(value any, fields []string) bool {
	for _, field := range fields {
		dict := reflect.ValueOf(value)
		if dict.Kind() != reflect.Map || !dict.CanConvert(reflect.TypeFor[map[string]any]()) {
			return value == nil
		}
		value = dict.Convert(reflect.TypeFor[map[string]any]()).Interface().(map[string]any)[field]
	}
	truth, _ := template.IsTrue(value)
	return !truth
}
