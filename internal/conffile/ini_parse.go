package conffile

import (
	"errors"
	"fmt"
	"regexp"
	"strings"

	"github.com/strata-krm/strata/internal/tree"
)

// iniFile is an INI file as oslo.config reads it. Beyond that, it may have keys
// before any section, as qemu.conf has, and indented keys, as ceph.conf often has.
type iniFile struct {
	text     string
	entries  []iniEntry
	headers  []iniHeader
	byName   map[iniName][]iniEntry
	sections map[string]iniPlace // where a new key goes; "" is the part before any section
	dialect  iniDialect
}

// iniName identifies a key. Its section has been through foldSection.
type iniName struct{ section, key string }

type iniEntry struct {
	iniName
	iniPlace
	heading string // the section as the file spells it
	start   int
	value   string // with its quotes; continuation lines are trimmed and joined by "\n"
}

// iniPlace is the end of an entry or a header, and how an entry after it is laid out.
type iniPlace struct {
	end               int
	indent, separator string
}

type iniHeader struct {
	section    string
	start, end int
}

// foldSection follows oslo.config: sections ignore case, but only DEFAULT is DEFAULT.
func foldSection(name string) string {
	if name == "DEFAULT" {
		return name
	}
	return strings.ToLower(name)
}

func parseINI(text, extension string) (format, error) {
	file, err := scanINI(text)
	if err != nil {
		return nil, err
	}
	file.dialect, err = dialectOf(file, extension)
	return file, err
}

// Without a section to go by, only keys of one word tell settings from a script or an nginx.conf.
var plainKey = regexp.MustCompile(`^[\w][\w./*-]*$`)

func scanINI(text string) (*iniFile, error) {
	file := &iniFile{text: text, byName: map[iniName][]iniEntry{}, sections: map[string]iniPlace{}}
	heading, separator := "", " = "
	for start, end := 0, 0; start < len(text); start = end {
		end = nextLine(text, start)
		switch line := strings.TrimSpace(text[start:end]); {
		case strings.Contains(line, "\r"):
			return nil, errors.New("its lines end in a bare carriage return")
		case line == "" || line[0] == '#' || line[0] == ';':
		case strings.HasPrefix(line, "[["):
			return nil, errors.New("it is TOML")
		case line[0] == '[' && len(line) > 2 && strings.HasSuffix(line, "]"):
			heading = line[1 : len(line)-1]
			file.headers = append(file.headers, iniHeader{foldSection(heading), start, end})
			file.sections[foldSection(heading)] = iniPlace{end: end, separator: separator}
		default:
			entry, ok := scanEntry(text, start, heading)
			if !ok {
				return nil, fmt.Errorf("it is not YAML or JSON, and its line %d is not INI", 1+strings.Count(text[:start], "\n"))
			}
			end, separator = entry.end, entry.separator
			file.entries = append(file.entries, entry)
			file.byName[entry.iniName] = append(file.byName[entry.iniName], entry)
			file.sections[entry.section] = entry.iniPlace
		}
	}
	return file, nil
}

func scanEntry(text string, start int, heading string) (iniEntry, bool) {
	end := nextLine(text, start)
	line := text[start:beforeLineEnd(text, end)]
	split := strings.IndexAny(line, "=:")
	key := strings.TrimSpace(line[:max(split, 0)])
	if key == "" || key[0] == '[' || heading == "" && !plainKey.MatchString(key) {
		return iniEntry{}, false
	}
	entry := iniEntry{iniName: iniName{foldSection(heading), key}, heading: heading, start: start}
	entry.indent = indentOf(line)
	entry.separator = line[backOverBlanks(line, split):skipBlanks(line, split+1)]
	lines := []string{strings.TrimSpace(line[split+1:])}
	if lines[0] == "" && isSpace(entry.separator[0]) {
		entry.separator = strings.TrimRight(entry.separator, " \t") + " "
	}

	// A list of libvirt's runs to its bracket, whatever the indentation.
	inList := heading == "" && opensList.MatchString(lines[0]) && !closesList.MatchString(lines[0])
	for end < len(text) {
		next := text[end:nextLine(text, end)]
		trimmed := strings.TrimSpace(next)
		if !inList && (heading == "" || trimmed == "" || len(indentOf(next)) <= len(entry.indent)) {
			break
		}
		lines, end = append(lines, trimmed), end+len(next)
		inList = inList && !closesList.MatchString(trimmed)
	}
	entry.end, entry.value = end, strings.Join(lines, "\n")
	return entry, !inList
}

var (
	opensList  = regexp.MustCompile(`^\[\s*($|["'#])`)
	closesList = regexp.MustCompile(`^([^#"']|"[^"]*"|'[^']*')*\]\s*(#.*)?$`)
)

func (f *iniFile) settings() []Setting {
	settings := make([]Setting, len(f.entries))
	seen := map[iniName]int{}
	for i, entry := range f.entries {
		path := tree.Keys(entry.key)
		if entry.section != "" {
			path = tree.Keys(f.byName[entry.iniName][0].heading, entry.key)
		}
		if len(f.byName[entry.iniName]) > 1 {
			path = path.Index(seen[entry.iniName])
			seen[entry.iniName]++
		}
		settings[i] = Setting{path, entry.value}
	}
	return settings
}
