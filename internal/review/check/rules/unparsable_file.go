package rules

import (
	"encoding/json"
	"errors"
	"fmt"
	"io"
	"path"
	"regexp"
	"strings"
	"sync"

	"github.com/pelletier/go-toml/v2"
	"sigs.k8s.io/kustomize/kyaml/yaml"

	"github.com/strata-krm/strata/internal/finding"
	"github.com/strata-krm/strata/internal/yaml/tree"
)

func unparsableFile() Rule {
	return Rule{
		Code: "unparsable-file", Severity: finding.Warning,
		Doc: "A ConfigMap's key ends in `.json`, `.yaml`, `.yml` or `.toml`, and its text does not parse. " +
			"Templates, and JSON with comments or several values, are exempt",
		Remedy: "Mend the file at the line that the message gives",
		Local:  true,
		Run: func(p *Pass) {
			for _, r := range p.Resources {
				if !r.Is("", "ConfigMap") {
					continue
				}
				for key, value := range tree.Pairs(r.Get("data")) {
					reportSyntax(p, r, strings.ToLower(path.Ext(key.Value)), value)
				}
			}
		},
	}
}

func reportSyntax(p *Pass, r *Resource, extension string, file *yaml.Node) {
	var parse func(string) string
	switch extension {
	case ".json":
		parse = faultInJSON
	case ".yaml", ".yml":
		parse = faultInYAML
	case ".toml":
		parse = faultInTOML
	default:
		return
	}
	fault := p.faultIn(extension, tree.Text(file), func(text string) string {
		text = strings.TrimPrefix(text, "\ufeff")
		if parse(text) == "" || templateLogic().MatchString(text) {
			return ""
		}
		return parse(templateValue().ReplaceAllString(text, "1"))
	})
	if fault != "" {
		found := p.At(r, file, "%s", fault)
		found.Cause = ""
		p.Report(found)
	}
}

var (
	// templateValue matches what templates put a value in for: {{ x }}, ${X}, $(X), $X, <%= x %>, %X%, @X@ and __X__.
	templateValue = sync.OnceValue(func() *regexp.Regexp {
		return regexp.MustCompile(`\{\{.*?\}\}|\$\{.*?\}+|\$\(.*?\)|\$[A-Za-z_]\w*|<%.*?%>|%\(\w+\)s|` +
			`%[A-Z_]+%|@[A-Z_]+@|__[A-Z_]+__|<[A-Z_]+>`)
	})
	// templateLogic matches what may give any text: a branch, a loop, or a placeholder on a line of its own.
	templateLogic = sync.OnceValue(func() *regexp.Regexp {
		return regexp.MustCompile(`(?m)\{%|%\{|<%[^=]|\{\{-?\s*(if|range|with|define|block|template|include|#)|` +
			`\[\[-? +(if|range|with) |^\s*(\{\{.*\}\}|\$\{.*\}|\$\(.*\)|\$\w+)\s*$|\{\{[^}]*$`)
	})
)

func faultInJSON(text string) string {
	if json.Valid([]byte(text)) {
		return ""
	}
	for decoder := json.NewDecoder(strings.NewReader(text)); ; {
		err := decoder.Decode(new(json.RawMessage))
		syntax, isSyntax := errors.AsType[*json.SyntaxError](err)
		switch {
		case err == nil:
		case errors.Is(err, io.EOF):
			return ""
		case !isSyntax:
			return "this is not JSON: it ends before its last bracket or quote"
		default:
			at := min(max(int(syntax.Offset)-1, 0), len(text))
			if rest := text[at:]; strings.HasPrefix(rest, "//") || strings.HasPrefix(rest, "/*") || strings.HasPrefix(rest, "#") {
				return "" // many programs read JSON with comments
			}
			return fmt.Sprintf("this is not JSON: its line %d: %v", 1+strings.Count(text[:at], "\n"), err)
		}
	}
}

// faultInYAML asks only for the syntax, since a program may have tags of its own.
func faultInYAML(text string) string {
	for decoder := yaml.NewDecoder(strings.NewReader(text)); ; {
		if err := decoder.Decode(new(yaml.Node)); errors.Is(err, io.EOF) {
			return ""
		} else if err != nil {
			return "this is not YAML: " + strings.Replace(strings.TrimPrefix(err.Error(), "yaml: "), "line ", "its line ", 1)
		}
	}
}

func faultInTOML(text string) string {
	err := toml.Unmarshal([]byte(text), new(map[string]any))
	if syntax, isSyntax := errors.AsType[*toml.DecodeError](err); isSyntax {
		line, _ := syntax.Position()
		return fmt.Sprintf("this is not TOML: its line %d: %s", line, strings.TrimPrefix(err.Error(), "toml: "))
	} else if err != nil {
		return "this is not TOML: " + strings.TrimPrefix(err.Error(), "toml: ")
	}
	return ""
}
