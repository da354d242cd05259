package backref

import "slices"

// The built-in table is made of literals alone, so that the linker lays it out
// and nothing is built at start-up. docs/reference/references.md describes it to users.

const anyGroup = "*"

// anyGroupKey as a groupKey takes the group from whichever of apiGroup, group and apiVersion is there.
const anyGroupKey = "*"

// referrer gives the fields of some kinds in one API group.
type referrer struct {
	group  string
	kinds  []string // nil for all
	fields []field
}

// field says what lies at a path. It has one of to, has and anywhere.
type field struct {
	// path is in the syntax of extra rules, and may also hold "*" for any key.
	path string
	to   *target
	use  use
	has  []field
	// anywhere are fields at any depth below path. Their first key may list several, as "a|b",
	// and one that starts with "*" matches by its ending. Of two that reach one field, the outer or earlier holds.
	anywhere []field
}

// target says what a name refers to.
type target struct {
	// group and kind hold unless a sibling field says otherwise. With no kind at all, the field is no reference.
	group, kind string
	// These name the sibling fields that state the target. A groupKey "apiVersion" holds a version too.
	groupKey, kindKey, namespaceKey string
	// when gives the kind if a sibling field has a certain value.
	when     condition
	kindFrom kindSource
	form     form
	// usualNamespace is set where a controller's installation decides the namespace, and is its default.
	usualNamespace string
	// caution is a warning for when the reference is rewritten.
	caution string
	// kustomize says how kustomize's own fixing of references misreads the field.
	kustomize misreading
}

type condition struct{ key, value, kind string }

// misreading gives the kinds that kustomize takes a name for whatever the sibling fields say.
type misreading struct {
	kinds            []string
	ignoresNamespace bool
}

type kindSource int

const (
	fromTable     kindSource = iota
	fromResources            // the apiGroups and resources of an RBAC rule
	fromPolicy               // the paramKind of the policy that a binding names
)

type form int

const (
	plainName     form = iota
	qualifiedName      // name, or namespace/name
	hostName           // name, or name.namespace[.svc[.zone]]
)

// The targets of extra rules, which bring their own kinds: a bare name, and the name field of a map.
var (
	extraName   = &target{}
	extraObject = &target{namespaceKey: "namespace"}
)

// A field that looks like a reference and is none: by the table, where an extra rule may still make it one,
// and by an extra rule.
var (
	noReference = &target{}
	silenced    = &target{}
)

func builtIn(group, kind string) []field {
	for _, family := range [...][]referrer{workloads, kubernetes, traffic, traefik, secretManagers, operations, operators} {
		for i := range family {
			if r := &family[i]; r.group == group || r.group == anyGroup {
				if r.kinds == nil || slices.Contains(r.kinds, kind) {
					return r.fields
				}
			}
		}
	}
	return nil
}
