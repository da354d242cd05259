package template

import (
	"regexp"
	"strings"
	"testing"
	"unicode/utf8"

	"pgregory.net/rapid"

	"github.com/strata-krm/strata/internal/testkit"
	"github.com/strata-krm/strata/internal/yaml/tree"
	"github.com/strata-krm/strata/internal/yaml/yamlio"
)

var anyToken = regexp.MustCompile(`Q[0-9a-f]{17,}q`)

// placement is one way to print $v as the field spec.k, with what the field must then hold.
type placement struct {
	template string
	want     func(v string) any
	always   bool // it takes every UTF-8 string
}

func placements() []placement {
	same := func(v string) any { return v }
	inMap := func(v string) any { return map[string]any{v: []any{v}} }
	return []placement{
		{`{{ $v | quote }}`, same, true},
		{`{{ $v | toJSON }}`, same, true},
		{`{{ $v | toYAML }}`, same, true},
		{`{{ $v | toYAML | nindent 6 }}`, same, true},
		{`{{ dict $v (list $v) | toRawJSON }}`, inMap, true},
		{`{{ dict $v (list $v) | toYAML | nindent 6 }}`, inMap, true},
		{"|-\n      <\n{{ $v | indent 6 }}\n      >", func(v string) any { return "<\n" + v + "\n>" }, true},
		{"|+\n      {{- print $v `.` | nindent 6 }}", func(v string) any { return v + ".\n" }, true},
		{`{{ $v | squote }}`, same, false},
		{`{{ $v }}`, same, false},
		{`'{{ $v }}'`, same, false},
		{`"{{ $v }}"`, same, false},
		{`{{ print $v "." | nindent 6 }}`, func(v string) any { return v + "." }, false},
		{`a{{ $v }}{{ $v }}z`, func(v string) any { return "a" + v + v + "z" }, false},
		{`{name: {{ $v }}, b: c}`, func(v string) any { return map[string]any{"name": v, "b": "c"} }, false},
		{`{ {{ $v }}: c}`, func(v string) any { return map[string]any{v: "c"} }, false},
		{"|-\n      <{{ $v }}>", func(v string) any { return "<" + v + ">" }, false},
		{"c # {{ $v }}", func(string) any { return "c" }, false},
	}
}

// check requires the written result to hold v whole and nothing else, or a refusal that does not depend on v's text.
func (p placement) check(t testkit.Fataler, v string) {
	t.Helper()
	results, err := render(identity+"spec:\n  a:\n    name: "+p.template+"\n  z: end\n", v)
	if err != nil {
		if p.always && utf8.ValidString(v) {
			t.Fatalf("%s refuses %q: %v", p.template, v, err)
		}
		if strings.Contains(err.Error(), "hunter2") || !strings.HasPrefix(err.Error(), "line ") {
			t.Fatalf("%s with %q: the error holds the value or no line: %v", p.template, v, err)
		}
		return
	}
	want := testkit.Node(t, identity)
	tree.Set(want, "spec", tree.FromValue(map[string]any{"a": map[string]any{"name": p.want(v)}, "z": "end"}))
	if got := testkit.Node(t, testkit.Text(t, results)); !tree.Equal(got, want) {
		t.Fatalf("%s with %q gives %s", p.template, v, tree.JSON(got))
	}
}

func TestDataStaysText(t *testing.T) {
	awkward := rapid.SampledFrom([]string{
		"hunter2", " ", "  ", "\t", "\n", "\r", "\r\n", "\n---\n", "---", "...", " #", ": ", ":", "- ", "? ", ",", "'", "''", `"`, `\`, `\n`, "[", "]", "{", "}",
		"&a", "*a", "!", "!!int ", "|", ">", "%", "@", "<<", "=", "~", "null", "yes", "true", "1", "007", "1.10", "1e3", "2001-01-01", "1:30",
		"\x00", "\x7f", "\xff", "\u0085", "\u00a0", "\u2028", "\ufeff", "\uffff", "😀",
	})
	testkit.Property(t, func(t *rapid.T) {
		v := strings.Join(rapid.SliceOfN(rapid.OneOf(awkward, awkward, rapid.String()), 0, 5).Draw(t, "parts"), "")
		for _, p := range placements() {
			p.check(t, v)
		}
	})
}

func FuzzValue(f *testing.F) {
	for _, seed := range []string{"", "a #b", "a\n---\nb: c\n", " a\n\n", "it's"} {
		f.Add(seed)
	}
	f.Fuzz(func(t *testing.T, v string) {
		for _, p := range placements() {
			p.check(t, v)
		}
	})
}

// FuzzTemplate requires of any template: no panic, no token left over and no value in an error.
func FuzzTemplate(f *testing.F) {
	for _, b := range behaviours(f) {
		f.Add(b.Template)
	}
	f.Fuzz(func(t *testing.T, text string) {
		const secret = "s3cr3t: #'x"
		results, err := render(text+"\n"+identity, secret)
		if err != nil {
			if strings.Contains(err.Error(), "s3cr3t") && !strings.Contains(text, "s3cr3t") {
				t.Fatalf("the error holds the value: %v", err)
			}
			return
		}
		if written, err := yamlio.Stream(results); err == nil && anyToken.Match(written) && !anyToken.MatchString(text) {
			t.Fatalf("a token is left in:\n%s", written)
		}
	})
}
