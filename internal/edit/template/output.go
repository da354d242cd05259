package template

import (
	"crypto/sha256"
	"fmt"
	"strconv"
	"strings"
	"unicode/utf8"

	"github.com/strata-krm/strata/internal/edit/sandbox"
	"github.com/strata-krm/strata/internal/yaml/yamlio"
)

// role says how a span of the output is to be read.
type role uint8

const (
	templateText role = iota // YAML that the author wrote
	layoutText               // white space from indent, or a yamlBlock that is known to stand right
	yamlBlock                // a map or list from toYAML
	indentedText             // text from indent, before it is split into lines
	bareValue
	indentedLine // the only line of an indentedText
	blockLine    // one of several lines of an indentedText
	quotedString
	jsonValue
)

// span is a stretch of the output with one source.
type span struct {
	role       role
	number     bool // a float, which Go may spell otherwise than JSON does
	literal    bool // a number, true or false
	start, end int
	line       int // in the template
	mark       *marking
}

func (s span) isValue() bool { return s.role >= bareValue }

func (s span) isEncoded() bool { return s.role == quotedString || s.role == jsonValue }

// output is what a template has printed.
type output struct {
	text      strings.Builder
	spans     []span
	textLines map[*byte]int
	isList    bool // the spans are the elements of a list
}

// maxElements bounds the lines and elements of an output, each of which becomes nodes far larger than its text.
const maxElements = 1 << 20

func outputTooLarge(line int) error {
	return refuseAt(line, fmt.Sprintf("the output is past the limit of %s or %d lines and elements",
		yamlio.SpellSize(sandbox.MaxBytes), maxElements))
}

func (o *output) append(s span, text string) error {
	if o.text.Len()+len(text) > sandbox.MaxBytes || len(o.spans) > maxElements {
		return outputTooLarge(s.line)
	}
	s.start = o.text.Len()
	s.end = s.start + len(text)
	o.text.WriteString(text)
	o.spans = append(o.spans, s)
	return nil
}

// Write takes the template's own text. What an action prints comes through Renderer.print.
func (o *output) Write(text []byte) (int, error) {
	return len(text), o.append(span{role: templateText, line: o.textLines[&text[0]]}, string(text))
}

// draft is an output on its way to being parsed, with tokens in place of its values.
type draft struct {
	text   string
	spans  []span
	prefix string // of every token
}

func newDraft(printed *output) (*draft, error) {
	d := &draft{text: printed.text.String()}
	// No text can hold its own hash, so none can forge a token. Q starts no escape in a quoted scalar.
	sum := sha256.Sum256([]byte(d.text))
	d.prefix = fmt.Sprintf("Q%x", sum[:8])
	elements := 0
	for _, s := range printed.spans {
		if s.role != quotedString {
			elements += int(yamlio.CountElements([]byte(d.textOf(s))))
		}
		if elements > maxElements {
			return nil, outputTooLarge(s.line)
		}
		if err := d.add(s); err != nil {
			return nil, err
		}
	}
	return d, nil
}

func (d *draft) textOf(s span) string { return d.text[s.start:s.end] }

func (d *draft) add(s span) error {
	text := d.textOf(s)
	switch {
	case s.role != templateText && !utf8.ValidString(text):
		return refuseAt(s.line, "prints bytes that are not UTF-8 text; pipe them to base64Encode")
	case s.role == yamlBlock:
		return d.addBlock(s)
	case s.role == indentedText:
		return d.addLines(s)
	case s.role == bareValue && strings.ContainsAny(text, lineBreaks):
		return refuseAt(s.line,
			"prints a value that holds a line break; pipe it to quote, or to nindent in a block scalar")
	case text == "" && (s.role != bareValue || !d.standsAlone(s)):
		return nil
	}
	d.spans = append(d.spans, s)
	return nil
}

// standsAlone reports whether an empty value is all of a scalar, which would otherwise be null.
func (d *draft) standsAlone(s span) bool {
	const reach = 80
	before := strings.TrimRight(d.text[max(0, s.start-reach):s.start], " ")
	after := strings.TrimLeft(d.text[s.end:min(len(d.text), s.end+reach)], " ") + "\n"
	if last := len(d.spans) - 1; before == "" || last >= 0 && d.spans[last].isValue() {
		return false
	}
	opener := before[len(before)-1:]
	opens := strings.ContainsAny(opener, "[,") || strings.ContainsAny(opener, ":-") && d.text[s.start-1] == ' '
	return opens && strings.ContainsAny(after[:1], "\r\n,]}#")
}

// addBlock trusts the encoder, as long as the lines of a block keep their places relative to each other.
func (d *draft) addBlock(s span) error {
	text, before := d.textOf(s), d.text[:s.start]
	margin := strings.TrimRight(before, " -")
	startsLine := margin == "" || strings.HasSuffix(margin, "\n")
	rest := strings.TrimLeft(d.text[s.end:], " ")
	endsLine := rest == "" || rest[0] == '\n' || rest[0] == '\r' || rest[0] == '#' && d.text[s.end] == ' '
	if !strings.Contains(text, "\n") && (!startsLine || !endsLine) {
		s.role = bareValue
		return d.add(s)
	}
	if !startsLine || strings.Contains(text, "\n") && len(before)-len(margin) != s.mark.pad {
		return refuseAt(s.line, "the lines from toYAML do not line up; start them on a line of their own with nindent")
	}
	// What follows on the last line of a block scalar would become part of it.
	hasBlockScalar := strings.Contains(text, " |\n") || strings.Contains(text, " |-\n")
	if !endsLine || hasBlockScalar && s.end < len(d.text) && d.text[s.end] != '\n' && d.text[s.end] != '\r' {
		return refuseAt(s.line, "nothing may follow the lines from toYAML on their last line")
	}
	s.role = layoutText
	d.spans = append(d.spans, s)
	if hasBlockScalar && s.end == len(d.text) {
		d.text += "\n" // toYAML leaves it to the template, and the scalar may end in it
		d.spans = append(d.spans, span{role: layoutText, start: s.end, end: s.end + 1, line: s.line})
	}
	return nil
}

// addLines splits indented text into its layout and its lines.
func (d *draft) addLines(s span) error {
	if !strings.Contains(d.textOf(s), "\n") {
		s.role = indentedLine
		return d.add(s)
	}
	for at, first := s.start, true; at < s.end; first = false {
		if len(d.spans) > maxElements {
			return outputTooLarge(s.line)
		}
		if !first {
			padded := min(s.end, at+1+s.mark.pad)
			padded = at + leadOf(d.text[at:padded])
			d.spans = append(d.spans, span{role: layoutText, start: at, end: padded, line: s.line})
			at = padded
		}
		line, _, _ := strings.Cut(d.text[at:s.end], "\n")
		if line != "" {
			d.spans = append(d.spans, span{role: blockLine, start: at, end: at + len(line), line: s.line, mark: s.mark})
		}
		at += len(line)
	}
	return nil
}

// demote turns the encoded values that are not a node by themselves into plain text.
func (d *draft) demote(isNode func(i int) bool) (changed bool, err error) {
	spans := d.spans
	d.spans = nil
	for i, s := range spans {
		if !s.isEncoded() || isNode(i) {
			d.spans = append(d.spans, s)
			continue
		}
		if changed, s.role = true, bareValue; s.mark.indented {
			s.role = indentedText
		}
		if err := d.add(s); err != nil {
			return false, err
		}
	}
	return changed, nil
}

// compose returns the text with a token for each value that is not to be
// spelled out, and the template line of each of its lines.
func (d *draft) compose(spelled func(i int) bool) (text []byte, lines []int) {
	lines = []int{1}
	for i, s := range d.spans {
		if len(text) == 0 || text[len(text)-1] == '\n' {
			lines[len(lines)-1] = s.line
		}
		switch {
		case !s.isValue() || spelled(i):
			text = append(text, d.textOf(s)...)
			for n := range strings.Count(d.textOf(s), "\n") {
				if lines = append(lines, s.line); s.role == templateText {
					lines[len(lines)-1] += n + 1
				}
			}
		case s.isEncoded():
			text = append(text, `"`+d.token(i)+`"`...)
		default:
			text = append(text, d.token(i)...)
		}
	}
	return text, lines
}

func (d *draft) token(i int) string { return d.prefix + strconv.Itoa(i) + "q" }

// cutToken splits text at its first token, and returns the index of that token's span.
func (d *draft) cutToken(text string) (before string, i int, after string, found bool) {
	before, after, found = strings.Cut(text, d.prefix)
	digits, after, _ := strings.Cut(after, "q")
	i, err := strconv.Atoi(digits)
	return before, i, after, found && err == nil && 0 <= i && i < len(d.spans)
}
