// Package clue finds the places in a resource where a name looks like a reference, though no rule says that it is one.
package clue

import (
	"encoding/base64"
	"strings"
	"unicode/utf8"

	"sigs.k8s.io/kustomize/kyaml/yaml"

	"github.com/strata-krm/strata/internal/krm/host"
	"github.com/strata-krm/strata/internal/kube/manifest"
	"github.com/strata-krm/strata/internal/yaml/tree"
)

// Clue is one place where a name stands as a reference would.
type Clue struct {
	Name string
	// Namespace is the one that the place states, or "".
	Namespace string
	// Doubtful is set if Namespace may be something else, as in "web.conf" and "library/web".
	Doubtful bool
	// Subject says which kinds it can name.
	Subject Subject
	// Text is the name with what marks it as one, such as "db.shop.svc". It leaves out the rest of the
	// value, which may be a password.
	Text string
	// Metric is the label, if the name is the value of one in a Prometheus query.
	Metric string

	Node *yaml.Node
	Line int
	Path tree.Path
	// Keys are those of Path, without its indexes.
	Keys []string
}

// Familiarity says how much is known of a kind's fields. The less, the more of them may be references.
type Familiarity int

// The degrees of familiarity.
const (
	BuiltIn Familiarity = iota // all its references are known
	Listed                     // most are: another counts if its key says what kind it names
	Unknown                    // any field may be one
)

// Find returns the clues to the names for which sought holds. It reads each value once, however many those are.
func Find(item *yaml.RNode, familiarity Familiarity, sought func(name string) bool) []Clue {
	s := search{sought: sought, familiarity: familiarity, kind: manifest.Kind(item), at: make([]level, 0, 16)}
	s.inMap(item.YNode())
	return s.found
}

type search struct {
	sought      func(string) bool
	familiarity Familiarity
	kind        string
	at          []level // the way to the present node
	found       []Clue
}

// level is a step from parent: by key or, if that is empty, by index.
type level struct {
	parent *yaml.Node
	key    string
	index  int
}

// keyAbove returns the nth key on the way up from the present node, counted from 0.
func (s *search) keyAbove(n int) string {
	for i := len(s.at) - 1; i >= 0; i-- {
		if s.at[i].key == "" {
			continue
		}
		if n == 0 {
			return s.at[i].key
		}
		n--
	}
	return ""
}

func (s *search) inMap(m *yaml.Node) {
	above := s.keyAbove(0)
	for i := 0; i+1 < len(m.Content); i += 2 {
		key := m.Content[i]
		if s.skips(above, key.Value) {
			continue
		}
		s.at = append(s.at, level{parent: m, key: key.Value})
		if class, _, isQuota := strings.Cut(key.Value, ".storageclass.storage.k8s.io/"); isQuota && s.sought(class) {
			s.add(Clue{Name: class, Text: class, Subject: OfKind("StorageClass")}, key, 0)
		}
		s.in(m.Content[i+1])
		s.at = s.at[:len(s.at)-1]
	}
}

func (s *search) in(n *yaml.Node) {
	switch n.Kind {
	case yaml.MappingNode:
		s.inMap(n)
	case yaml.SequenceNode:
		for i, element := range n.Content {
			s.at = append(s.at, level{parent: n, index: i})
			s.in(element)
			s.at = s.at[:len(s.at)-1]
		}
	default:
		s.inValue(n)
	}
}

// skips reports whether the field key, in a map under the key above, holds no reference.
func (s *search) skips(above, key string) bool {
	switch above {
	case "data", "stringData":
		if len(s.at) == 1 {
			return key == "" // these are the user's own keys
		}
	case "metadata":
		return key != "annotations"
	case "annotations":
		return isOwnRecord(key)
	}
	switch key {
	case "", "apiVersion", "kind", "status", "binaryData", "description", "labels", "matchLabels", "matchExpressions",
		"image", "images", "mountPath", "subPath", "volumeMounts", "volumeDevices", "topologyKey", "tolerations":
		return true
	case "versions":
		return s.kind == "CustomResourceDefinition"
	case "name":
		return isDeclaration(above)
	}
	return strings.HasSuffix(key, "Labels") || key == "selector" || key == "nodeSelector"
}

// isOwnRecord reports whether an annotation is a tool's note about the resource itself.
func isOwnRecord(key string) bool {
	domain, _, _ := strings.Cut(key, "/")
	switch domain {
	case "strata.krm", "meta.helm.sh", "kubectl.kubernetes.io", "objectset.rio.cattle.io", "app.kubernetes.io":
		return true
	}
	return host.IsBookkeeping(key) || key == "argocd.argoproj.io/tracking-id" || key == "config.kubernetes.io/origin"
}

// isDeclaration reports whether the elements of a list give their own names.
func isDeclaration(list string) bool {
	switch list {
	case "containers", "initContainers", "ephemeralContainers", "sidecars", "ports", "port", "volumes", "env",
		"webhooks":
		return true
	}
	return false
}

func (s *search) inValue(n *yaml.Node) {
	text := n.Value
	if s.kind == "Secret" && s.at[0].key == "data" {
		decoded, err := base64.StdEncoding.DecodeString(text)
		if err != nil || !utf8.Valid(decoded) {
			return
		}
		text = string(decoded)
	}
	var whole *field
	line, counted := 0, 0
	for name := range names(text, s.sought) {
		if whole == nil {
			whole = s.field()
		}
		if clue, found := name.clue(whole); found {
			if n.Style == yaml.LiteralStyle && len(text) == len(n.Value) {
				line, counted = max(line, 1)+strings.Count(text[counted:name.start], "\n"), name.start
			}
			s.add(clue, n, line)
		}
	}
}

func (s *search) add(clue Clue, n *yaml.Node, linesBelow int) {
	if clue.Node = n; n.Line > 0 {
		clue.Line = n.Line + linesBelow
	}
	for _, step := range s.at {
		if step.key == "" {
			clue.Path = clue.Path.Index(step.index)
		} else {
			clue.Path, clue.Keys = clue.Path.Key(step.key), append(clue.Keys, step.key)
		}
	}
	s.found = append(s.found, clue)
}

// field is what the surroundings of a value say of it as a whole.
type field struct {
	subject   Subject
	namespace string
	// isCommand is set for a command line, whose words can be names.
	isCommand bool
}

func (s *search) field() *field {
	last, key, above := s.at[len(s.at)-1], s.keyAbove(0), s.keyAbove(1)
	previous := ""
	if last.key == "" && last.index > 0 {
		previous = last.parent.Content[last.index-1].Value
	}
	isCommand := key == "command" || key == "script" || strings.HasSuffix(strings.ToLower(key), "args")
	switch {
	case isFlag(previous):
		return &field{subject: subjectOf(previous), isCommand: isCommand}
	case isCommand: // as in [kubectl, get, secret, login]
		return &field{subject: subjectOf(previous).closed(), isCommand: true}
	case key == "value" && tree.Text(last.parent, "name") != "":
		return &field{subject: subjectOf(tree.Text(last.parent, "name"))}
	case s.kind == "Secret" && above != "annotations": // a password may be any word
		return &field{subject: subjectOf(key).closed(), isCommand: strings.HasSuffix(key, ".sh")}
	case above == "annotations", s.kind == "ConfigMap":
		return &field{subject: subjectOf(key), isCommand: strings.HasSuffix(key, ".sh")}
	case s.familiarity == BuiltIn && key != "namespace" && key != "host" || above == "rules" && key == "host":
		return &field{}
	}
	f := &field{subject: subjectOf(key)}
	if last.key != "" && key != "namespace" {
		f.namespace = tree.Text(last.parent, "namespace")
	}
	if key == "name" {
		if f.subject = subjectOf(above); tree.Text(last.parent, "kind") != "" {
			f.subject = OfKind(tree.Text(last.parent, "kind"))
		} else if !isFlat(last.parent) { // more likely something that is defined here
			f.subject = f.subject.closed()
		}
	}
	// A stated kind is exact.
	f.subject.isField = s.familiarity != BuiltIn && (key != "name" || tree.Text(last.parent, "kind") == "")
	if s.familiarity != Unknown {
		f.subject = f.subject.closed()
	}
	return f
}

func isFlag(word string) bool {
	return len(word) > 1 && word[0] == '-' && word != "--" && word != "-c" && !strings.ContainsAny(word, "= \n")
}

func isFlat(m *yaml.Node) bool {
	for _, value := range tree.Pairs(m) {
		if value.Kind != yaml.ScalarNode {
			return false
		}
	}
	return true
}
