package diff

import (
	"errors"
	"fmt"
	"slices"

	"github.com/strata-krm/strata/filters"
	"github.com/strata-krm/strata/internal/finding"
	"github.com/strata-krm/strata/internal/report/view"
)

// What a run can fail on, besides the kinds of notes.
const (
	onRolls   = "rolls"
	onFinding = "finding"
)

// Gates lists what Gate accepts.
func Gates() []string {
	var gates []string
	for _, kind := range noteKinds() {
		gates = append(gates, string(kind.kind))
	}
	return append(gates, onRolls, onFinding)
}

// Gate returns a fault for each of gates that the report has, and adds them to its Errors. What is not compared
// is a fault for any gate, and so it is if the caller would otherwise take the sides to be the same.
// In strict mode, a new finding is a fault too.
func (r *Report) Gate(gates []string, asksIfSame bool) error {
	var faults []error
	for _, gate := range Gates() {
		if found := r.subjectsOf(gate); slices.Contains(gates, gate) && len(found) > 0 {
			faults = append(faults, fmt.Errorf("--fail-on %s: %s", gate, view.Some(found, maxNamed)))
		}
	}
	if gaps := r.gaps().values; len(gaps) > 0 && (len(gates) > 0 || asksIfSame && !r.Differs()) {
		faults = append(faults, fmt.Errorf("a part of the change is not compared: %s: %s (%s)",
			gaps[0].subject, gaps[0].text, finding.NotCompared))
	}
	if r.strict && len(r.Findings) > 0 && !slices.Contains(r.Errors, filters.ErrWarnings.Error()) {
		faults = append(faults, errors.New("new findings fail the run in strict mode"))
	}
	for _, fault := range faults {
		r.Errors = append(r.Errors, fault.Error())
	}
	return errors.Join(faults...)
}

// subjectsOf returns the bundles, resources or codes that a gate stops, each once.
func (r *Report) subjectsOf(gate string) []string {
	var subjects audiences[string]
	switch gate {
	case onFinding:
		for _, finding := range r.Findings {
			subjects.add(nil, finding.Code)
		}
	case onRolls:
		for _, restart := range r.restarts().values {
			subjects.add(nil, restart.subject)
		}
	default:
		for _, note := range r.remarks(NoteKind(gate)).values {
			subjects.add(nil, note.subject)
		}
	}
	return subjects.values
}
