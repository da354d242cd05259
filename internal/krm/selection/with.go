package selection

import (
	"errors"

	"github.com/strata-krm/strata/filters/overlay"
)

// With returns a copy of b that has another file for its fleet.yaml. Err is the fault of reading that.
func (b *Bundle) With(file *overlay.File, err error) *Bundle {
	other := *b
	other.FleetFile, other.Err, other.Warnings, other.parts = file, errors.Join(b.Err, err), nil, nil
	copies := map[*Bundle]*Bundle{b: &other}
	for _, part := range b.parts {
		copies[part] = new(*part)
		other.parts, other.Warnings = append(other.parts, copies[part]), append(other.Warnings, part.Warnings...)
	}
	for _, part := range other.parts {
		part.outer = copies[part.outer]
	}
	other.complete(nil)
	return &other
}
