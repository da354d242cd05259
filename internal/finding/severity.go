package finding

// Severity says whether a finding fails a check.
type Severity string

// The severities.
const (
	Error   Severity = "error"   // it cannot be rendered, or will not be deployed
	Warning Severity = "warning" // fails only in strict mode
	Note    Severity = "note"    // says what could not be checked, and fails nothing
)

// As returns copies of findings that have a severity.
func As(severity Severity, findings []Finding) []Finding {
	var rated []Finding
	for _, f := range findings {
		f.Severity = severity
		rated = append(rated, f)
	}
	return rated
}
