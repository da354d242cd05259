package project

import (
	"errors"
	"fmt"
	"io/fs"
	"os"
	"path"
	"path/filepath"
	"strconv"
	"strings"

	"sigs.k8s.io/kustomize/kyaml/yaml"

	"github.com/strata-krm/strata/internal/yaml/tree"
)

// Key describes a flag, whose name is a key of the file.
type Key struct {
	Name, Usage    string
	IsList, IsBool bool
	Scope          Scope
	// PathAt, if it is set, returns where a path starts in a value, or -1 if that has none.
	PathAt func(value string) int
	// Check, if it is set, refuses a value that is wrong whatever the files hold.
	Check func(value string) error
}

// Scope says where a flag may be set.
type Scope int

// The scopes.
const (
	// Anywhere includes an estate.
	Anywhere Scope = iota
	// WholeRun is the top of the file.
	WholeRun
	// CommandLine is for what shows secrets, reaches a cluster, writes, or picks what is checked.
	CommandLine
)

func (r reader) values(key Key, value *yaml.Node, at tree.Path) (values []string, err error) {
	elements := []*yaml.Node{value}
	if key.IsList {
		elements = elementsOf(value)
	}
	for i, element := range elements {
		field := at
		if element != value {
			field = at.Index(i)
		}
		text, fault := r.value(key, element)
		if fault != nil {
			err = errors.Join(err, tree.Errorf(element, field, "%v", fault))
		}
		values = append(values, text)
	}
	return values, err
}

func (r reader) value(key Key, n *yaml.Node) (string, error) {
	truth, isBool := tree.Value(n).(bool)
	switch {
	case key.IsBool && isBool:
		return strconv.FormatBool(truth), nil
	case key.IsBool:
		return "", fmt.Errorf("must be true or false, not %s", tree.Shape(n))
	case strings.HasPrefix(n.Tag, "!") && !strings.HasPrefix(n.Tag, "!!"):
		return "", errors.New("YAML takes this for a tag; put a value that starts with ! in quotes")
	case !tree.IsScalar(n) || tree.IsNull(n):
		return "", fmt.Errorf("must be text, not %s; put a value that starts with { or [ in quotes", tree.Shape(n))
	}
	if key.Check != nil {
		if err := key.Check(n.Value); err != nil {
			return "", err
		}
	}
	if key.PathAt != nil && key.PathAt(n.Value) >= 0 {
		return n.Value, r.refuseOutside(n.Value[key.PathAt(n.Value):])
	}
	return n.Value, nil
}

// refuseOutside refuses a path that leads out of the directory, or holds a link that does. It need not exist.
func (r reader) refuseOutside(name string) error {
	if !filepath.IsLocal(name) {
		return fmt.Errorf("%q is not a path inside the project's directory", name)
	}
	root, err := os.OpenRoot(r.dir)
	if err != nil {
		return err
	}
	defer root.Close()
	return fs.WalkDir(root.FS(), path.Clean(filepath.ToSlash(name)), func(at string, entry fs.DirEntry, err error) error {
		if err == nil && entry.Type()&fs.ModeSymlink != 0 {
			_, err = root.Stat(at)
		}
		if fault, isOfPath := errors.AsType[*fs.PathError](err); isOfPath && !errors.Is(err, fs.ErrNotExist) {
			return fmt.Errorf("%s cannot be used: %w", at, fault.Err)
		}
		return nil
	})
}
