package rules

import (
	"cmp"
	"path"
	"slices"

	"github.com/strata-krm/strata/internal/finding"
)

// RenderWarnings returns the warnings of the render, and the source's doubts, which only a check gives since
// something outside the repository may make them untrue. Each has the severity that a check gives it.
func (in *Inspection) RenderWarnings() []finding.Finding {
	findings := in.Rules.OfRender(in.Result.Record.Warnings)
	for _, doubt := range in.Result.Doubts {
		doubt.Severity = cmp.Or(in.Rules.Lookup(doubt.Code).Severity, finding.Warning)
		findings = append(findings, doubt)
	}
	return findings
}

// Faults returns those of the render, less the one which only says that there were warnings.
func (in *Inspection) Faults() []finding.Finding {
	verdict := finding.Split(in.Result.Record.Verdict())
	return slices.DeleteFunc(finding.Split(in.Result.Err), func(f finding.Finding) bool {
		return slices.Contains(verdict, f)
	})
}

// Real returns a finding at the file that git has, so that one line behind many symbolic links is one finding.
func (in *Inspection) Real(found finding.Finding) finding.Finding {
	at, last := found.Source, ""
	if found.Code == finding.FleetLink || found.Code == finding.BrokenLink { // these are about the link itself
		at.File, last = path.Dir(at.File), path.Base(at.File)
	}
	if entry := in.Result.Find(at); entry != nil && entry.Real != entry.Path {
		found.Source.File = in.Result.Folder.Source(path.Join(entry.Real, last)).File
	}
	return found
}

// Accepts reports whether the user has accepted a finding, by its path through links or by its real one.
func (in *Inspection) Accepts(found finding.Finding) bool {
	return in.Result.Record.Accepts(found) || in.Result.Record.Accepts(in.Real(found))
}
