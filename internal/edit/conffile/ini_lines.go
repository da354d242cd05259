package conffile

import (
	"regexp"
	"strings"
)

var (
	opensList   = regexp.MustCompile(`^\[\s*($|["'#])`)
	closesList  = regexp.MustCompile(`^([^#"']|"[^"]*"|'[^']*')*\]\s*(#.*)?$`)
	quotedLines = regexp.MustCompile(`^("([^"\\]|\\(?s:.))*"|'[^']*')[ \t]*([#;].*)?\r?(\n|$)`)
)

// endOfValue returns the end of the last line of an entry's value, which starts at from.
// It reports false for a list that is never closed.
func (f *iniFile) endOfValue(entry iniEntry, from int) (end int, closed bool) {
	end = nextLine(f.text, from)
	if entry.section == "" && opensList.MatchString(strings.TrimSpace(f.text[from:end])) {
		// A list of libvirt's runs to its bracket, whatever the indentation.
		for ; from < len(f.text); from, end = end, nextLine(f.text, end) {
			if closesList.MatchString(strings.TrimSpace(f.text[from:end])) {
				return end, true
			}
		}
		return end, false
	}
	if !f.python && f.syntax.extension != ".properties" {
		end = max(end, from+len(quotedLines.FindString(f.text[from:])))
	}
	if entry.section != "" {
		end = f.endOfContinuation(entry, strings.TrimSpace(f.text[from:end]), end)
	}
	return end, true
}

// endOfContinuation returns the end of the lines that continue value, by a backslash or by their indentation.
func (f *iniFile) endOfContinuation(entry iniEntry, value string, end int) int {
	joined, isBlock := !f.python && strings.HasSuffix(value, `\`), value == ""
	for at := end; at < len(f.text); at = nextLine(f.text, at) {
		line := f.text[at:nextLine(f.text, at)]
		statement := strings.TrimSpace(line)
		deeper := !f.syntax.flat && statement != "" && len(indentOf(line)) > len(entry.indent)
		switch {
		case (statement == "" || isComment(statement)) && (!deeper || at > end):
			joined = joined && statement != "" // systemd and Python pass over comments, and Python over blank lines
			continue
		case joined && (f.syntax.flat || !hiddenHeader.MatchString("\n"+statement)):
		case deeper && (at == end || isBlock || !looksLikeINI(statement)):
			f.indentsValues = true
		default:
			return end
		}
		end, isBlock = at+len(line), true
		joined = !f.python && strings.HasSuffix(statement, `\`) || joined && isComment(statement)
	}
	return end
}

func isComment(statement string) bool { return statement[0] == '#' || statement[0] == ';' }

func looksLikeINI(statement string) bool {
	return hiddenSetting.MatchString("\n"+statement) || hiddenHeader.MatchString("\n"+statement)
}

var (
	hiddenSetting = regexp.MustCompile(`\n(\w[\w .*:-]*(\s=|=[^=\n])|\w\S*\s+=|\w[\w.-]*:\s)`)
	hiddenHeader  = regexp.MustCompile(`\n\[\w[^\n,]*\](\n|$)`)
)

// hides reports whether an entry goes on in lines that a reader which continues no value would take for what
// pattern matches. That is open only where the file does not tell its reader.
func (f *iniFile) hides(entry iniEntry, pattern *regexp.Regexp) bool {
	return entry.section != "" && !f.syntax.flat && !f.python && pattern.MatchString(entry.value)
}

// hidesKey reports whether one of the lines that an entry hides would set one of some keys.
func (f *iniFile) hidesKey(entry iniEntry, isKey func(string) bool) bool {
	if !f.hides(entry, hiddenSetting) {
		return false
	}
	_, rest, _ := strings.Cut(entry.value, "\n")
	for line := range strings.Lines(rest) {
		if split := strings.IndexAny(line, "=:"); split > 0 && isKey(strings.TrimSpace(line[:split])) {
			return true
		}
	}
	return false
}
