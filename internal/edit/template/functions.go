package template

import (
	"cmp"
	"fmt"
	"log/slog"
	"maps"
	"reflect"
	"slices"
	"strings"
	"text/template"

	"github.com/go-sprout/sprout"
	"github.com/go-sprout/sprout/registry/checksum"
	"github.com/go-sprout/sprout/registry/conversion"
	"github.com/go-sprout/sprout/registry/encoding"
	"github.com/go-sprout/sprout/registry/filesystem"
	sproutmaps "github.com/go-sprout/sprout/registry/maps"
	"github.com/go-sprout/sprout/registry/network"
	"github.com/go-sprout/sprout/registry/numeric"
	sproutreflect "github.com/go-sprout/sprout/registry/reflect"
	sproutregexp "github.com/go-sprout/sprout/registry/regexp"
	"github.com/go-sprout/sprout/registry/semver"
	sproutslices "github.com/go-sprout/sprout/registry/slices"
	"github.com/go-sprout/sprout/registry/std"
	sproutstrings "github.com/go-sprout/sprout/registry/strings"

	"github.com/strata-krm/strata/internal/edit/sandbox"
	"github.com/strata-krm/strata/internal/finding"
)

// allowed names the functions of sprout that a template may call. A function
// that a later sprout adds stays out until someone has read it and put it here.
const allowed = `
	default empty all any coalesce ternary cat hello
	nospace trim trimAll trimPrefix trimSuffix contains hasPrefix hasSuffix toLower toUpper replace repeat join trunc
	ellipsis ellipsisBoth initials plural wrap wrapWith quote squote toCamelCase toKebabCase toPascalCase toDotCase
	toPathCase toConstantCase toSnakeCase toTitleCase untitle swapCase capitalize uncapitalize split splitn substr indent nindent seq
	list append prepend concat chunk uniq compact flatten flattenDepth slice has without rest initial first last
	reverse sortAlpha splitList strSlice until untilStep
	dict get set unset keys values pluck pick omit dig hasKey merge mergeOverwrite
	toBool toInt toInt64 toUint toUint64 toFloat64 toOctal toString toDuration
	base64Encode base64Decode base32Encode base32Decode fromJSON toJSON toPrettyJSON toRawJSON fromYAML toYAML toIndentYAML
	floor ceil round add add1 sub mul mulf div divf mod min minf max maxf
	sha1Sum sha256Sum sha512Sum adler32Sum md5Sum
	regexFind regexFindAll regexMatch regexSplit regexReplaceAll regexReplaceAllLiteral regexQuoteMeta
	regexFindGroups regexFindAllGroups regexFindNamed regexFindAllNamed
	semver semverCompare typeIs typeIsLike typeOf kindIs kindOf hasField deepEqual deepCopy
	pathBase pathDir pathExt pathClean pathIsAbs
	parseIP parseMAC parseCIDR ipVersion ipIsLoopback ipIsGlobalUnicast ipIsMulticast ipIsPrivate ipIncrement ipDecrement
	cidrContains cidrFirst cidrLast cidrOverlap`

// unrepeatable names the functions of sprout whose result depends on more than their arguments.
const unrepeatable = `env expandEnv now date dateInZone dateAgo dateModify durationRound unixEpoch htmlDate htmlDateInZone toDate toLocalDate
	uuidv4 shuffle randAlpha randAlphaNum randAscii randNumeric randBytes randInt getHostByName osBase osDir osExt osClean osIsAbs`

// keptBuiltins are the functions of text/template that are used as they are.
var keptBuiltins = []string{"and", "or", "not", "len", "index", "eq", "ne", "lt", "le", "gt", "ge"}

// sprigNames maps the names that people know from Helm to sprout's.
var sprigNames = map[string]string{
	"b64enc": "base64Encode", "b64dec": "base64Decode", "b32enc": "base32Encode", "b32dec": "base32Decode",
	"upper": "toUpper", "lower": "toLower", "title": "toTitleCase", "int": "toInt", "int64": "toInt64", "atoi": "toInt",
	"float64": "toFloat64",
	"include": "template",
}

type function struct {
	name string // the main one, if it is called by an alias
	body reflect.Value
}

func (f function) is(names ...string) bool { return slices.Contains(names, f.name) }

func (f function) mutates() bool { return f.is("set", "unset", "merge", "mergeOverwrite") }

// chooses reports whether f returns one of its arguments as it is.
func (f function) chooses() bool { return f.is("default", "coalesce", "ternary") }

// takesAbsent reports whether f may be given a missing key. The others would turn it into "", "null" or "<nil>".
func (f function) takesAbsent() bool {
	return f.chooses() || f.is("empty", "all", "any", "has", "list", "dict", "set", "deepEqual", "keys", "values",
		"merge", "mergeOverwrite",
		"concat", "kindIs", "kindOf", "typeIs", "typeIsLike", "typeOf")
}

func allowedFunctions() (map[string]function, error) {
	handler := sprout.New(sprout.WithLogger(slog.New(slog.DiscardHandler))) // its own logger writes to stdout
	dicts, codecs := sproutmaps.NewRegistry(), encoding.NewRegistry()
	if err := handler.AddRegistries(
		std.NewRegistry(), sproutstrings.NewRegistry(), sproutslices.NewRegistry(), dicts,
		conversion.NewRegistry(), codecs, numeric.NewRegistry(), checksum.NewRegistry(), sproutregexp.NewRegistry(),
		semver.NewRegistry(),
		sproutreflect.NewRegistry(), filesystem.NewRegistry(), network.NewRegistry(),
	); err != nil {
		return nil, fmt.Errorf("loading the template functions: %w", err)
	}
	bodies := sandbox.CommonFunctions()
	maps.Copy(bodies, template.FuncMap{
		"printf": printf, "cidrSize": cidrSize,
		"merge": ofCopies(dicts.Merge), "mergeOverwrite": ofCopies(dicts.MergeOverwrite),
		"toYAML":       func(v any) (string, error) { return codecs.ToYAML(withSafeStrings(v)) },
		"toIndentYAML": func(n int, v any) (string, error) { return codecs.ToIndentYAML(n, withSafeStrings(v)) },
	})
	for name := range strings.FieldsSeq(allowed) {
		if bodies[name] == nil {
			bodies[name] = handler.RawFunctions()[name]
		}
	}
	functions := map[string]function{}
	for name, body := range bodies {
		f := function{name, reflect.ValueOf(body)}
		functions[name] = f
		for _, alias := range handler.RawAliases()[name] {
			functions[alias] = f
		}
	}
	return functions, nil
}

func unknownFunction(name string, available map[string]function) finding.Finding {
	if slices.Contains(strings.Fields(unrepeatable), name) {
		return refusef(
			"the function %q does not exist here: no function reads the clock, the environment, "+
				"the network or randomness", name)
	}
	known := finding.NamesOf(slices.AppendSeq(slices.Clone(keptBuiltins), maps.Keys(available)))
	if meant := cmp.Or(sprigNames[name], known.Nearest(name)); meant != "" {
		return refusef("unknown function %q", name).Suggesting(meant)
	}
	return refusef("unknown function %q; the functions are sprout's, not Helm's", name)
}

type merger = func(target map[string]any, sources ...map[string]any) (any, error)

// ofCopies merges copies, since a source that shares maps with the target could grow while it is read.
func ofCopies(merge merger) merger {
	return func(target map[string]any, sources ...map[string]any) (any, error) {
		for i, source := range sources {
			sources[i] = deepCopy(source).(map[string]any)
		}
		return merge(target, sources...)
	}
}

// cidrSize returns digits where sprout returns a big.Int, whose methods can fill the memory.
func cidrSize(cidr string) (any, error) {
	count, err := network.NewRegistry().CIDRSize(cidr)
	switch {
	case err != nil:
		return nil, err
	case count.IsInt64():
		return count.Int64(), nil
	default:
		return count.String(), nil
	}
}

// printf refuses what fmt would mark with "%!" in the text, and verbs that print an address.
func printf(format string, args ...any) (string, error) {
	for _, verb := range sandbox.PrintfVerbs(format) {
		if strings.HasSuffix(verb, "p") {
			return "", refusef("printf cannot print an address")
		}
	}
	text := fmt.Sprintf(format, args...)
	if strings.Contains(text, "%!") && !strings.Contains(format+fmt.Sprint(args...), "%!") {
		return "", refusef("the format of printf does not fit its arguments")
	}
	return text, nil
}

func isCollection(value any) bool {
	kind := reflect.ValueOf(value).Kind()
	return kind == reflect.Map || kind == reflect.Slice
}
