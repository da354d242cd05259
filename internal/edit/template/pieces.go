package template

import "strconv"

// Printed is what a template that stands for one string has printed.
type Printed struct {
	Pieces []Piece
	// IsList is set if it has printed a list, whose elements are the pieces.
	IsList bool
}

// Piece is a stretch of what a template has printed.
type Piece struct {
	Text string
	// IsValue is false for the template's own text.
	IsValue bool
	// IsEncoded is set for a value that quote, toJSON or toYAML has spelled.
	IsEncoded bool
	// IsLiteral is set for a number, true or false that was no string.
	IsLiteral bool
}

// rowInput is a struct so that a column which is named without .Host is a fault, and not a missing key.
type rowInput struct{ Host map[string]any }

// PrintRow runs a template from ParseForRows. It does not change cells.
// mayBeList lets a template that is one action print a list.
func (r *Renderer) PrintRow(cells map[string]any, mayBeList bool) (Printed, error) {
	r.mayBeList = mayBeList
	if r.execute(rowInput{r.private(cells)}); r.failure != nil {
		return Printed{}, r.failure
	}
	text, printed := r.output.text.String(), Printed{IsList: r.output.isList}
	for _, s := range r.output.spans {
		isEncoded := s.isEncoded() || s.role == yamlBlock
		piece := Piece{text[s.start:s.end], s.isValue() || isEncoded, isEncoded, s.literal}
		if s.number { // Go prints a million as 1e+06
			number, _ := strconv.ParseFloat(piece.Text, 64)
			piece.Text = strconv.FormatFloat(number, 'f', -1, 64)
		}
		if piece.IsValue || piece.Text != "" {
			printed.Pieces = append(printed.Pieces, piece)
		}
	}
	return printed, nil
}
