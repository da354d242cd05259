package chart

import (
	"maps"
	"regexp"
	"slices"
	"strconv"
	"strings"
)

func (r *follower) index(of flow, keys ...operand) flow {
	for _, key := range keys {
		if name, ok := key.constant(); ok {
			of = r.field(of, name)
		} else {
			of = of.each()
		}
	}
	return of
}

// function returns what a call may give. A function that is not listed takes its arguments whole.
func (r *follower) function(name string, args []operand) (result flow) {
	if len(args) == 0 {
		return flow{}
	}
	first, last := args[0], args[len(args)-1]
	switch name {
	case "include":
		r.include(first, last.flow)
	case "index", "get":
		return r.index(first.flow, args[1:]...)
	case "hasKey":
		r.index(first.flow, args[1:]...)
	case "dig":
		keys := max(len(args)-2, 0)
		return either(r.index(last.flow, args[:keys]...), args[keys].flow)
	case "first", "last", "mustFirst", "mustLast":
		return first.each()
	case "keys":
		either(flowsOf(args)...).each()
	case "not", "empty", "len", "all", "any", "kindIs", "kindOf", "typeIs", "typeOf", "typeIsLike":
	case "and", "or", "default", "coalesce", "ternary", "required", "deepCopy", "mustDeepCopy", "omit", "unset":
		return either(flowsOf(args)...)
	case "set", "merge", "mergeOverwrite", "mustMerge", "mustMergeOverwrite":
		either(flowsOf(args[1:])...).useWhole()
		return first.flow
	case "list", "tuple":
		for i, element := range args {
			result.put(strconv.Itoa(i), element.flow)
		}
	case "dict":
		return r.dict(args)
	default:
		either(flowsOf(args)...).useWhole()
	}
	return result
}

func flowsOf(args []operand) []flow {
	flows := make([]flow, len(args))
	for i, arg := range args {
		flows[i] = arg.flow
	}
	return flows
}

func (r *follower) dict(args []operand) (made flow) {
	for pair := range slices.Chunk(args, 2) {
		value := pair[len(pair)-1].flow
		switch key, ok := pair[0].constant(); {
		case !ok:
			value.useWhole()
		case key != "Values" || value.String() != r.values.String(): // field finds the chart's own anyway
			made.put(key, value)
		}
	}
	return made
}

func (r *follower) include(name operand, argument flow) {
	if constant, ok := name.constant(); ok {
		r.call(constant, argument)
		return
	}
	argument.useWhole()
	if !strings.Contains(name.node.String(), "BasePath") { // with that, it is one of the files, which are all followed
		for _, defined := range slices.Sorted(maps.Keys(r.defined)) {
			r.call(defined, flow{})
		}
	}
}

var (
	valueInText = regexp.MustCompile(`\.Values((?:\.\w+)*)`)
	callInText  = regexp.MustCompile(`\b(?:include|template)\s+\\?"([^"\\]+)`)
)

// text follows what may be handed to tpl. It is not parsed, since charts join such texts first.
func (r *follower) text(text string) {
	if !strings.Contains(text, "{{") {
		return
	}
	for _, match := range valueInText.FindAllStringSubmatch(text, -1) {
		r.values.at(strings.Split(match[1], ".")[1:]...).useWhole()
	}
	for _, match := range callInText.FindAllStringSubmatch(text, -1) {
		r.call(match[1], flow{})
	}
}
