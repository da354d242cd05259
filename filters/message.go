package filters

import (
	"github.com/strata-krm/strata/internal/finding"
)

type (
	// Message is a fault or a warning, and an error. Its fields are Source, Resource, Field (a path such as
	// spec.containers[name=app].image), Text and Code. It never holds a Secret's value.
	Message = finding.Finding
	// Source is a place in the input: a File, a Line, and the Stream that the line counts in if that is not the file.
	Source = finding.Position
	// ID identifies a resource by its Group, Kind, Namespace and Name, whatever its API version.
	ID = finding.ID
)
