package secret

import (
	"encoding/base64"
	"encoding/json"
	"net/url"
	"regexp"
	"slices"
	"strconv"
	"strings"

	"sigs.k8s.io/kustomize/kyaml/yaml"

	"github.com/strata-krm/strata/internal/kube/manifest"
	"github.com/strata-krm/strata/internal/yaml/tree"
	"github.com/strata-krm/strata/internal/yaml/yamlio"
)

// ValuesOf returns the values in a Secret, decoded, and nothing for another resource.
func ValuesOf(item *yaml.RNode) []string {
	if !manifest.IsSecret(item) {
		return nil
	}
	values := StrayKeysOf(item)
	for _, field := range []string{"data", "stringData"} {
		for key, value := range tree.Pairs(tree.Get(item.YNode(), field)) {
			text := tree.Text(value)
			if decoded, err := base64.StdEncoding.DecodeString(text); field == "data" && err == nil {
				text = string(decoded)
			}
			if isFile := strings.Contains(key.Value, ".") || strings.Contains(text, "\n"); isFile {
				values = append(values, ValuesIn(text)...)
			} else {
				values = append(values, text)
			}
		}
	}
	return values
}

// ValuesIn returns the values of a secret file. The keys of YAML or JSON are left out, since they are everywhere.
func ValuesIn(text string) []string {
	documents, err := yamlio.Parse([]byte(text))
	if err != nil || len(documents) != 1 || !tree.IsMap(documents[0]) {
		return []string{text}
	}
	return scalarsIn(documents[0])
}

func scalarsIn(n *yaml.Node) []string {
	if tree.IsScalar(n) {
		return append(Leaves(tree.Value(n)), n.Value)
	}
	var values []string
	for key, value := range tree.Pairs(n) {
		if values = append(values, scalarsIn(value)...); tree.IsNull(value) && !validKey.MatchString(key.Value) {
			values = append(values, key.Value)
		}
	}
	for _, element := range tree.Items(n) {
		values = append(values, scalarsIn(element)...)
	}
	return values
}

var validKey = regexp.MustCompile(`^[-.\w]+$`)

// StrayKeysOf returns the keys of a Secret that may be pieces of a value, as password:word is with no space after
// its colon. Those are the invalid keys, and beside one of them the keys with no value, such as the lines of a PEM key.
func StrayKeysOf(item *yaml.RNode) []string {
	if !manifest.IsSecret(item) {
		return nil
	}
	var invalid, empty []string
	for _, field := range []*yaml.Node{
		item.YNode(), tree.Get(item.YNode(), "data"), tree.Get(item.YNode(), "stringData"),
	} {
		for key, value := range tree.Pairs(field) {
			if !validKey.MatchString(key.Value) {
				invalid = append(invalid, key.Value)
			} else if len(value.Content) == 0 && slices.Contains([]string{"", "=", "PQ=="}, tree.Text(value)) {
				empty = append(empty, key.Value) // base64's padding reads as the equals sign of an env file
			}
		}
	}
	if invalid == nil {
		return nil
	}
	return append(invalid, empty...)
}

// Leaves returns the strings and numbers inside decoded JSON.
func Leaves(value any) []string {
	var leaves []string
	switch value := value.(type) {
	case map[string]any:
		for _, field := range value {
			leaves = append(leaves, Leaves(field)...)
		}
	case []any:
		for _, element := range value {
			leaves = append(leaves, Leaves(element)...)
		}
	case string:
		leaves = []string{value}
	case json.Number: // Helm makes it a float, which a template may print with an exponent
		number, _ := value.Float64()
		leaves = Leaves(number)
	case float64:
		leaves = []string{strconv.FormatFloat(value, 'f', -1, 64), strconv.FormatFloat(value, 'g', -1, 64)}
	}
	return leaves
}

var (
	setting = regexp.MustCompile(`^(?:export )?[-.\w]+\s*(?:=|: )\s*["']?([^=].*?)["']?$`)
	// credential matches a password inside an address, a connection string or user:password.
	credential = regexp.MustCompile(
		`://[^:/@\s]*:(\S+)@|(?i:password|pwd|secret|token|key)=([^\s;&]+)|^[-.\w]+:([^\s/]\S*)$`)
)

// piecesOf returns what a template may take out of a value and write on its own.
func piecesOf(value string) []string {
	lines := strings.Split(strings.TrimSpace(value), "\n")
	var pieces []string
	for _, line := range lines {
		line = strings.TrimSpace(line)
		if match := setting.FindStringSubmatch(line); match != nil && len(lines) > 1 {
			line = match[1]
		}
		pieces = append(pieces, line)
		for _, match := range credential.FindAllStringSubmatch(line, -1) {
			password := strings.Join(match[1:], "")
			unescaped, _ := url.PathUnescape(password) // empty if it is not escaped so
			pieces = append(pieces, password, unescaped)
		}
	}
	return pieces
}
