// Package conffile merges settings into the INI, YAML and JSON files that
// Secrets and ConfigMaps hold. It splices text, so the lines that it does not
// change stay byte for byte, and it reads every result back before returning
// it. Its errors never hold a value.
package conffile

import (
	"errors"
	"fmt"
	"path"
	"regexp"
	"slices"
	"strings"
	"unicode/utf8"

	"sigs.k8s.io/kustomize/kyaml/yaml"

	"github.com/strata-krm/strata/internal/tree"
)

const byteOrderMark = "\ufeff"

// File is a parsed file. Merging does not change it, so one serves many overrides.
type File struct {
	mark   string
	format format
}

type format interface {
	merge(changes *yaml.Node, at tree.Path) (string, error)
	settings() []Setting
}

// Setting is one value in a file.
type Setting struct {
	// Path is written like DEFAULT.debug, pci.alias[1] or cache.sizes[0].
	Path tree.Path
	// Value is as an INI file spells it. A string of a YAML or JSON file is in double quotes.
	Value string
}

// Parse reads a file. It tells the format from the content and from the first
// of the file's names whose extension means one. Its error is a clause about the file.
func Parse(text string, names ...string) (*File, error) {
	body := strings.TrimPrefix(text, byteOrderMark)
	if !utf8.ValidString(body) || strings.Contains(body, "\x00") {
		return nil, errors.New("it is not UTF-8 text")
	}
	format, err := parseBody(body, extensionOf(names))
	if err != nil {
		return nil, err
	}
	return &File{mark: text[:len(text)-len(body)], format: format}, nil
}

// Merge returns the text of the file with the map changes merged into it. Its
// errors are of type *tree.Error, with lines of changes and fields below at.
func (f *File) Merge(changes *yaml.Node, at tree.Path) (string, error) {
	if !tree.IsMap(changes) {
		return "", tree.Errorf(changes, at, "must be a map, not %s", tree.Shape(changes))
	}
	text, err := f.format.merge(changes, at)
	if err != nil {
		return "", err
	}
	return f.mark + text, nil
}

// Settings returns the settings of a file in their order, or false if it is not INI, YAML or JSON.
func Settings(name, text string) ([]Setting, bool) {
	file, err := Parse(text, name)
	if err != nil {
		return nil, false
	}
	return file.format.settings(), true
}

var (
	knownExtensions = []string{".json", ".yaml", ".yml", ".ini", ".properties", ".env"}
	// These are often INI, but programs use them for any format.
	vagueExtensions = []string{".conf", ".cfg", ".cnf", ".config"}
	// A file of these formats can pass for INI or YAML.
	foreignExtensions = []string{
		".toml", ".sh", ".bash", ".zsh", ".ps1", ".py", ".rb", ".pl", ".lua", ".js", ".php", ".sql", ".xml", ".html",
		".hcl", ".tf", ".tfvars", ".alloy", ".river", ".rego", ".cue", ".jsonnet", ".pem", ".crt", ".key", ".md", ".csv",
	}
)

func extensionOf(names []string) string {
	vague := ""
	for _, name := range names {
		extension := strings.ToLower(path.Ext(name))
		if slices.Contains(knownExtensions, extension) || slices.Contains(foreignExtensions, extension) {
			return extension
		}
		if slices.Contains(vagueExtensions, extension) {
			vague = extension
		}
	}
	return vague
}

var startsLikeYAML = regexp.MustCompile(`^(---|%YAML|- |[^\[=:;][^=:]*:(\s|$)|"[^"]*":|[^\s\[=;]+:(\s|$))`)

func parseBody(text, extension string) (format, error) {
	first := firstStatement(text)
	switch {
	case slices.Contains(foreignExtensions, extension):
		return nil, fmt.Errorf("a %s file is not INI, YAML or JSON", extension)
	case strings.HasPrefix(text, "#!"):
		return nil, errors.New("it is a script")
	case extension == ".yaml" || extension == ".yml":
		return parseYAML(text)
	case extension == ".json" || strings.HasPrefix(first, "{") || isJSON(text):
		return parseJSON(text)
	case strings.HasPrefix(first, "<"):
		return nil, errors.New("it is XML or other markup")
	case slices.Contains(knownExtensions, extension):
		return parseINI(text, extension)
	case startsLikeYAML.MatchString(first):
		return parseYAML(text)
	case first == "" && extension == "":
		return nil, errors.New("it holds no setting, and its name does not tell its format")
	default:
		return parseINI(text, extension)
	}
}

// firstStatement returns the first line that is neither blank nor a comment.
func firstStatement(text string) string {
	for line := range strings.Lines(text) {
		if line = strings.TrimSpace(line); line != "" && line[0] != '#' && line[0] != ';' {
			return line
		}
	}
	return ""
}
