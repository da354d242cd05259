package tree

import (
	"fmt"

	"sigs.k8s.io/kustomize/kyaml/yaml"

	"github.com/strata-krm/strata/internal/finding"
)

// Errorf returns a fault at n, which may be nil. Whoever knows the file and the resource adds them.
func Errorf(n *yaml.Node, field Path, format string, args ...any) finding.Finding {
	fault := ErrorAt(0, field, fmt.Sprintf(format, args...))
	if n != nil {
		fault.Source.Line, fault.Node = n.Line, n
	}
	return fault
}

// ErrorAt is Errorf for a caller that has only a line.
func ErrorAt(line int, field Path, text string) finding.Finding {
	return finding.Finding{Source: finding.Position{Line: line}, Field: string(field), Text: text}
}
