package clue

import (
	"slices"
	"strings"
	"unicode"
)

// Subject is what a key, a flag or a variable says that its value is: --tls-secret-name says a Secret,
// DB_HOST a Service, DB_USER no resource at all, and --target nothing. The zero value names no resource.
type Subject struct {
	// words are in lower case and in the singular, without a last "name" or "ref".
	words []string
	// Open is set if the value may name a kind that Fits does not know it to.
	Open bool
	// isField is set for the key of a custom resource's field.
	isField bool
}

// kindsByWord has the words that mean one kind. A flag that ends in one of them names no other.
var kindsByWord = map[string]string{
	"secret": "Secret", "configmap": "ConfigMap", "cm": "ConfigMap", "serviceaccount": "ServiceAccount",
	"sa": "ServiceAccount", "namespace": "Namespace", "ns": "Namespace", "pvc": "PersistentVolumeClaim",
	"storageclass": "StorageClass", "priorityclass": "PriorityClass", "ingressclass": "IngressClass",
	"service": "Service", "svc": "Service", "host": "Service", "hostname": "Service", "addr": "Service",
	"address": "Service", "url": "Service", "uri": "Service", "dns": "Service", "san": "Service",
}

// likelyKinds has the words that suggest a kind, by the end of its name, and rule out no other.
var likelyKinds = map[string]string{
	"server": "Service", "endpoint": "Service", "upstream": "Service", "backend": "Service", "common": "Service",
	"class": "Class", "issuer": "Issuer", "claim": "Claim", "webhook": "WebhookConfiguration",
	"credential": "Secret", "deploy": "Deployment", "sts": "StatefulSet", "ds": "DaemonSet",
}

// otherThings are the last words of keys whose values are not the names of resources.
var otherThings = strings.Fields(`label selector image repository repo tag container port volume mount path dir
	directory file key prefix suffix user username owner group password token app application component instance
	release chart job type mode level format driver provider engine protocol scheme title team tier env environment
	version schema table topic queue bucket index role action profile region zone cluster`)

// telemetry are the words of keys that tell a tracer what to call the program, as OTEL_SERVICE_NAME does.
var telemetry = []string{"otel", "dd", "datadog", "jaeger", "zipkin", "tracing", "apm", "opentelemetry"}

func subjectOf(label string) Subject {
	words := wordsOf(label[strings.LastIndexByte(label, '/')+1:])
	named, refers := false, false
	for len(words) > 0 && slices.Contains([]string{"name", "ref", "reference", "list"}, words[len(words)-1]) {
		refers = refers || strings.HasPrefix(words[len(words)-1], "ref")
		words, named = words[:len(words)-1], true
	}
	s := Subject{words: words, Open: true}
	switch last := s.last(1); {
	case last == "service" && slices.ContainsFunc(words, func(w string) bool { return slices.Contains(telemetry, w) }):
		return Subject{}
	case last == "": // --name is the program's own
		return Subject{}
	case refers: // even passwordRef names a resource
		s.Open = s.kind() == ""
	case last == "db" || last == "database": // DB_NAME and POSTGRES_DB are within a server, and --db may be one
		s.Open = !named && len(words) == 1
	default:
		s.Open = s.kind() == "" && !s.isOtherThing()
	}
	return s
}

// OfKind returns the subject that names one kind.
func OfKind(kind string) Subject { return Subject{words: wordsOf(kind)} }

func (s Subject) isOtherThing() bool { return slices.Contains(otherThings, s.last(1)) }

func (s Subject) closed() Subject { return Subject{words: s.words, isField: s.isField} }

// last returns the last n words as one.
func (s Subject) last(n int) string { return strings.Join(s.words[max(0, len(s.words)-n):], "") }

func (s Subject) kind() string {
	if kind := kindsByWord[s.last(2)]; kind != "" {
		return kind
	}
	return kindsByWord[s.last(1)]
}

// isKind reports whether the subject is a kind as kubectl's users write it before a slash.
func (s Subject) isKind() bool {
	return slices.Contains(strings.Fields(`secret configmap cm service svc serviceaccount sa pvc pod job cronjob
		deployment deploy statefulset sts daemonset ds ingress certificate`), s.last(len(s.words)))
}

// Fits reports whether the subject speaks of a kind.
func (s Subject) Fits(kind string) bool {
	if sure := s.kind(); sure != "" && sure == kind {
		return true
	}
	if likely := likelyKinds[s.last(1)]; likely != "" && s.kind() == "" && strings.HasSuffix(kind, likely) {
		return true
	}
	spelled := singular(strings.ToLower(kind))
	for n := range len(s.words) {
		if s.last(n+1) == spelled {
			return true
		}
	}
	return false
}

// Abbreviates reports whether the subject is a field that gives a kind by its last word, as instanceRef does
// an SQLInstance. A word that is a kind by itself, such as secret, does so only within one family of APIs.
func (s Subject) Abbreviates(kind string, inFamily bool) bool {
	return s.isField && len(s.words) > 0 && s.last(1) == OfKind(kind).last(1) && (s.kind() == "" || inFamily)
}

// wordsOf splits --ca-secret, CA_SECRET and caSecret alike.
func wordsOf(label string) []string {
	var words []string
	start := 0
	end := func(at int) {
		if start < at {
			words = append(words, singular(strings.ToLower(label[start:at])))
		}
	}
	for i, r := range label {
		switch {
		case r > unicode.MaxASCII: // part of a word
		case !unicode.IsLetter(r):
			end(i)
			start = i + 1
		case i > start && unicode.IsUpper(r) && (isLower(label, i-1) || isLower(label, i+1) && label[i+1:] != "s"):
			end(i)
			start = i
		}
	}
	end(len(label))
	return words
}

func isLower(text string, i int) bool { return i < len(text) && 'a' <= text[i] && text[i] <= 'z' }

// singular leaves alone words such as "class" and "dns".
func singular(word string) string {
	if len(word) <= 3 || strings.HasSuffix(word, "ss") {
		return word
	}
	if stem, found := strings.CutSuffix(word, "sses"); found {
		return stem + "ss"
	}
	return strings.TrimSuffix(word, "s")
}
