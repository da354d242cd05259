package filters

import (
	"errors"
	"fmt"
	"path"
	"slices"
	"strings"

	"github.com/strata-krm/strata/internal/sys/glob"
)

// Acceptance names findings that the user knows of. They are counted, not
// printed, and fail no run. Each field is a glob, and an empty one matches all.
type Acceptance struct {
	// Code is the finding's code, such as stale-name.
	Code string `json:"code"`
	// Kind is that of the resource that the finding is about.
	Kind string `json:"kind,omitempty"`
	// Namespace is that of the resource.
	Namespace string `json:"namespace,omitempty"`
	// Name is that of the resource.
	Name string `json:"name,omitempty"`
	// Path matches the finding's file or a directory above it, and may leave out the directories before.
	Path string `json:"path,omitempty"`
	// Target is the object that the resource needs, as in Secret/shop/login, or Secret/login for any namespace.
	Target string `json:"target,omitempty"`
	// Field matches the finding's field or one above it, as in values.metrics. Only * is special in it.
	Field string `json:"field,omitempty"`
	// Config and Line say where the entry is written, if it is in a file. A check warns if such a one accepts nothing.
	Config Source `json:"-"`
	Line   int    `json:"-"`
	// Within, if it is set, is a directory that must hold the finding's file.
	Within string `json:"-"`
}

// Validate refuses an acceptance with no code, or with a glob that is none.
func (a Acceptance) Validate() error {
	if a.Code == "" {
		return errors.New(`needs the code of a finding, such as stale-name; "*" stands for all`)
	}
	for _, pattern := range []string{a.Code, a.Kind, a.Namespace, a.Name, a.Path, a.Target} {
		if _, err := path.Match(pattern, ""); err != nil {
			return fmt.Errorf("%q is not a glob: %w", pattern, err)
		}
	}
	if parts := strings.Count(a.Target, "/") + 1; a.Target != "" && (parts < 2 || parts > 3) {
		return fmt.Errorf("the target %q is neither KIND/NAME nor KIND/NAMESPACE/NAME", a.Target)
	}
	return nil
}

// Acceptances returns those that the record has.
func (r *Record) Acceptances() []Acceptance { return slices.Clone(r.acceptances) }

// Accept adds acceptances. They hold for the warnings that have been given already too.
func (r *Record) Accept(acceptances ...Acceptance) {
	if len(acceptances) == 0 {
		return
	}
	r.acceptances = append(r.acceptances, acceptances...)
	r.Warnings = slices.DeleteFunc(r.Warnings, func(warning Message) bool {
		accepted := r.Accepts(warning)
		if accepted {
			r.Accepted = append(r.Accepted, warning)
		}
		return accepted
	})
}

// Accepts reports whether a finding is accepted. A message with no code never is.
func (r *Record) Accepts(finding Message) bool {
	return finding.Code != "" && slices.ContainsFunc(r.acceptances, func(a Acceptance) bool {
		return a.Matches(finding)
	})
}

// Refuse returns as an error a finding about a result that is known to be broken. If the finding is accepted,
// Refuse counts it and returns nil.
func (r *Record) Refuse(finding Message) error {
	if !r.Accepts(finding) {
		return finding
	}
	r.Warn(finding)
	return nil
}

// Matches reports whether a names a finding.
func (a Acceptance) Matches(finding Message) bool {
	id, file := finding.Resource, finding.Source.File
	return matchesGlob(a.Code, finding.Code) && matchesGlob(a.Kind, id.Kind) &&
		matchesGlob(a.Namespace, id.Namespace) &&
		matchesGlob(a.Name, id.Name) && matchesPath(a.Path, file) &&
		matchesTarget(a.Target, finding.Target) && matchesField(a.Field, finding.Field) &&
		(a.Within == "" || strings.HasPrefix(file+"/", a.Within+"/"))
}

func matchesTarget(pattern string, target ID) bool {
	patterns, parts := strings.Split(pattern, "/"), []string{target.Kind, target.Namespace, target.Name}
	if len(patterns) < len(parts) {
		parts = slices.Delete(parts, 1, 2)
	}
	return pattern == "" || target != ID{} && slices.EqualFunc(patterns, parts, matchesGlob)
}

// matchesField takes a glob's brackets as those of a field's path, and lets its * match a slash too.
func matchesField(pattern, field string) bool {
	if pattern == "" {
		return true
	}
	pattern = strings.NewReplacer(`\`, `\\`, "[", `\[`, "?", `\?`, "/", "\x00").Replace(pattern)
	field = strings.ReplaceAll(field, "/", "\x00")
	return field != "" &&
		(matchesGlob(pattern, field) || matchesGlob(pattern+".*", field) || matchesGlob(pattern+`\[*`, field))
}

func matchesGlob(pattern, text string) bool {
	return pattern == "" || glob.MatchName(pattern, text)
}

// matchesPath reports whether pattern matches some run of the segments of file.
func matchesPath(pattern, file string) bool {
	// A last ** needs a segment to match.
	return pattern == "" || glob.Match(path.Join("**", pattern, "**"), file+"/-")
}
