// Package schema holds the JSON Schema of Strata's configuration. Its test
// generates schema.json from the Go types and their comments, which a binary does not have.
package schema

import _ "embed"

//go:embed schema.json
var text string

// JSON returns the schema of a Strata or a ManagedResource document, or of a project file.
func JSON() string { return text }
