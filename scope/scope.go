// Package scope says which resources a config reaches, by the directory that it
// lies in, and where a resource that has no file goes. Paths use "/" on every system.
package scope

import (
	"path"
	"strings"
)

// Scope is the reach of one config. The zero value reaches everything.
type Scope struct {
	dir    string // "" at the root
	stem   string // the config's file name without its extension
	global bool
}

// Of returns the scope of the config at configPath: its directory and below, or
// its parent's if that directory is named "functions". A config with no path,
// or at the root, reaches everything.
func Of(configPath string) Scope {
	if configPath == "" {
		return Scope{}
	}
	dir, file := path.Split(clean(configPath))
	if dir = path.Clean(dir); path.Base(dir) == "functions" {
		dir = path.Dir(dir)
	}
	if dir == "." {
		dir = ""
	}
	return Scope{dir: dir, stem: strings.TrimSuffix(file, path.Ext(file))}
}

// Global returns s widened to everything. Its default paths stay where they were.
func (s Scope) Global() Scope {
	s.global = true
	return s
}

// Dir returns the directory that s reaches: "." if it reaches everything.
func (s Scope) Dir() string {
	if s.global || s.dir == "" {
		return "."
	}
	return s.dir
}

// Depth returns the number of segments in the config's own directory. Deeper configs run first.
func (s Scope) Depth() int {
	if s.dir == "" {
		return 0
	}
	return 1 + strings.Count(s.dir, "/")
}

// Contains reports whether s reaches the file at itemPath, which is "" for an item with no path.
func (s Scope) Contains(itemPath string) bool {
	return s.Dir() == "." || itemPath != "" && strings.HasPrefix(clean(itemPath), s.dir+"/")
}

// DefaultPath returns the file for a resource that has none:
// <directory>/<config name>/<namespace>/<kind>_<name>.yaml, less the parts that
// are empty. No name can lead it out of the package.
func (s Scope) DefaultPath(namespace, kind, name string) string {
	inside := strings.TrimPrefix(path.Clean("/"+s.dir), "/")
	return path.Join(inside, segment(s.stem), segment(namespace), segment(strings.ToLower(kind)+"_"+name+".yaml"))
}

func clean(file string) string { return path.Clean(strings.ReplaceAll(file, `\`, "/")) }

// segment makes text one part of a path that every system can store.
func segment(text string) string {
	text = strings.Map(func(r rune) rune {
		if r < ' ' || strings.ContainsRune(`/\:*?"<>|`, r) {
			return '_'
		}
		return r
	}, text)
	if strings.HasPrefix(text, ".") {
		return "_" + text[1:]
	}
	return text
}
