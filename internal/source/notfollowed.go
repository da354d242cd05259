package source

import (
	"github.com/strata-krm/strata/filters"
	"github.com/strata-krm/strata/internal/finding"
)

// NotFollowed says that an object deploys something which Strata cannot know. As the fault of a bundle it fails no
// run: the bundle is counted, and what it may bring is not called missing. Why completes "since ...".
func NotFollowed(at finding.Position, object finding.ID, why string) finding.Finding {
	return at.Messagef(object, "", "is not followed, since %s", why).WithCode(finding.NotFollowed)
}

// Accepts reports whether the command line or the project file accepts a finding.
func (r Repository) Accepts(found finding.Finding) bool {
	var record filters.Record
	record.Accept(r.Build.Accept...)
	return record.Accepts(found)
}

// Rejection returns a warning of something that the deployer would reject, though the rest can be judged.
// It is an error in a check, and render refuses it unless it is accepted.
func Rejection(found finding.Finding, code string) finding.Finding {
	found.Code, found.Severity = code, finding.Error
	return found
}
