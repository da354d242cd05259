// Package template runs the Go templates of ManagedResources.
package template

import (
	"bytes"
	"text/template"
	"time"

	corev1 "k8s.io/api/core/v1"
	"sigs.k8s.io/kustomize/kyaml/yaml"

	"github.com/strata-krm/strata/internal/manifest"
	"github.com/strata-krm/strata/internal/yamlio"
)

// Input is what a template sees.
type Input struct {
	Namespace corev1.Namespace
	Data      map[string]any
}

// Limits bound a template.
type Limits struct{ Time time.Duration }

// DefaultLimits returns the documented limits.
func DefaultLimits() Limits { return Limits{Time: 10 * time.Second} }

// Template is a parsed template.
type Template struct{ parsed *template.Template }

// Parse parses text.
func Parse(text string) (*Template, error) {
	parsed, err := template.New("literal").Parse(text)
	return &Template{parsed}, err
}

// Renderer renders one template.
type Renderer struct{ parsed *template.Template }

// NewRenderer returns a Renderer for t.
func (t *Template) NewRenderer(Limits) *Renderer { return &Renderer{t.parsed} }

// Render returns the resources that the template prints.
func (r *Renderer) Render(input Input) ([]*yaml.RNode, error) {
	var text bytes.Buffer
	if err := r.parsed.Execute(&text, input); err != nil {
		return nil, err
	}
	documents, err := yamlio.Parse(text.Bytes())
	if err != nil {
		return nil, err
	}
	return manifest.Unpack(documents)
}
