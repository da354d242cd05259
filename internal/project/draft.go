package project

import (
	"cmp"
	"fmt"
	"path"
	"regexp"
	"slices"
	"strconv"
	"strings"

	"github.com/strata-krm/strata/internal/source"
	"github.com/strata-krm/strata/internal/source/sources"
)

// CacheDir is where a new project keeps what fetch downloads.
const CacheDir = ".charts"

// IgnoreFile keeps all of the cache but its lock out of git.
const IgnoreFile = CacheDir + "/.gitignore"

// Draft is what `strata init` writes. Its files are hidden, so that Fleet does not deploy them.
type Draft struct {
	// Files has the project file last.
	Files []Text
	// Tools are those that the repository seems to use.
	Tools []string
	// Notes say what is guessed.
	Notes []string
}

// Text is a file to write.
type Text struct{ Path, Content string }

// NewDraft describes a repository as its sources see it.
func NewDraft(scan *source.Scan) (draft Draft) {
	var file strings.Builder
	file.WriteString(`# Each key is a flag of strata, and a flag on the command line beats it.

# kube-version: "1.34"  # what the clusters run
charts: ` + CacheDir + `  # where strata fetch keeps remote charts and bases
fail-on: [immutable, ownership, data-loss, finding]  # what strata diff refuses
# accept:  # findings that you know of
# - {code: missing-target, target: Secret/shop/login}
`)
	found := sources.Detect(scan)
	if len(found) > 1 {
		file.WriteString("\n" + EstatesKey + ":\n")
	}
	var names []string
	for _, estate := range found {
		name, lead, indent := "", "\n", ""
		if len(found) > 1 {
			name = freeName(cmp.Or(estate.Name, estate.Kind.Tool), names)
			names, lead, indent = append(names, name), fmt.Sprintf("- name: %s\n", quoted(name)), "  "
		}
		if estate.Starter != "" {
			stem := cmp.Or(name, "clusters")
			if stem == "fleet" { // a fleet.yaml would make the directory a bundle
				stem = "fleet.clusters"
			}
			starter := path.Join(".strata-clusters", stem+".yaml")
			estate.Clusters, draft.Files = append(estate.Clusters, starter), append(draft.Files, Text{starter, estate.Starter})
		}
		file.WriteString(lead)
		writeList(&file, indent, estate.Kind.Flag, estate.Globs)
		writeList(&file, indent, "clusters", estate.Clusters)
		writeList(&file, indent, "repo-url", estate.URLs)
		if estate.Unrestricted {
			file.WriteString(indent + "load-restrictor: LoadRestrictionsNone\n")
		}
		draft.Tools, draft.Notes = withNew(draft.Tools, estate.Kind.Tool), withNew(draft.Notes, estate.Notes...)
	}
	draft.Files = append(draft.Files,
		Text{IgnoreFile, "*\n!.gitignore\n!charts.lock\n"},
		Text{FileName, strings.TrimRight(file.String(), "\n") + "\n"})
	return draft
}

func withNew(list []string, more ...string) []string {
	for _, text := range more {
		if !slices.Contains(list, text) {
			list = append(list, text)
		}
	}
	return list
}

var (
	notInName = regexp.MustCompile(`[^a-z0-9]+`)
	// plainPath matches what YAML reads as text without quotes.
	plainPath = regexp.MustCompile(`^[\w.-]+/[\w./{}*-]*$`)
)

func freeName(wanted string, taken []string) string {
	stem := fmt.Sprintf("%.50s", notInName.ReplaceAllString(strings.ToLower(wanted), "-"))
	stem = cmp.Or(strings.Trim(stem, "-"), "estate")
	name := stem
	for n := 2; slices.Contains(taken, name); n++ {
		name = fmt.Sprint(stem, "-", n)
	}
	return name
}

func quoted(text string) string {
	if plainPath.MatchString(text) {
		return text
	}
	return strconv.Quote(text)
}

func writeList(file *strings.Builder, indent, key string, values []string) {
	if len(values) > 0 {
		fmt.Fprintf(file, "%s%s:\n", indent, key)
	}
	for _, value := range values {
		fmt.Fprintf(file, "%s- %s\n", indent, quoted(value))
	}
}
