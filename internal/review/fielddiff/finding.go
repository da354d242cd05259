package fielddiff

import "github.com/strata-krm/strata/filters"

// Finding is a warning or an error in a report.
type Finding struct {
	Code     string   `json:"code,omitempty"`
	Severity string   `json:"severity"`
	Text     string   `json:"text"`
	Source   Source   `json:"source,omitzero"`
	Resource Resource `json:"resource,omitzero"`
	Field    string   `json:"field,omitempty"`
}

// FindingOf returns a message as a finding. The severity is "error" or "warning".
func FindingOf(message filters.Message, severity string) Finding {
	return Finding{
		Code: message.Code, Severity: severity, Text: message.Text,
		Source: Source(message.Source), Resource: Resource(message.Resource), Field: message.Field,
	}
}

// Warnings returns messages as findings.
func Warnings(messages []filters.Message) []Finding {
	var findings []Finding
	for _, message := range messages {
		findings = append(findings, FindingOf(message, "warning"))
	}
	return findings
}

// String spells the finding as standard error has it, without its severity.
func (f Finding) String() string {
	return filters.Message{
		Source: filters.Source(f.Source), Resource: filters.ID(f.Resource), Field: f.Field, Text: f.Text, Code: f.Code,
	}.Error()
}
