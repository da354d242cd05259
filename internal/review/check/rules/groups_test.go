package rules

import (
	"cmp"
	"fmt"
	"os"
	"path/filepath"
	"regexp"
	"strings"
	"testing"

	"github.com/strata-krm/strata/internal/testkit"
)

func TestThePageIsWrittenFromTheRegistry(t *testing.T) {
	const page, endOfIntroduction = "../../../../docs/reference/findings.md", " -->\n"
	text, err := os.ReadFile(page)
	if err != nil {
		t.Fatal(err)
	}
	introduction, _, _ := strings.Cut(string(text), endOfIntroduction)
	var tables strings.Builder
	for _, group := range Groups() {
		fmt.Fprintf(&tables, "\n## %s\n\n| Code | Severity | Means | Remedy |\n| --- | --- | --- | --- |\n", group.Title)
		for _, rule := range group.Rules {
			severity := cmp.Or(rule.Varies, string(rule.Severity))
			fmt.Fprintf(&tables, "| `%s` | %s | %s | %s |\n", rule.Code, severity, rule.Doc, rule.Remedy)
		}
	}
	testkit.Golden(t, page, introduction+endOfIntroduction+tables.String())
}

func TestEachRuleIsCompleteAndHasItsOwnCode(t *testing.T) {
	seen := map[string]bool{}
	for _, rule := range All() {
		if seen[rule.Code] || rule.Severity == "" || rule.Doc == "" || rule.Remedy == "" {
			t.Errorf("%s is listed twice, or lacks a severity, a description or a remedy", rule.Code)
		}
		seen[rule.Code] = true
	}
}

func TestEachCodeIsInTheRegistry(t *testing.T) {
	registry := All()
	for glob, pattern := range map[string]string{
		"../../../finding/*.go":               `(?m)^\t[A-Z]\w+ += "([a-z-]+)"$`,
		"../../../cli/testdata/scripts/*.txt": `(?m)^warning: (?:.*\(([a-z-]+)\)(?: \[.*\])?$)?`,
	} {
		files, _ := filepath.Glob(glob)
		if len(files) == 0 {
			t.Fatalf("no file matches %s", glob)
		}
		for _, file := range files {
			text, err := os.ReadFile(file)
			if err != nil {
				t.Fatal(err)
			}
			for _, match := range regexp.MustCompile(pattern).FindAllStringSubmatch(string(text), -1) {
				if registry.Lookup(match[1]).Doc == "" {
					t.Errorf("%s: no rule has the code of %q", file, match[0])
				}
			}
		}
	}
}
