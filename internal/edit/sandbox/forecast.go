package sandbox

import (
	"math"
	"reflect"
	"regexp"
	"regexp/syntax"
	"strconv"
	"strings"
	"unicode"
)

// A forecast errs upward, so only one of this many times MaxBytes refuses the call.
const forecastSlack = 4

// ahead forecasts a call of the functions that can do or make much more than they are given.
// The names are sprig's and sprout's, in lower case.
func ahead(name string, args []reflect.Value, given weight) (steps, size float64) {
	number := func(i int) float64 { return float64(args[i].Int()) }
	count := func(i int, part string) float64 { return float64(1 + strings.Count(args[i].String(), part)) }
	last := len(args) - 1
	switch name {
	case "randalphanum", "randalpha", "randnumeric", "randascii", "randbytes":
		size = number(0)
	case "indent", "nindent":
		size = number(0) * count(1, "\n")
	case "repeat":
		size = number(0) * ownSize(args[1])
	case "replace":
		size = count(2, args[0].String()) * ownSize(args[1])
	case "join":
		size = ownSize(args[0]) * given.values
	case "wrapwith":
		size = ownSize(args[1]) * ownSize(args[2]) / max(1, number(0)/2)
	case "split", "splitn", "splitlist":
		size = count(last, args[0].String()) * bytesPerEntry
	case "concat":
		size = ownWeight(args...).size
	case "until":
		size = sequenceSize(0, number(0), 1)
	case "untilstep":
		size = sequenceSize(number(0), number(1), number(2))
	case "seq":
		if last == 2 {
			size = sequenceSize(number(0), number(2), number(1))
		} else if last >= 0 {
			size = sequenceSize(number(0)*float64(last), number(last), 1)
		}
	case "printf":
		size = printfSize(args[0].String(), given)
	case "uniq": // it may compare each element with every other
		steps = ownSize(args[0]) / bytesPerElement * given.size / 256
	case "regexfind", "regexmatch", "regexfindgroups", "regexfindnamed":
		return regexCost(args[0].String(), args[1].String(), 0, "")
	case "regexfindall", "regexsplit":
		return regexCost(args[0].String(), args[1].String(), maxMatches, "")
	case "regexfindallgroups", "regexfindallnamed":
		return regexCost(args[0].String(), args[2].String(), maxMatches, "")
	case "regexreplaceall", "regexreplaceallliteral":
		return regexCost(args[0].String(), args[1].String(), maxMatches, args[2].String())
	}
	return steps, size
}

func sequenceSize(start, stop, step float64) float64 {
	if math.Abs(start)+math.Abs(stop)+math.Abs(step) > 1<<52 {
		return math.Inf(1) // the library's counter would wrap around and never arrive
	}
	return math.Abs(stop-start) / max(1, math.Abs(step)) * bytesPerEntry
}

// PrintfVerbs returns each verb of a format with its flags, width and precision.
func PrintfVerbs(format string) []string {
	var verbs []string
	for {
		_, rest, found := strings.Cut(format, "%")
		if !found {
			return verbs
		}
		end := min(len(rest), len(rest)-len(strings.TrimLeft(rest, "+-# .*[]0123456789"))+1)
		verbs, format = append(verbs, rest[:end]), rest[end:]
	}
}

// printfSize allows for each element to be padded to every width, and for a verb with an index to print everything.
func printfSize(format string, given weight) (size float64) {
	const widest = 1e7 // fmt ignores a greater width or precision
	for _, verb := range PrintfVerbs(format) {
		width := widest / 10 * float64(strings.Count(verb, "*"))
		for digits := range strings.FieldsFuncSeq(verb, func(r rune) bool { return !unicode.IsDigit(r) }) {
			number, _ := strconv.ParseFloat(digits, 64)
			width += min(number, widest)
		}
		if size += width * given.values; strings.Contains(verb, "[") {
			size += given.size - float64(len(format))
		}
	}
	return size
}

// So many matches are enough to put a forecast past the limit.
const maxMatches = forecastSlack * MaxBytes / bytesPerEntry

// regexCost bounds the matcher's work and memory, and what is made of the first matches in a text.
func regexCost(pattern, text string, matches int, replacement string) (steps, size float64) {
	const maxPattern, comparisonsPerStep = 64 << 10, 128
	if len(pattern) > maxPattern {
		return 0, math.Inf(1)
	}
	parsed, err := syntax.Parse(pattern, syntax.Perl)
	if err != nil {
		return 0, 0 // the call reports it
	}
	perMatch := float64(parsed.MaxCap()+1) * bytesPerEntry
	program, _ := syntax.Compile(parsed.Simplify()) // it has no way to fail
	instructions := float64(len(program.Inst))
	steps, size = instructions*(1+float64(len(text))/comparisonsPerStep), instructions*perMatch
	if matches > 0 && steps < maxSteps && size < forecastSlack*MaxBytes {
		found := float64(len(regexp.MustCompile(pattern).FindAllStringIndex(text, matches)))
		size += found*(perMatch+float64(len(replacement))) + float64(strings.Count(replacement, "$")*len(text))
	}
	return steps, size
}
