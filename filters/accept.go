package filters

import (
	"errors"
	"fmt"
	"path"
	"slices"
	"strings"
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
	// Within, if it is set, is a directory that must hold the finding's file.
	Within string `json:"-"`
}

// Validate refuses an acceptance with no code, or with a glob that is none.
func (a Acceptance) Validate() error {
	if a.Code == "" {
		return errors.New(`needs the code of a finding, such as stale-name; "*" stands for all`)
	}
	for _, glob := range []string{a.Code, a.Kind, a.Namespace, a.Name, a.Path} {
		if _, err := path.Match(glob, ""); err != nil {
			return fmt.Errorf("%q is not a glob: %w", glob, err)
		}
	}
	return nil
}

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
		return a.matches(finding)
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

func (a Acceptance) matches(finding Message) bool {
	id, file := finding.Resource, finding.Source.File
	return matchesGlob(a.Code, finding.Code) && matchesGlob(a.Kind, id.Kind) &&
		matchesGlob(a.Namespace, id.Namespace) &&
		matchesGlob(a.Name, id.Name) && matchesPath(a.Path, file) &&
		(a.Within == "" || strings.HasPrefix(file+"/", a.Within+"/"))
}

func matchesGlob(glob, text string) bool {
	matched, _ := path.Match(glob, text) // a bad glob matches nothing
	return glob == "" || matched
}

// matchesPath reports whether glob matches some run of the segments of file.
func matchesPath(glob, file string) bool {
	return glob == "" || startsSomewhere(strings.Split(path.Clean(glob), "/"), strings.Split(file, "/"))
}

func startsSomewhere(globs, segments []string) bool {
	// A ** splits the glob into runs, each of which must follow the one before.
	run, rest := globs, []string(nil)
	if at := slices.Index(globs, "**"); at >= 0 {
		run, rest = globs[:at], globs[at+1:]
	}
	for start := 0; start+len(run) <= len(segments); start++ {
		if end := start + len(run); slices.EqualFunc(run, segments[start:end], matchesGlob) {
			return len(rest) == 0 || startsSomewhere(rest, segments[end:])
		}
	}
	return false
}
