package crd

import (
	"slices"
	"strings"

	"github.com/strata-krm/strata/internal/yaml/tree"
)

// The kinds that a description can name.
const (
	secret         = "Secret"
	configMap      = "ConfigMap"
	service        = "Service"
	serviceAccount = "ServiceAccount"
)

// Meaning is what a schema says of a field's value, or of the name in it if that is a map.
type Meaning struct {
	// Kind is that of the resource that it names, or "".
	Kind string
	// Foreign is set if it names something outside the cluster, such as a secret in a cloud's vault.
	Foreign bool
}

// Meaning reads the descriptions of f. It errs on the side of saying nothing.
func (f Field) Meaning() Meaning {
	var subjects []subject
	for _, description := range f.descriptions() {
		subjects = append(subjects, subjectOf(description, f.key))
	}
	if slices.ContainsFunc(subjects, func(s subject) bool { return s.foreign }) {
		return Meaning{Foreign: true}
	}
	if f.isSelector() {
		return Meaning{Kind: f.selected(subjects)}
	}
	if tree.Text(f.schema, "type") == "string" && tree.Get(f.schema, "enum") == nil && f.key != "name" &&
		f.key != "key" {
		return Meaning{Kind: f.named(subjects)}
	}
	return Meaning{}
}

// named returns the kind whose name a string holds.
func (f Field) named(subjects []subject) string {
	if f.says("following format", "in the format", "literal", "plain text", "plaintext") {
		return "" // it holds more than a name, or something else
	}
	for _, s := range subjects {
		if s.namesResource() {
			return s.kind
		}
	}
	switch {
	case f.keyEndsIn(secret) &&
		f.says("referenced secret", "secret must contain", "secret must be in", "secret should contain"):
		return secret
	case f.keyEndsIn(configMap) && strings.Join(f.descriptions(), "") == "":
		return configMap
	}
	return ""
}

// says reports whether a description of f holds one of some phrases, which are in lower case.
func (f Field) says(phrases ...string) bool {
	text := strings.ToLower(strings.Join(strings.Fields(strings.Join(f.descriptions(), " ")), " "))
	return slices.ContainsFunc(phrases, func(phrase string) bool { return strings.Contains(text, phrase) })
}

func (f Field) keyEndsIn(kind string) bool {
	return strings.HasSuffix(strings.ToLower(strings.TrimSuffix(f.key, "s")), strings.ToLower(kind))
}

// selectorKeys are the fields that can stand beside a name in a map whose one job is to point at a resource.
var selectorKeys = []string{
	"name", "namespace", "key", "keys", "optional", "items", "defaultMode", "mountPath", "subPath",
	"kind", "type", "group", "apiGroup", "apiVersion", "fieldPath", "resourceVersion", "uid",
	"port", "targetPort", "path", "scheme", "weight", "audiences",
}

func (f Field) isSelector() bool {
	if f.keyEndsIn(secret) && f.has("name") && f.has("key") {
		return true
	}
	for key := range tree.Pairs(tree.Get(f.schema, "properties")) {
		if !slices.Contains(selectorKeys, key.Value) && !strings.HasSuffix(key.Value, "Key") {
			return false
		}
	}
	return f.has("name")
}

func (f Field) has(key string) bool { return tree.Get(f.schema, "properties", key) != nil }

func (f Field) describes(key string) string {
	return tree.Text(f.schema, "properties", key, "description")
}

// selected returns the kind that a selector points at. What its own fields say
// comes first: they are the words of its Go type, which cannot be about something else.
func (f Field) selected(subjects []subject) string {
	name := subjectOf(f.describes("name"), "name")
	if name.foreign || f.key == "spec" {
		return ""
	}
	subjects = append([]subject{name, subjectOf(f.describes("key"), "key")}, subjects...)
	for _, s := range subjects {
		if s.kind != "" && !s.part && !s.either &&
			(s.kind != service || s.inCluster || f.has("port") || f.has("namespace")) {
			return s.kind
		}
	}
	if f.has("key") {
		stores := storesIn(strings.Join(append(f.descriptions(), f.describes("optional"), f.describes("key")), " "))
		if len(stores) == 1 {
			return stores[0]
		}
		if len(stores) == 0 && f.isKubernetesType() && isCredential(f.parentKey+f.key) {
			return secret
		}
	}
	// The description may be all about the content, as in "authSecret: the credentials of the user".
	if f.isKubernetesType() &&
		(f.keyEndsIn(secret) || f.says("secret reference") && !f.says("configmap", "config map")) {
		return secret
	}
	return ""
}

// isKubernetesType recognises LocalObjectReference and the selectors that embed it,
// even with their descriptions stripped.
func (f Field) isKubernetesType() bool {
	fallback := tree.Get(f.schema, "properties", "name", "default")
	return strings.Contains(f.describes("name"), "referent") || fallback != nil && fallback.Value == "" ||
		f.has("key") && f.has("optional")
}

func isCredential(key string) bool {
	key = strings.ToLower(key)
	return slices.ContainsFunc([]string{"credential", "password", "token", "secret"}, func(word string) bool {
		return strings.Contains(key, word)
	})
}
