package conffile

import (
	"cmp"
	"encoding/base64"
	"slices"
	"strings"

	"sigs.k8s.io/kustomize/kyaml/yaml"
)

// Text returns a scalar as text for a file: as it is spelled, or decoded if it is tagged as binary.
func Text(n *yaml.Node) string {
	if n.ShortTag() == "!!binary" {
		if decoded, err := base64.StdEncoding.DecodeString(n.Value); err == nil {
			return string(decoded)
		}
	}
	return n.Value
}

// span is the bytes from start to end.
type span struct{ start, end int }

// splice replaces the bytes from start to end. Its text has LF line ends.
type splice struct {
	start, end int
	text       string
}

// apply makes the splices, with the line ends that text uses. Those at one place keep their order.
func apply(text string, splices []splice) string {
	slices.SortStableFunc(splices, func(a, b splice) int { return cmp.Or(a.start-b.start, a.end-b.end) })
	newline := lineEndOf(text)
	var result strings.Builder
	result.Grow(len(text))
	done := 0
	for _, s := range splices {
		result.WriteString(text[done:max(done, s.start)])
		// Whole lines that follow a last line with no line end need one first.
		inLine := result.Len() > 0 && !strings.HasSuffix(result.String(), "\n")
		if s.start == len(text) && strings.HasSuffix(s.text, "\n") && inLine {
			result.WriteString(newline)
		}
		result.WriteString(strings.ReplaceAll(s.text, "\n", newline))
		done = max(done, s.end)
	}
	result.WriteString(text[done:])
	return result.String()
}

func lineEndOf(text string) string {
	if end := strings.IndexByte(text, '\n'); end > 0 && text[end-1] == '\r' {
		return "\r\n"
	}
	return "\n"
}

// withLineEnds returns part with these line ends, unless it spells its own.
func withLineEnds(lineEnd, part string) string {
	if strings.Contains(part, "\r") {
		return part
	}
	return strings.ReplaceAll(part, "\n", lineEnd)
}

// appendElements adds elements after the last one of a bracketed list: each on a line of its own, if that one is.
func appendElements(text string, last span, elements []string, comma string) []splice {
	rest := strings.TrimSpace(text[last.end:nextLine(text, last.end)])
	rest, trailingComma := strings.CutPrefix(rest, ",")
	if rest = strings.TrimSpace(rest); !startsLine(text, last.start) || rest != "" && rest[0] != '#' {
		return []splice{{last.end, last.end, comma + strings.Join(elements, comma)}}
	}
	indent, next := text[lineStart(text, last.start):last.start], nextLine(text, last.end)
	lines := indent + strings.Join(elements, ",\n"+indent)
	if trailingComma {
		return []splice{{next, next, lines + ",\n"}}
	}
	return []splice{{last.end, last.end, ","}, {next, next, lines + "\n"}}
}

// lineStart returns the offset of the line that holds offset.
func lineStart(text string, offset int) int { return strings.LastIndexByte(text[:offset], '\n') + 1 }

// nextLine returns the offset after the line that holds offset.
func nextLine(text string, offset int) int {
	if length := strings.IndexByte(text[offset:], '\n'); length >= 0 {
		return offset + length + 1
	}
	return len(text)
}

// beforeLineEnd steps back over the line end that stands before offset, if one does.
func beforeLineEnd(text string, offset int) int {
	return len(strings.TrimSuffix(strings.TrimSuffix(text[:offset], "\n"), "\r"))
}

// skipBlanks returns the offset of the next byte that is not a space or a tab.
func skipBlanks(text string, offset int) int {
	return len(text) - len(strings.TrimLeft(text[offset:], " \t"))
}

// backOverBlanks returns where the spaces and tabs before offset start.
func backOverBlanks(text string, offset int) int { return len(strings.TrimRight(text[:offset], " \t")) }

// startsLine reports whether only indentation stands before offset.
func startsLine(text string, offset int) bool {
	offset = backOverBlanks(text, offset)
	return offset == 0 || text[offset-1] == '\n'
}

func indentOf(line string) string { return line[:skipBlanks(line, 0)] }

func isSpace(c byte) bool { return c == ' ' || c == '\t' || c == '\r' || c == '\n' }
