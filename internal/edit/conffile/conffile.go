// Package conffile changes the files that Secrets and ConfigMaps hold: it merges
// settings into INI, YAML, JSON and TOML, and edits text of any format. It splices
// text, so the lines that it does not change stay byte for byte, and it reads
// every merge back before returning it. Its errors never hold a value of the file.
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

	"github.com/strata-krm/strata/internal/yaml/tree"
	"github.com/strata-krm/strata/internal/yaml/yamlio"
)

const byteOrderMark = "\ufeff"

type parsedFile struct {
	format
	mark string
}

type format interface {
	// merge returns the new text, and whether that reads back as it should. It leaves its faults in c.
	merge(c *changing, changes *yaml.Node, at tree.Path) (string, bool)
	settings() []Setting
}

// Setting is one value in a file.
type Setting struct {
	// Path is written like DEFAULT.debug, pci.alias[1] or cache.sizes[0].
	Path tree.Path
	// Value is as an INI file spells it. A string of a YAML, JSON or TOML file is in double quotes.
	Value string
}

// parse tells a file's format from its content and its names. Its error is a clause about the file.
func parse(text string, names []string) (*parsedFile, error) {
	body := strings.TrimPrefix(text, byteOrderMark)
	if !utf8.ValidString(body) || strings.Contains(body, "\x00") {
		return nil, errors.New("it is not UTF-8 text")
	}
	format, err := parseBody(body, names)
	if err != nil {
		return nil, err
	}
	return &parsedFile{format, text[:len(text)-len(body)]}, nil
}

// Settings returns the settings of a file in their order, or false if it is not INI, YAML, JSON or TOML,
// or is a list, whose elements have no lasting names.
func Settings(name, text string) ([]Setting, bool) {
	file, err := parse(text, []string{name})
	if err != nil {
		return nil, false
	}
	if d, isDocument := file.format.(*document); isDocument && tree.IsList(d.root) {
		return nil, false
	}
	return file.settings(), true
}

var (
	knownExtensions = []string{".json", ".yaml", ".yml", ".toml", ".ini", ".properties", ".env"}
	// These are often INI, but programs use them for any format.
	vagueExtensions = []string{".conf", ".cfg", ".cnf", ".config"}
	// A file of these formats can pass for INI or YAML.
	foreignExtensions = []string{
		".sh", ".bash", ".zsh", ".ps1", ".py", ".rb", ".pl", ".lua", ".js", ".php", ".sql", ".xml", ".html",
		".hcl", ".tf", ".tfvars", ".alloy", ".river", ".rego", ".cue",
		".jsonnet", ".pem", ".crt", ".key", ".md", ".csv",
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

func parseBody(text string, names []string) (format, error) {
	first, extension := firstStatement(text), extensionOf(names)
	switch {
	case slices.Contains(foreignExtensions, extension):
		return nil, fmt.Errorf("a %s file is not INI, YAML, JSON or TOML", extension)
	case isScript(text, names):
		return nil, errors.New("it is a script")
	case extension == ".toml":
		return parseTOML(text)
	case extension == ".yaml" || extension == ".yml", first == "null" && slices.Contains(vagueExtensions, extension):
		return parseYAML(text)
	case extension == ".json" || strings.HasPrefix(first, "{") || isJSON(text):
		return parseJSON(text)
	case strings.HasPrefix(first, "<"):
		return nil, errors.New("it is XML or other markup")
	case slices.Contains(knownExtensions, extension):
		return parseINI(text, names)
	case startsLikeYAML.MatchString(first):
		return parseYAML(text)
	case first == "" && extension == "":
		return nil, errors.New("it holds no setting, and its name does not tell its format")
	default:
		return parseINIOrTOML(text, names)
	}
}

var shebang = regexp.MustCompile(`^#![ \t]*/`)

// isScript reports whether text starts like a script, and has no name that makes that line a comment.
func isScript(text string, names []string) bool {
	extension := extensionOf(names)
	if slices.Contains(knownExtensions, extension) || endsInAny(names, tomlNames) {
		return false
	}
	return shebang.MatchString(text) || extension == "" && strings.HasPrefix(text, "#!")
}

// brokenSyntax returns the name of the format that a file had before an edit and has lost, or "".
func brokenSyntax(before, after string, names []string) string {
	before, after = strings.TrimPrefix(before, byteOrderMark), strings.TrimPrefix(after, byteOrderMark)
	name, isValid := "JSON", isJSON
	switch extension := extensionOf(names); {
	case before == after:
		return ""
	case extension == ".toml":
		name, isValid = "TOML", func(text string) bool { return checkTOML(text) == nil }
	case extension == ".yaml" || extension == ".yml":
		name, isValid = "YAML", func(text string) bool {
			_, err := yamlio.Parse([]byte(text))
			return err == nil
		}
	case extension != ".json" && strings.IndexAny(firstStatement(before), "{[") != 0: // a number is JSON too
		return ""
	}
	if isValid(before) && !isValid(after) {
		return name
	}
	return ""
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
