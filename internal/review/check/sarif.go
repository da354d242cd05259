package check

import (
	"cmp"
	"net/url"
	"regexp"
	"slices"
	"strings"

	"github.com/strata-krm/strata/filters"
	"github.com/strata-krm/strata/internal/review/check/rules"
)

// SARIF is a log in SARIF 2.1.0, with the properties that GitHub's code scanning reads.
type SARIF struct {
	Schema  string     `json:"$schema"`
	Version string     `json:"version"`
	Runs    []sarifRun `json:"runs"`
}

type sarifRun struct {
	Tool struct {
		Driver sarifDriver `json:"driver"`
	} `json:"tool"`
	Results    []sarifResult `json:"results"`
	Properties struct {
		Unchecked []Unchecked `json:"unchecked"`
		Accepted  int         `json:"accepted"`
	} `json:"properties"`
}

type sarifDriver struct {
	Name    string      `json:"name"`
	Version string      `json:"version"`
	Rules   []sarifRule `json:"rules"`
}

type sarifRule struct {
	ID               string    `json:"id"`
	ShortDescription sarifText `json:"shortDescription"`
	FullDescription  sarifText `json:"fullDescription"`
	Help             sarifText `json:"help"`
}

type sarifText struct {
	Text string `json:"text"`
}

type sarifResult struct {
	RuleID    string          `json:"ruleId"`
	RuleIndex int             `json:"ruleIndex"`
	Level     string          `json:"level"`
	Message   sarifText       `json:"message"`
	Locations []sarifLocation `json:"locations"`
}

type sarifLocation struct {
	Physical struct {
		Artifact struct {
			URI string `json:"uri"`
		} `json:"artifactLocation"`
		Region struct {
			StartLine int `json:"startLine"`
		} `json:"region"`
	} `json:"physicalLocation"`
}

// SARIF returns the findings as a log. Code scanning shows only what lies in a file of the
// repository, so fileFor returns the one that stands for a source, and whether it is the source's own.
func (r Report) SARIF(version string, fileFor func(filters.Source) (file string, own bool)) SARIF {
	run := sarifRun{Results: []sarifResult{}}
	run.Properties.Unchecked, run.Properties.Accepted = r.Unchecked, r.Accepted
	registry, described := rules.All(), []sarifRule{}
	for _, entry := range r.Findings {
		at := slices.IndexFunc(described, func(rule sarifRule) bool { return rule.ID == entry.Code })
		if at < 0 {
			at, described = len(described), append(described, describe(registry.Lookup(entry.Code)))
		}
		message := entry.Counted().WithCode("")
		file, own := fileFor(message.Source)
		var location sarifLocation
		location.Physical.Artifact.URI = (&url.URL{Path: file}).String()
		location.Physical.Region.StartLine = 1
		// Otherwise the line counts in some other text, and the message keeps its place.
		if own && (message.Source.Stream == "" || message.Source.File == "") {
			location.Physical.Region.StartLine, message.Source = cmp.Or(message.Source.Line, 1), filters.Source{}
		}
		text := escapeSARIF(message.Error() + r.forClusters(entry.Clusters))
		run.Results = append(run.Results,
			sarifResult{entry.Code, at, string(entry.Severity), sarifText{text}, []sarifLocation{location}})
	}
	run.Tool.Driver = sarifDriver{"strata", version, described}
	return SARIF{"https://json.schemastore.org/sarif-2.1.0.json", "2.1.0", []sarifRun{run}}
}

var markdownLink = regexp.MustCompile(`\[([^\]]+)\]\([^)]+\)`)

// describe leaves the links of a rule's text out, which lead to other pages of the manual.
func describe(rule rules.Rule) sarifRule {
	plain := func(text string) sarifText {
		return sarifText{escapeSARIF(markdownLink.ReplaceAllString(text, "$1")) + "."}
	}
	return sarifRule{
		ID: rule.Code, ShortDescription: sarifText{strings.ReplaceAll(rule.Code, "-", " ")},
		FullDescription: plain(rule.Doc), Help: plain(rule.Remedy),
	}
}

// escapeSARIF keeps a user's text from being read as a link, [text](target), or a placeholder, {0}.
func escapeSARIF(text string) string {
	return strings.NewReplacer("](", `\](`, "{", "{{", "}", "}}").Replace(text)
}
