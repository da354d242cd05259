package template

// Piece is a stretch of what a template has printed.
type Piece struct {
	Text string
	// IsValue is false for the template's own text.
	IsValue bool
	// IsEncoded is set for a value that quote, toJSON or toYAML has spelled.
	IsEncoded bool
}

// Pieces returns what the template prints, for a template that stands for one string. It does not change data.
func (r *Renderer) Pieces(data map[string]any) ([]Piece, error) {
	if r.execute(r.private(data)); r.failure != nil {
		return nil, r.failure
	}
	text, pieces := r.output.text.String(), make([]Piece, len(r.output.spans))
	for i, s := range r.output.spans {
		isEncoded := s.isEncoded() || s.role == yamlBlock
		pieces[i] = Piece{text[s.start:s.end], s.isValue() || isEncoded, isEncoded}
	}
	return pieces, nil
}
