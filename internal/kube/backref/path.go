package backref

import (
	"errors"
	"strings"
)

// cutKey splits the first key off a path in kustomize's syntax, where `\/` is a slash within a key.
func cutKey(path string) (key, rest string) {
	escaped := false
	for i := range len(path) {
		if path[i] != '/' {
			continue
		}
		if i == 0 || path[i-1] != '\\' {
			path, rest = path[:i], path[i+1:]
			break
		}
		escaped = true
	}
	if escaped {
		path = strings.ReplaceAll(path, `\/`, "/")
	}
	return path, rest
}

// parsePath returns the keys of a rule's path. As in kustomize, a leading "/" and a "[]" after a key mean nothing.
func parsePath(path string) ([]string, error) {
	if path = strings.TrimPrefix(path, "/"); path == "" {
		return nil, errors.New("path is missing")
	}
	if strings.HasSuffix(path, "/") && !strings.HasSuffix(path, `\/`) {
		return nil, errors.New("the path ends in /")
	}
	var keys []string
	for path != "" {
		var key string
		key, path = cutKey(path)
		switch key = strings.TrimSuffix(key, "[]"); {
		case key == "":
			return nil, errors.New("the path has an empty key")
		case key == "*" || strings.ContainsAny(key, `[]\`):
			return nil, errors.New(`a path takes no wildcard, no index and no escape but \/; ` +
				`lists are entered without being named`)
		}
		keys = append(keys, key)
	}
	return keys, nil
}

// canonicalPath returns the one spelling of a path, or the path as it is if it is invalid.
func canonicalPath(path string) string {
	keys, err := parsePath(path)
	if err != nil {
		return path
	}
	return joinPath(keys)
}

func joinPath(keys []string) string {
	escaped := make([]string, len(keys))
	for i, key := range keys {
		escaped[i] = strings.ReplaceAll(key, "/", `\/`)
	}
	return strings.Join(escaped, "/")
}
