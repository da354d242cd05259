package nodeoverride

import (
	"crypto/sha256"
	"encoding/hex"
	"errors"
	"fmt"
	"slices"
	"strings"

	"k8s.io/apimachinery/pkg/util/validation"
	"sigs.k8s.io/kustomize/kyaml/yaml"

	"github.com/strata-krm/strata/internal/tree"
	"github.com/strata-krm/strata/internal/yamlio"
)

const (
	// maxName is the length of a DNS label, which is also the most that a label value holds.
	maxName    = validation.DNS1123LabelMaxLength
	hashDigits = 8
)

// rule is a host or a label override.
type rule struct {
	name        string // of a label override, if it has one
	host        string
	key         string
	values      []string // sorted
	conf, patch *yaml.Node
	line        int
	path        tree.Path
}

func pathOf(key string) tree.Path { return tree.Keys("spec", "nodeOverrides", key) }

// rules returns the overrides as the config lists them: labels, then hosts.
func (o Overrides) rules(key string) []*rule {
	rules := make([]*rule, 0, len(o.Labels)+len(o.Hosts))
	for i, label := range o.Labels {
		rules = append(rules, &rule{
			name: label.Name, key: label.Label.Key, values: slices.Compact(slices.Sorted(slices.Values(label.Label.Values))),
			conf: label.Conf, patch: label.Patch, line: label.Line, path: pathOf(key).Key("labels").Index(i),
		})
	}
	for i, host := range o.Hosts {
		rules = append(rules, &rule{host: host.Name, conf: host.Conf, patch: host.Patch, line: host.Line, path: pathOf(key).Key("hosts").Index(i)})
	}
	return rules
}

// byNodeName reports whether the host is too long for a label, so that it must be a node's name.
func (r *rule) byNodeName() bool { return len(r.host) > maxName }

// identity is what the hash in a variant's name is taken of. It must never change.
func (r *rule) identity() string {
	if r.host != "" {
		return "host:" + r.host
	}
	return "label:" + r.key + "=" + strings.Join(r.values, ",")
}

// layer names the override in the record and in messages.
func (r *rule) layer() string { return strings.Replace(r.identity(), ":", " ", 1) }

// id returns the id of the variant of a DaemonSet. It depends on no other override, and must never change.
func (r *rule) id(base string) string {
	if r.name != "" {
		return r.name
	}
	sum := sha256.Sum256([]byte(r.identity()))
	hash := hex.EncodeToString(sum[:])[:hashDigits]
	slug := strings.Trim(strings.Map(toDNS, strings.ToLower(r.host+strings.Join(r.values, "-"))), "-")
	room := max(0, maxName-len(base+"--"+hash))
	if slug = strings.TrimRight(slug[:min(len(slug), room)], "-"); slug == "" {
		return hash
	}
	return slug + "-" + hash
}

func toDNS(r rune) rune {
	if 'a' <= r && r <= 'z' || '0' <= r && r <= '9' {
		return r
	}
	return '-'
}

func (r *rule) errorf(field tree.Path, format string, args ...any) error {
	return &tree.Error{Line: r.line, Field: field, Message: fmt.Sprintf(format, args...)}
}

func (o Overrides) validate(key string) error {
	var faults []error
	if parts := strings.Split(key, "/"); len(parts) > 2 || slices.Contains(parts, "") {
		faults = append(faults, &tree.Error{Line: o.Line, Field: pathOf(key), Message: "the key must name a DaemonSet, as name or namespace/name"})
	}
	first := map[string]*rule{}
	for i, r := range o.rules(key) {
		validate := r.validateHost
		if i < len(o.Labels) {
			validate = r.validateLabel
		}
		err := validate()
		faults = append(faults, err, r.validateChanges())
		if err != nil {
			continue
		}
		claims := []string{r.layer()}
		if r.name != "" {
			claims = append(claims, "name "+r.name)
		}
		for _, claim := range claims {
			if other := first[claim]; other != nil {
				faults = append(faults, r.errorf(r.path, "the %s is given twice, first at %s; overrides do not stack, so keep one", claim, other.path))
			} else {
				first[claim] = r
			}
		}
	}
	return errors.Join(faults...)
}

const labelValueSyntax = "at most 63 letters, digits, '-', '_' and '.', starting and ending with a letter or a digit"

func (r *rule) validateHost() error {
	switch field := r.path.Key("name"); {
	case r.host == "":
		return r.errorf(field, "is missing")
	case r.byNodeName() && len(validation.IsDNS1123Subdomain(r.host)) > 0:
		return r.errorf(field, "%q is too long for a %s label, and is not a valid name for a node", r.host, hostnameLabel)
	case !r.byNodeName() && len(validation.IsValidLabelValue(r.host)) > 0:
		return r.errorf(field, "%q cannot be a node's %s label, which has %s", r.host, hostnameLabel, labelValueSyntax)
	default:
		return nil
	}
}

func (r *rule) validateLabel() error {
	var faults []error
	label := r.path.Key("label")
	if r.name != "" && len(validation.IsDNS1123Label(r.name)) > 0 {
		faults = append(faults, r.errorf(r.path.Key("name"), "%q cannot end the name of a DaemonSet; use lower-case letters, digits and '-'", r.name))
	}
	if r.key == "" {
		faults = append(faults, r.errorf(label.Key("key"), "is missing"))
	} else if len(validation.IsQualifiedName(r.key)) > 0 {
		faults = append(faults, r.errorf(label.Key("key"), "%q is not a label key: an optional DNS name and '/', then %s", r.key, labelValueSyntax))
	}
	if len(r.values) == 0 {
		faults = append(faults, r.errorf(label.Key("values"), `must list at least one value; a label with no value has the value ""`))
	}
	for _, value := range r.values {
		if len(validation.IsValidLabelValue(value)) > 0 {
			faults = append(faults, r.errorf(label.Key("values"), "%q is not a label value, which has %s", value, labelValueSyntax))
		}
	}
	return errors.Join(faults...)
}

func (r *rule) validateChanges() error {
	var faults []error
	var budget yamlio.Budget
	for _, n := range []*yaml.Node{r.conf, r.patch} {
		if n != nil {
			faults = append(faults, budget.Normalize(n)) // a Go caller's nodes may still have aliases
		}
	}
	if !tree.IsNull(r.conf) && !tree.IsMap(r.conf) {
		faults = append(faults, tree.Errorf(r.conf, r.path.Key("conf"), "must be a map of files to their changes, not %s", tree.Shape(r.conf)))
	}
	for name, change := range tree.Pairs(r.conf) {
		if tree.IsList(change) {
			faults = append(faults, tree.Errorf(name, r.path.Key("conf").Key(name.Value), "must be a map to merge, text to replace the file, or null to remove it; not a list"))
		}
	}
	if tree.IsScalar(r.patch) {
		faults = append(faults, tree.Errorf(r.patch, r.path.Key("patch"), "must be a map or a list of JSON patch operations, not text"))
	}
	return errors.Join(faults...)
}
