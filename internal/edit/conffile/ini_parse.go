package conffile

import (
	"errors"
	"fmt"
	"regexp"
	"slices"
	"strings"

	"github.com/strata-krm/strata/internal/yaml/tree"
)

// iniFile is an INI file as oslo.config reads it. Beyond that, it may have keys
// before any section, as qemu.conf has, indented keys, and keys with no value.
type iniFile struct {
	text      string
	entries   []iniEntry
	continued []iniEntry // those of several lines
	headers   []iniHeader
	byName    map[iniName][]iniEntry
	sections  map[string]iniPlace // where a new key goes; "" is the part before any section
	dialect   iniDialect
	syntax    iniSyntax
	// python says that the file has a [DEFAULT]. Its reader is then Python's, for which
	// only indentation continues a value.
	python bool
	// indentsValues says that some value goes on in an indented line.
	indentsValues bool
}

// iniSyntax is what the names of a file say about its lines.
type iniSyntax struct {
	extension string
	flat      bool // its reader ignores indentation, as those of MySQL, Ceph and Samba do
	toml      bool // its reader takes TOML, though the file may pass for INI
	postgres  bool
	comments  string // the characters that start a comment in the middle of a line, outside quotes
}

// The ends of file names that tell a reader, where the extension does not.
var (
	tomlNames = []string{"telegraf.conf", "influxdb.conf", "crio.conf", "containers.conf", "registries.conf"}
	unitNames = []string{".service", ".socket", ".timer", ".mount", ".slice", ".network", ".netdev"}
)

func syntaxOf(names []string) iniSyntax {
	syntax := iniSyntax{extension: extensionOf(names), toml: endsInAny(names, tomlNames)}
	switch named := func(ends ...string) bool { return endsInAny(names, ends) }; {
	case named(".cnf"):
		syntax.flat, syntax.comments = true, "#"
	case named("ceph.conf"):
		syntax.flat, syntax.comments = true, "#;"
	case named("smb.conf"), named(unitNames...):
		syntax.flat = true
	case named("php.ini"):
		syntax.comments = ";"
	case named("postgresql.conf", "postgresql.auto.conf"):
		syntax.postgres, syntax.comments = true, "#"
	}
	return syntax
}

func endsInAny(names, ends []string) bool {
	return slices.ContainsFunc(names, func(name string) bool {
		return slices.ContainsFunc(ends, func(end string) bool { return strings.HasSuffix(name, end) })
	})
}

// iniName identifies a key. Its section has been through foldSection.
type iniName struct{ section, key string }

type iniEntry struct {
	iniName
	iniPlace
	heading string // the section as the file spells it
	start   int
	flag    bool   // it is a key alone, as skip-name-resolve in my.cnf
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

var errTOML = errors.New("it is TOML")

func parseINI(text string, names []string) (*iniFile, error) {
	file, err := scanINI(text, syntaxOf(names))
	if err != nil {
		return nil, err
	}
	file.dialect, err = dialectOf(file)
	return file, err
}

// parseINIOrTOML reads a file whose name does not tell, such as telegraf.conf.
func parseINIOrTOML(text string, names []string) (format, error) {
	ini, iniErr := parseINI(text, names)
	if iniErr == nil {
		return ini, nil
	}
	file, err := parseTOML(text)
	// Without a table or a spaced equals sign, user=1 is as likely a value.
	if errors.Is(iniErr, errTOML) || err == nil && (file.firstHeader < len(text) || file.equals != "=") {
		return file, err
	}
	return nil, iniErr
}

// Without a section to go by, only keys of one word tell settings from a script or an nginx.conf.
var plainKey = regexp.MustCompile(`^[\w][\w./*-]*$`)

var (
	bareFlag      = regexp.MustCompile(`^(\w[\w.-]*)(\s+#.*)?$`)
	defaultHeader = regexp.MustCompile(`(?m)^\[DEFAULT\]\s*$`)
	cnfDirective  = regexp.MustCompile(`^(!include|\.include\b|\.pragma\b)`) // MySQL's and OpenSSL's
)

// headerOf returns the name of the section that a trimmed line opens, or "". OpenSSL writes spaces around it.
func (s iniSyntax) headerOf(line string) string {
	if comment := strings.IndexAny(line, s.comments); comment >= 0 && strings.Contains(line[:comment], "]") {
		line = strings.TrimSpace(line[:comment])
	}
	if !strings.HasPrefix(line, "[") || !strings.HasSuffix(line, "]") {
		return ""
	}
	return strings.TrimSpace(line[1 : len(line)-1])
}

func scanINI(text string, syntax iniSyntax) (*iniFile, error) {
	file := &iniFile{text: text, syntax: syntax, byName: map[iniName][]iniEntry{}, sections: map[string]iniPlace{}}
	file.python = !syntax.flat && defaultHeader.MatchString(text)
	heading, separator := "", " = "
	for start, end := 0, 0; start < len(text); start = end {
		end = nextLine(text, start)
		line := strings.TrimSpace(text[start:end])
		switch header := syntax.headerOf(line); {
		case strings.Contains(line, "\r"):
			return nil, errors.New("its lines end in a bare carriage return")
		case line == "" || isComment(line):
		case syntax.extension == ".cnf" && cnfDirective.MatchString(line):
		case strings.HasPrefix(line, "[["):
			return nil, errTOML
		case header != "":
			heading = header
			file.headers = append(file.headers, iniHeader{foldSection(heading), start, end})
			file.sections[foldSection(heading)] = iniPlace{end: end, separator: separator}
		default:
			entry, ok := file.scanEntry(start, heading, separator)
			if !ok {
				return nil, fmt.Errorf(
					"it is not YAML, JSON or TOML, and its line %d is not INI", 1+strings.Count(text[:start], "\n"))
			}
			end, separator = entry.end, entry.separator
			file.entries = append(file.entries, entry)
			if strings.Contains(entry.value, "\n") {
				file.continued = append(file.continued, entry)
			}
			file.byName[entry.iniName] = append(file.byName[entry.iniName], entry)
			file.sections[entry.section] = entry.iniPlace
		}
	}
	return file, nil
}

// scanEntry reads the key at start. A flag takes the separator of the key before it, for when it gets a value.
func (f *iniFile) scanEntry(start int, heading, separator string) (iniEntry, bool) {
	text, end := f.text, nextLine(f.text, start)
	line := text[start:beforeLineEnd(text, end)]
	entry := iniEntry{iniPlace: iniPlace{end, indentOf(line), separator}, heading: heading, start: start}
	// Outside a section, a word alone is a flag only in a file such as dnsmasq.conf.
	mayBeFlag := heading != "" || slices.Contains(vagueExtensions, f.syntax.extension) && strings.Contains(text, "=")
	if match := bareFlag.FindStringSubmatch(strings.TrimSpace(line)); match != nil && mayBeFlag {
		entry.iniName, entry.flag = iniName{foldSection(heading), match[1]}, true
		return entry, true
	}
	split := strings.IndexAny(line, "=:")
	key := strings.TrimSpace(line[:max(split, 0)])
	if key == "" || key[0] == '[' || heading == "" && !plainKey.MatchString(key) {
		return iniEntry{}, false
	}
	entry.iniName = iniName{foldSection(heading), key}
	entry.separator = line[backOverBlanks(line, split):skipBlanks(line, split+1)]
	from := start + skipBlanks(line, split+1)
	if from == start+len(line) && isSpace(entry.separator[0]) {
		entry.separator = strings.TrimRight(entry.separator, " \t") + " "
	}
	end, closed := f.endOfValue(entry, from)
	lines := strings.Split(text[from:max(from, beforeLineEnd(text, end))], "\n")
	for i := range lines {
		lines[i] = strings.TrimSpace(lines[i])
	}
	entry.end, entry.value = end, strings.Join(lines, "\n")
	return entry, closed
}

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
