// Package secret hides secret values in every message and report.
//
// A render notes the values that it has taken out of Secrets. A Set of them then finds each wherever it has
// landed: whole or in part, in any case, quoted, escaped for a URL, or in base64, base32 or hex.
package secret

import (
	"encoding/json"
	"errors"
	"net/url"
	"regexp"
	"strconv"
	"strings"
	"sync"

	"sigs.k8s.io/kustomize/kyaml/yaml"

	"github.com/strata-krm/strata/internal/finding"
	"github.com/strata-krm/strata/internal/yaml/tree"
)

// Mark stands where a secret was.
const Mark = "***"

const (
	// minLength is that of the shortest value that is looked for. A shorter one, such as true, is everywhere.
	minLength = 5
	// window is the length of the shortest part of a value that is looked for.
	window = 8
	// longPart is the length from which a part is hidden even if it reads as plain words.
	longPart = 16
)

// Set finds some secret values in other text. The zero value has none. It is safe for concurrent use.
type Set struct{ index func() index }

// Of returns the set of values. It costs nothing until it is asked to hide something.
func Of(values ...string) Set {
	if len(values) == 0 {
		return Set{}
	}
	return Set{sync.OnceValue(func() index { return indexOf(values) })}
}

// IsEmpty reports whether the set has no values.
func (s Set) IsEmpty() bool { return s.index == nil }

// Hide returns text with a Mark in place of each secret.
func (s Set) Hide(text string) string { return s.hideUnless(text, func(string) bool { return false }) }

var plainName = regexp.MustCompile(`^[a-z][a-z.-]*$`)

// HideInName is Hide for a name or a path. It spares plain words: beside a password, a
// Secret often holds such values as postgres, and a report that names nothing is of no use.
func (s Set) HideInName(name string) string { return s.hideUnless(name, plainName.MatchString) }

// HideInID hides the secrets in a resource's name and namespace.
func (s Set) HideInID(id finding.ID) finding.ID {
	id.Namespace, id.Name = s.HideInName(id.Namespace), s.HideInName(id.Name)
	return id
}

// HideInFinding hides the secrets in all that a finding says.
func (s Set) HideInFinding(f finding.Finding) finding.Finding {
	f.Resource, f.Field, f.Text = s.HideInID(f.Resource), s.HideInName(f.Field), s.Hide(f.Text)
	return f
}

// HideInError hides the secrets in each fault of err. If it holds none, err is returned as it is.
func (s Set) HideInError(err error) error {
	var faults []error
	for _, fault := range finding.Split(err) {
		faults = append(faults, s.HideInFinding(fault))
	}
	if hidden := errors.Join(faults...); hidden != nil && hidden.Error() != err.Error() {
		return hidden
	}
	return err
}

// HideInNode returns a copy of n with the secrets in its keys and values hidden.
func (s Set) HideInNode(n *yaml.Node) *yaml.Node {
	if n == nil || s.index == nil {
		return n
	}
	if text := s.Hide(n.Value); text != n.Value {
		return tree.String(text)
	}
	hidden := *n
	hidden.Content = nil
	for i, child := range n.Content {
		if tree.IsMap(n) && i%2 == 0 {
			hidden.Content = append(hidden.Content, tree.String(s.HideInName(child.Value)))
		} else {
			hidden.Content = append(hidden.Content, s.HideInNode(child))
		}
	}
	return &hidden
}

func (s Set) hideUnless(text string, isPublic func(string) bool) string {
	if s.index == nil || len(text) < minLength {
		return text
	}
	hidden := make([]bool, len(text))
	for _, found := range s.index().find(text) {
		if !isPublic(text[found.start:found.end]) {
			for i := found.start; i < found.end; i++ {
				hidden[i] = true
			}
		}
	}
	var out strings.Builder
	for i := range len(text) {
		if !hidden[i] {
			out.WriteByte(text[i])
		} else if i == 0 || !hidden[i-1] {
			out.WriteString(Mark)
		}
	}
	return out.String()
}

// spellingsOf returns a value as templates and error messages may write it.
func spellingsOf(value string) []string {
	quoted := strconv.Quote(value)
	asJSON, _ := json.Marshal(value) // any string can be written
	return []string{
		value, quoted[1 : len(quoted)-1], string(asJSON[1 : len(asJSON)-1]),
		url.QueryEscape(value), url.PathEscape(value),
	}
}
