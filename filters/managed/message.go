package managed

import (
	"cmp"
	"errors"
	"fmt"

	"github.com/strata-krm/strata/filters"
	"github.com/strata-krm/strata/internal/finding"
	"github.com/strata-krm/strata/internal/krm/host"
	"github.com/strata-krm/strata/internal/yaml/tree"
)

func (r Resource) id() filters.ID {
	return filters.ID{Group: host.ManagedGroup, Kind: host.ManagedKind, Name: r.Name}
}

func (r Resource) messagef(line int, field tree.Path, format string, args ...any) filters.Message {
	return r.Origin.Source.At(line).Messagef(r.id(), string(field), format, args...)
}

// fileLine returns the line of the file that holds a line of the template, as nearly as it is known.
func (r Resource) fileLine(templateLine int) int {
	if r.literalRuns {
		return r.literalAt.Line + templateLine
	}
	return r.literalAt.Line
}

func (r Resource) literalSource() filters.Source { return cmp.Or(r.literalAt, r.Origin.Source) }

// inTemplate places faults whose lines are the template's. The namespace is empty before rendering.
func (r Resource) inTemplate(namespace string, err error) error {
	var placed []error
	for _, fault := range finding.Split(err) {
		where := ""
		if namespace != "" {
			where = "for namespace " + namespace + ": "
		}
		if fault.Source.Line > 0 {
			where += fmt.Sprintf("template line %d: ", fault.Source.Line)
		}
		at := r.literalSource().At(r.fileLine(fault.Source.Line))
		fault.Source = filters.Source{}
		placed = append(placed, at.Messagef(r.id(), "spec.template.literal", "%s%v", where, fault))
	}
	return errors.Join(placed...)
}
