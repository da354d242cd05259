package patch

import (
	"bytes"
	"encoding/json"
	"errors"
	"slices"
	"sort"
	"strconv"
	"strings"

	jsonpatch "github.com/evanphx/json-patch/v5"
	"sigs.k8s.io/kustomize/kyaml/yaml"

	"github.com/strata-krm/strata/internal/yaml/tree"
)

// Each copy operation can double a document.
const maxCopiedBytes = 16 << 20

// mergePatch applies RFC 7386.
func mergePatch(resource, patch *yaml.Node, result *Result) (any, error) {
	// In a Strata config, a directive is meant for the conf or the patch that holds it.
	passesThemOn := strings.HasPrefix(tree.Text(resource, "apiVersion"), "strata.krm/")
	tree.Walk(patch, func(n *yaml.Node) {
		for key := range tree.Pairs(n) {
			if isDirective(key.Value) && !passesThemOn {
				result.Warnings = append(result.Warnings, tree.Errorf(key, tree.Keys(key.Value),
					"a custom resource takes a merge patch, in which this is a field like any other; "+
						"use a JSON patch to edit a list"))
			}
		}
	})
	merged, err := jsonpatch.MergePatch([]byte(tree.JSON(resource)), []byte(tree.JSON(patch)))
	if err != nil {
		return nil, tree.Errorf(patch, "", "the merge patch cannot be applied: %v", err)
	}
	return decodeJSON(merged)
}

// jsonPatch applies RFC 6902.
func jsonPatch(resource, patch *yaml.Node) (any, error) {
	var operations jsonpatch.Patch
	var faults []error
	for _, element := range patch.Content {
		operation, err := operationOf(element)
		operations, faults = append(operations, operation), append(faults, err)
	}
	if err := errors.Join(faults...); err != nil {
		return nil, err
	}

	document := []byte(escapedJSON(resource))
	options := jsonpatch.NewApplyOptions()
	options.AccumulatedCopySizeLimit = maxCopiedBytes
	apply := func(count int) (patched []byte, err error) {
		defer refuseOnPanic(&err, patch)
		return operations[:count].ApplyWithOptions(document, options)
	}
	patched, err := apply(len(operations))
	if err == nil {
		value, err := decodeJSON(patched)
		return unescapeKeys(value), err
	}
	failed := patch.Content[sort.Search(len(operations)-1, func(i int) bool {
		_, err := apply(i + 1)
		return err != nil
	})]
	return nil, tree.Errorf(failed, "", "cannot %s %s: %s", tree.Text(failed, "op"), tree.Text(failed, "path"),
		causeOf(err))
}

func operationOf(element *yaml.Node) (jsonpatch.Operation, error) {
	op := tree.Text(element, "op")
	var needed []string
	switch op {
	case "add", "replace", "test":
		needed = []string{"path", "value"}
	case "move", "copy":
		needed = []string{"path", "from"}
	case "remove":
		needed = []string{"path"}
	default:
		return nil, tree.Errorf(element, "op",
			"a list is a JSON patch, so each element needs an op: add, remove, replace, move, copy or test")
	}

	operation := jsonpatch.Operation{}
	set := func(key string, value *yaml.Node) {
		raw := json.RawMessage(escapedJSON(value))
		operation[key] = &raw
	}
	for _, key := range needed {
		value := tree.Get(element, key)
		if value == nil {
			return nil, tree.Errorf(element, tree.Keys(key), "is missing from this %s operation", op)
		}
		if key != "value" && (!tree.IsString(value) || value.Value != "" && value.Value[0] != '/') {
			return nil, tree.Errorf(value, tree.Keys(key), "must be a JSON pointer, such as /spec/replicas")
		}
		if key != "value" {
			value = tree.String(escapePointer(value.Value))
		}
		set(key, value)
	}
	// kubectl and Fleet let replace set a field that is absent, which is what add does in a map.
	if tokens := pointerTokens(element); op == "replace" && len(tokens) > 0 && !isIndex(tokens[len(tokens)-1]) {
		op = "add"
	}
	set("op", tree.String(op))
	return operation, nil
}

func pointerTokens(operation *yaml.Node) []string { return Pointer(tree.Text(operation, "path")) }

// Pointer returns the keys and positions that a JSON pointer names.
func Pointer(text string) []string {
	tokens := strings.Split(text, "/")[1:]
	for i, token := range tokens {
		tokens[i] = strings.ReplaceAll(strings.ReplaceAll(token, "~1", "/"), "~0", "~")
	}
	return tokens
}

// pointerKeys returns the keys of maps on an operation's path.
func pointerKeys(operation *yaml.Node) tree.Path {
	return tree.Keys(slices.DeleteFunc(pointerTokens(operation), isIndex)...)
}

func isIndex(token string) bool {
	_, err := strconv.Atoi(token)
	return err == nil || token == "-"
}

// causeOf words the library's error, whose own text can hold values.
func causeOf(err error) string {
	var tooLarge *jsonpatch.AccumulatedCopySizeError
	switch {
	case errors.Is(err, jsonpatch.ErrTestFailed):
		return "the value there is another"
	case errors.Is(err, jsonpatch.ErrInvalidIndex):
		return "the list has no such index"
	case errors.As(err, &tooLarge):
		return "copies are past the limit of 16 MiB"
	default:
		return "the resource has no such field"
	}
}

func decodeJSON(text []byte) (value any, err error) {
	decoder := json.NewDecoder(bytes.NewReader(text))
	decoder.UseNumber()
	if decoder.Decode(&value) != nil {
		return nil, tree.Errorf(nil, "", "the patch does not leave a resource")
	}
	return value, nil
}

// refuseOnPanic turns the libraries' panics on odd shapes into a refusal.
func refuseOnPanic(err *error, patch *yaml.Node) {
	if recover() != nil {
		*err = tree.Errorf(patch, "", "the patch does not fit the shape of the resource")
	}
}
