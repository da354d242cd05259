package inventory

import (
	"reflect"
	"slices"
	"strings"

	appsv1 "k8s.io/api/apps/v1"
	"sigs.k8s.io/kustomize/kyaml/yaml"

	"github.com/strata-krm/strata/internal/yaml/tree"
)

// place is where a string stands in an entry, which tells who will read it.
type place struct {
	// section is the entry's own key, such as conf or patch.
	section string
	// keys lead from there to the string. In a JSON patch, they start with those of the operation's path.
	keys  []string
	isKey bool
	// isOperation is set for an operation of a JSON patch, and isPointer for its path.
	isOperation, isPointer bool
}

const anyIndex = "-"

// below returns the place of a key's value in the map m, which stands at p.
func (p place) below(m *yaml.Node, key string) place {
	switch {
	case p.section == "":
		return place{section: key}
	case p.isOperation && key == "value":
		return place{section: p.section, keys: strings.Split(tree.Text(m, "path"), "/")[1:]}
	case p.isOperation:
		return place{isPointer: true}
	default:
		return place{section: p.section, keys: append(slices.Clip(p.keys), key)}
	}
}

func (p place) inList() place {
	if p.section == "patch" && len(p.keys) == 0 {
		return place{section: p.section, isOperation: true}
	}
	return p.below(nil, anyIndex)
}

// endsIn reports whether the last keys, less the indexes of lists, are these.
func (p place) endsIn(keys ...string) bool {
	isIndex := func(key string) bool { return strings.Trim(key, anyIndex+"0123456789") == "" }
	own := slices.DeleteFunc(slices.Clone(p.keys), isIndex)
	return len(own) >= len(keys) && slices.Equal(own[len(own)-len(keys):], keys)
}

// isExpanded reports whether the kubelet replaces $(NAME) in the string. It does not in a probe's or a hook's command.
func (p place) isExpanded() bool {
	return p.section == "env" || p.section == "args" || p.section == "patch" && !p.endsIn("exec", "command") &&
		(p.endsIn("command") || p.endsIn("args") || p.endsIn("env", "value") || p.endsIn("subPathExpr"))
}

func (p place) isPath() bool {
	return p.section == "patch" &&
		(p.endsIn("path") || p.endsIn("mountPath") || p.endsIn("subPath") || p.endsIn("subPathExpr"))
}

// isWholeFile reports whether the string is all the text of a file.
func (p place) isWholeFile() bool {
	return p.section == "conf" && (len(p.keys) == 1 || len(p.keys) == 2 && p.keys[1] == "$create")
}

// isFileText reports whether the string goes into a file as it is, where a setting's value would be quoted.
func (p place) isFileText() bool {
	return p.isWholeFile() ||
		p.section == "conf" && (len(p.keys) == 2 && p.keys[1] == "$append" || p.endsIn("$edit", "with"))
}

// isSetting reports whether the string is the value of a variable, a flag or a file's setting, or an element of one.
func (p place) isSetting() bool {
	return (p.section == "env" || p.section == "args") && len(p.keys) > 0 ||
		p.section == "conf" && len(p.keys) > 1 && p.keys[1] != "$edit" && !p.isFileText()
}

func (p place) takesList() bool { return p.isSetting() || p.section == "patch" && len(p.keys) > 0 }

// fieldType returns the Go type of the DaemonSet's field that a patch sets, or nil if it is not known.
func (p place) fieldType() reflect.Type {
	if p.section != "patch" {
		return nil
	}
	t := reflect.TypeFor[appsv1.DaemonSet]()
	for _, key := range p.keys {
		switch t.Kind() {
		case reflect.Slice, reflect.Map:
			t = t.Elem()
		case reflect.Struct:
			t = fieldNamed(t, key)
		default:
			t = nil
		}
		if t == nil {
			return nil
		}
		if t.Kind() == reflect.Pointer {
			t = t.Elem()
		}
	}
	return t
}

func fieldNamed(of reflect.Type, name string) reflect.Type {
	for _, field := range reflect.VisibleFields(of) {
		if tag, _, _ := strings.Cut(field.Tag.Get("json"), ","); tag == name {
			return field.Type
		}
	}
	return nil
}
