package template

import (
	"fmt"
	"math"
	"reflect"
	"regexp"
	"regexp/syntax"
	"slices"
	"strconv"
	"strings"
	"time"
	"unicode"
	"unicode/utf8"

	"github.com/strata-krm/strata/internal/finding"
	"github.com/strata-krm/strata/internal/yaml/yamlio"
)

// Limits bound a Renderer.
type Limits struct {
	// Bytes bounds what one rendering prints, and each value that it makes.
	Bytes int
	// Time bounds one rendering. All of them together get timePerRendering more for each.
	Time time.Duration
	// Memory bounds the results of all renderings together.
	Memory int
}

// DefaultLimits returns the documented limits.
func DefaultLimits() Limits { return Limits{Bytes: 16 << 20, Time: 10 * time.Second, Memory: 1 << 30} }

const (
	timePerRendering = 20 * time.Millisecond

	// As multiples of Limits.Bytes: all the values that one rendering makes, and
	// the guess, which errs upward, at what one call will make.
	workFactor  = 32
	guessFactor = 4

	// Rough costs in bytes.
	elementCost = 16
	entryCost   = 64
	nodeCost    = 160
	indentCost  = 4 // for each line and level, once a value is encoded
)

func (l Limits) timeUp() finding.Finding {
	return refusef("the template is past the time limit of %g s", l.Time.Seconds())
}

func (l Limits) tooLarge(what string) finding.Finding {
	return refusef("%s is past the limit of %s", what, yamlio.SpellSize(l.Bytes))
}

// maxElements bounds the lines and elements of an output, each of which becomes nodes far larger than its text.
func (l Limits) maxElements() int { return l.Bytes / elementCost }

func (l Limits) tooMany(line int) finding.Finding {
	return refuseAt(line, fmt.Sprintf(
		"the output is past the limit of %s or %d lines and elements", yamlio.SpellSize(l.Bytes), l.maxElements()))
}

// size is what it costs to hold or encode a value. Parts that it shares count each time.
type size struct {
	limit           int
	bytes, elements int
	endless         bool
	binary          bool // it holds a string that is not UTF-8
}

func (s *size) over() bool { return s.endless || s.bytes > s.limit }

func (s *size) add(v reflect.Value, depth int) {
	if s.endless = s.endless || depth > yamlio.MaxDepth; s.over() {
		return
	}
	if v.Kind() == reflect.Interface {
		v = v.Elem()
	}
	s.elements++
	if depth > 0 {
		s.bytes += elementCost + depth*indentCost
	}
	switch v.Kind() {
	case reflect.String:
		s.bytes += v.Len() + strings.Count(v.String(), "\n")*depth*indentCost
		s.binary = s.binary || !utf8.ValidString(v.String())
	case reflect.Pointer:
		s.add(v.Elem(), depth+1)
	case reflect.Slice:
		for i := 0; i < v.Len() && !s.over(); i++ {
			s.add(v.Index(i), depth+1)
		}
	case reflect.Map:
		for entry := v.MapRange(); entry.Next() && !s.over(); {
			s.add(entry.Key(), depth+1)
			s.add(entry.Value(), depth+1)
		}
	case reflect.Struct:
		for i := range v.NumField() {
			if v.Type().Field(i).IsExported() {
				s.add(v.Field(i), depth+1)
			}
		}
	}
}

// measure gives one message for both faults: which of them a walk meets first depends on the order of a map.
func (l Limits) measure(name string, values ...any) (size, error) {
	s := size{limit: l.Bytes}
	for _, value := range values {
		s.add(reflect.ValueOf(value), 0)
	}
	if s.over() {
		return s, refusef("a value of %s is past the limit of %s or %d levels, or holds itself", name,
			yamlio.SpellSize(l.Bytes), yamlio.MaxDepth)
	}
	return s, nil
}

// spend counts a value that the template has made.
func (r *run) spend(name string, value any) error {
	s, err := r.limits.measure(name, value)
	if r.work += entryCost + s.bytes; err == nil && r.work > workFactor*r.limits.Bytes {
		return refusef("the values that the template makes are together past the limit of %s",
			yamlio.SpellSize(workFactor*r.limits.Bytes))
	}
	return err
}

// afford refuses a call before it can walk without end or ask for too much memory.
func (r *run) afford(f function, args []any) error {
	s, err := r.limits.measure(f.name, args...)
	switch {
	case err != nil:
		return err
	case s.binary && f.encodes():
		return refusef("%s is given bytes that are not UTF-8 text; use base64Encode", f.name)
	case f.is("div", "divf") && len(args) > 0 && slices.ContainsFunc(args[1:], isZero):
		return refusef("%s divides by zero", f.name) // sprout would return whatever the processor makes of it
	case guess(f, args, s) > float64(guessFactor*r.limits.Bytes):
		return r.limits.tooLarge("the result of " + f.name)
	}
	return nil
}

func isZero(value any) bool {
	number, err := strconv.ParseFloat(fmt.Sprint(value), 64)
	return err == nil && number == 0
}

// guess bounds the result of a function that can make much more than it is given. It counts in
// floats, which do not wrap.
func guess(f function, args []any, given size) float64 {
	text := func(i int) string { return args[i].(string) }
	length := func(i int) float64 { return float64(len(text(i))) }
	whole := func(i int) float64 { return float64(args[i].(int)) }
	count := func(i int, part string) float64 { return float64(strings.Count(text(i), part) + 1) }
	last := len(args) - 1
	switch f.name {
	case "repeat":
		return whole(0) * length(1)
	case "indent", "nindent":
		return whole(0) * count(1, "\n")
	case "replace":
		return count(2, text(0)) * length(1)
	case "join":
		return length(0) * float64(given.elements)
	case "wrapWith":
		return length(1) * length(2) / max(1, whole(0)/2)
	case "split", "splitn", "splitList":
		return count(last, text(0)) * entryCost
	case "fromJSON", "fromYAML":
		return length(0) * elementCost
	case "until":
		return stepsCost(0, whole(0), 1)
	case "untilStep":
		return stepsCost(whole(0), whole(1), whole(2))
	case "seq":
		switch len(args) {
		case 1:
			return stepsCost(1, whole(0), 1)
		case 2:
			return stepsCost(whole(0), whole(1), 1)
		case 3:
			return stepsCost(whole(0), whole(2), whole(1))
		}
	case "printf":
		return printfCost(text(0), given)
	case "regexFind", "regexMatch", "regexFindGroups", "regexFindNamed":
		return regexCost(text(0), "", "")
	case "regexFindAll", "regexSplit":
		return regexCost(text(0), text(1), "")
	case "regexFindAllGroups", "regexFindAllNamed":
		return regexCost(text(0), text(2), "")
	case "regexReplaceAll", "regexReplaceAllLiteral":
		return regexCost(text(0), text(1), text(2))
	}
	return 0
}

func stepsCost(start, stop, step float64) float64 {
	if math.Abs(start)+math.Abs(stop)+math.Abs(step) > 1<<52 {
		return math.Inf(1) // sprout's counter would wrap around and never arrive
	}
	return math.Abs(stop-start) / max(1, math.Abs(step)) * entryCost
}

// printfCost allows for every verb to print every argument, escaped, with each element padded to its width.
func printfCost(format string, given size) float64 {
	const widest = 1e7 // fmt ignores a greater width or precision
	var cost float64
	for _, verb := range printfVerbs(format) {
		width := widest / 10 * float64(strings.Count(verb, "*"))
		for digits := range strings.FieldsFuncSeq(verb, func(r rune) bool { return !unicode.IsDigit(r) }) {
			number, _ := strconv.ParseFloat(digits, 64)
			width += min(number, widest)
		}
		cost += float64(given.bytes-len(format)) + (width+elementCost)*float64(given.elements)
	}
	return cost
}

// regexCost bounds the matcher's own memory, and what is made of all the matches in text.
func regexCost(pattern, text, replacement string) float64 {
	const maxPattern, maxMatches = 64 << 10, 1 << 20
	if len(pattern) > maxPattern {
		return math.Inf(1)
	}
	parsed, err := syntax.Parse(pattern, syntax.Perl)
	if err != nil {
		return 0 // the call reports it
	}
	groups := float64(parsed.MaxCap() + 1)
	program, err := syntax.Compile(parsed.Simplify())
	if err != nil {
		return 0
	}
	cost := float64(len(program.Inst)) * (entryCost + groups*elementCost)
	if text == "" || cost > maxMatches*entryCost {
		return cost
	}
	matches := len(regexp.MustCompile(pattern).FindAllStringIndex(text, maxMatches))
	return cost + float64(matches)*(float64(len(replacement))+groups*entryCost) +
		float64(strings.Count(replacement, "$"))*float64(len(text))
}
