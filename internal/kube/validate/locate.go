package validate

import (
	"cmp"
	"fmt"
	"slices"
	"strconv"
	"strings"

	"k8s.io/apimachinery/pkg/util/validation/field"

	"github.com/strata-krm/strata/internal/yaml/tree"
)

// aliases holds the fields that the server fills in from others before it validates.
var aliases = []struct{ kind, reported, written string }{
	{"CustomResourceDefinition", "spec.validation", "spec.versions[0].schema"}, // what all versions share is moved up
	{"CustomResourceDefinition", "spec.subresources", "spec.versions[0].subresources"},
	{"CustomResourceDefinition", "spec.additionalPrinterColumns", "spec.versions[0].additionalPrinterColumns"},
	{"CustomResourceDefinition", "spec.selectableFields", "spec.versions[0].selectableFields"},
	{"Secret", "data", "stringData"},
	{"Service", "spec.clusterIPs[0]", "spec.clusterIP"},
}

// wholeResource is how Kubernetes spells the empty path.
const wholeResource = "<nil>"

// locate finds the field that Kubernetes names by path, such as spec.ports[0].name or data[tls.key].
func (d *document) locate(path string) place {
	if path == wholeResource {
		return d.root
	}
	at := d.follow(path)
	for _, alias := range aliases {
		rest, fits := strings.CutPrefix(path, alias.reported)
		if !at.absent || !fits || alias.kind != d.kind.Kind {
			continue
		}
		if written := d.follow(alias.written + rest); !written.absent || d.kind == crdKind {
			return written
		}
	}
	return at
}

func (d *document) follow(path string) place {
	at := d.root
	for path = strings.TrimPrefix(path, "."); path != ""; path = strings.TrimPrefix(path, ".") {
		at, path = d.step(at, path)
	}
	return at
}

// step follows the first part of path. Kubernetes does not quote a key with dots, so it takes the longest that fits.
func (d *document) step(at place, path string) (next place, rest string) {
	inner, bracketed := strings.CutPrefix(path, "[")
	part, rest, _ := strings.Cut(inner, "]")
	if !bracketed {
		end := 1 + strings.IndexAny(path[1:]+".", ".[")
		part, rest = path[:end], path[end:]
	}
	next = place{path: at.path.Key(part), node: at.node, line: at.line, absent: true}
	index, err := strconv.Atoi(part)
	if err == nil && bracketed && (at.absent || !tree.IsMap(at.node)) {
		next.path = at.path.Index(index)
	}
	if at.absent {
		return next, rest
	}
	elements := d.elements(at)
	if name, keyed := strings.CutPrefix(part, "name="); keyed { // as server-side apply spells it
		hasName := func(p place) bool { return strconv.Quote(tree.Text(p.node, "name")) == name }
		index, err = slices.IndexFunc(elements, hasName), nil
	}
	if err == nil && 0 <= index && index < len(elements) {
		return elements[index], rest
	}
	byKey := d.entries(at).byKey
	for end := len(inner); end >= len(part); end-- {
		entry, fits := byKey[inner[:end]]
		tail := inner[end:]
		if fits && bracketed {
			tail, fits = strings.CutPrefix(tail, "]")
		}
		if fits && (tail == "" || tail[0] == '.' || tail[0] == '[') {
			return entry, tail
		}
	}
	return next, rest
}

// narrow locates err by the key or the value that it refuses too, since Kubernetes
// often names only the map of labels, or leaves a list's index out of the path.
func (d *document) narrow(err *field.Error) place {
	at, path := d.locate(err.Field), err.Field
	refused, scalar := refusedScalar(err)
	if !scalar || refused.IsZero() || err.Type == field.ErrorTypeTypeInvalid {
		return at
	}
	text := fmt.Sprint(refused)
	if !at.absent {
		return cmp.Or(d.entries(at).byKey[text], d.entries(at).byValue[text], at)
	}
	// The path went wrong at a list, if anywhere. Try each of its elements.
	list := path
	for strings.Contains(list, ".") && d.locate(list).absent {
		list = list[:strings.LastIndexByte(list, '.')]
	}
	for i := range tree.Items(at.node) {
		candidate := d.locate(fmt.Sprintf("%s[%d]%s", list, i, path[len(list):]))
		if !candidate.absent && tree.Text(candidate.node) == text {
			return candidate
		}
	}
	return at
}
