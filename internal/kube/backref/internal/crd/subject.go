package crd

import (
	"slices"
	"strings"
	"unicode"
)

// subject is what a description begins by talking about, if that is one of the four kinds.
// "CASecret is the name of the Secret that holds…" is about a Secret, and "The user's name in the Secret" is not.
type subject struct {
	kind string
	// named is set if the text speaks of its name, or of a reference to it.
	named bool
	// container is set if the text goes on to say what it holds, which a literal password does not.
	container bool
	// inCluster is set if the text marks it as Kubernetes' own, by a word or by a capital letter.
	inCluster bool
	// part is set if the text is about a part of it, as in "the secret key".
	part bool
	// either is set if the text offers another kind too, as in "a Secret or ConfigMap".
	either  bool
	foreign bool
}

// namesResource reports whether a string with this description holds the name of a resource.
func (s subject) namesResource() bool {
	switch {
	case s.kind == "" || s.part || s.either:
		return false
	case s.kind == service: // tracing, Kerberos and gRPC have service names too
		return s.named && s.inCluster
	case s.kind == secret:
		return s.named || s.container
	case s.kind == serviceAccount:
		return s.named || s.inCluster
	}
	return true
}

// These lists hold words between spaces.
const (
	leadIns = " a an the is are be of to for optional optionally required deprecated if set specified provided " +
		"when this field it that which defines define specifies specify specifying contains holds points pointing " +
		"selects selecting indicates represents identifies allows provides providing sets setting use uses " +
		"overrides must should can may will list array existing local one or more additional extra "
	verbs     = " is are defines specifies represents references "
	joiners   = " in from with by within inside and "
	naming    = " name names reference references referencing referenced ref refers refer "
	ofCluster = " kubernetes k8s headless governing "
	ofClouds  = " aws gcp google gcs azure iam vault cloud ibm oci consul "
	parts     = " key keys path id ids value values manager store access type token tokens version engine prefix " +
		"suffix label labels annotation annotations template port ports data field file mount namespace selector " +
		"spec settings configuration config options email url arn uid "
	holding = " containing contains contain holding holds storing stores "
)

func among(list, word string) bool { return word != "" && strings.Contains(list, " "+word+" ") }

// maxAdjectives is how many other words may stand before the kind, as "TLS" does in "the name of the TLS secret".
const maxAdjectives = 2

func subjectOf(description, key string) subject {
	spelled := firstSentence(description)
	// Go's comments begin with the name of the field or its type.
	if len(spelled) > 2 && (strings.EqualFold(spelled[0], key) || isIdentifier(spelled[0])) {
		kind, _ := kindAt(lowered(spelled[:1]))
		if next := strings.ToLower(spelled[1]); kind == "" && next != "of" || among(verbs, next) {
			spelled = spelled[1:]
		}
	}
	words := lowered(spelled)
	var s subject
	adjectives := 0
	for i, word := range words {
		if kind, length := kindAt(words[i:]); kind != "" {
			s.kind = kind
			s.inCluster = s.inCluster || i > 0 && unicode.IsUpper(rune(spelled[i][0]))
			s.readRest(words[i+length:], adjectives > 0)
			saysCluster := func(word string) bool { return among(" kubernetes k8s namespace ", word) }
			s.foreign = s.foreign && !slices.ContainsFunc(words, saysCluster)
			return s
		}
		switch {
		case among(ofCluster, word):
			s.inCluster = true
		case adjectives > 0 && (among(leadIns, word) || among(naming, word) || among(joiners, word)):
			return subject{} // the word before was the subject
		case among(naming, word):
			s.named = true
		case among(leadIns, word), word == "key" && key == "key":
		case word == "in" && key == "key":
		case adjectives == maxAdjectives || among(parts, word):
			return subject{}
		default:
			adjectives++
			s.foreign = s.foreign || among(ofClouds, word)
		}
	}
	return subject{}
}

// readRest reads the words after the kind.
func (s *subject) readRest(rest []string, qualified bool) {
	at := func(i int) string {
		if i < len(rest) {
			return rest[i]
		}
		return ""
	}
	s.named = s.named || among(naming, at(0))
	s.part = among(parts, at(0)) || among(naming, at(0)) && among(parts, at(1))
	s.container = among(holding, at(0)) || among(" that which ", at(0)) && among(holding, at(1)) ||
		at(0) == "of" && at(1) == "type" || at(0) == "with" && (!qualified || s.inCluster)
	if at(0) == "or" {
		s.either = true
	}
	// "The name of the AWS secret that holds the keys" is Kubernetes' after all.
	s.foreign = s.foreign && (s.kind == serviceAccount || !s.container)
	place := slices.IndexFunc(rest[:min(2, len(rest))], func(word string) bool { return among(" in from ", word) })
	if place >= 0 && !s.container {
		for _, word := range rest[place+1 : min(place+5, len(rest))] {
			s.foreign = s.foreign || among(ofClouds, word) || among(" manager keyvault provider ", word)
		}
		// "In Grafana" says that it is not in the cluster, and "in the same namespace" that it is.
		s.part = s.part || !slices.Contains(rest, "namespace") && !among(" which the this kubernetes ", at(place+1))
	}
	s.part = s.part || s.foreign
}

// kindAt returns the kind that words begin with, and the number of words that spell it.
func kindAt(words []string) (kind string, length int) {
	first, second := strings.TrimSuffix(words[0], "s"), ""
	if len(words) > 1 {
		second = strings.TrimSuffix(words[1], "s")
	}
	switch {
	case first == "config" && second == "map":
		return configMap, 2
	case first == "service" && second == "account":
		return serviceAccount, 2
	case first == "configmap":
		return configMap, 1
	case first == "serviceaccount":
		return serviceAccount, 1
	case first == "secret":
		return secret, 1
	case first == "service":
		return service, 1
	}
	return "", 0
}

// storesIn returns which of Secret and ConfigMap a text mentions.
func storesIn(text string) []string {
	var kinds []string
	words := lowered(wordsOf(text))
	for i := range words {
		if kind, _ := kindAt(words[i:]); (kind == secret || kind == configMap) && !slices.Contains(kinds, kind) {
			kinds = append(kinds, kind)
		}
	}
	return kinds
}

func firstSentence(text string) []string {
	text = strings.Join(strings.Fields(text), " ")
	for _, opening := range []string{"Optional. ", "Required. ", "OPTIONAL. ", "REQUIRED. "} {
		text = strings.TrimPrefix(text, opening)
	}
	text, _, _ = strings.Cut(text, ". ")
	return wordsOf(text)
}

func wordsOf(text string) []string {
	return strings.FieldsFunc(text, func(r rune) bool { return !unicode.IsLetter(r) && !unicode.IsDigit(r) })
}

func lowered(words []string) []string {
	lower := make([]string, len(words))
	for i, word := range words {
		lower[i] = strings.ToLower(word)
	}
	return lower
}

// isIdentifier reports whether a word has a capital letter after a small one, as SecretKeySelector does.
func isIdentifier(word string) bool {
	small := strings.IndexFunc(word, unicode.IsLower)
	return small >= 0 && strings.ContainsFunc(word[small:], unicode.IsUpper)
}
