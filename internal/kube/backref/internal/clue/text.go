package clue

import (
	"iter"
	"regexp"
	"slices"
	"strings"
	"sync"

	"k8s.io/apimachinery/pkg/util/validation"
)

// occurrence is a sought name at text[start:end].
type occurrence struct {
	text       string
	start, end int
	// isPod is set for the "db" of "db-0.", as a StatefulSet's pod is called in a host name.
	isPod bool
}

func isNameByte(c byte) bool {
	return 'a' <= c && c <= 'z' || c == '-' || c == '.' || '0' <= c && c <= '9' || 'A' <= c && c <= 'Z' || c == '_'
}

// names yields each sought name that is all of text, a word in it, or a part of a word between dots.
func names(text string, sought func(string) bool) iter.Seq[occurrence] {
	return func(yield func(occurrence) bool) {
		if len(text) < 254 && sought(text) { // this takes in RBAC's names, which may hold any character
			yield(occurrence{text: text, end: len(text)})
			return
		}
		for start := 0; start < len(text); start++ {
			end := start
			for end < len(text) && isNameByte(text[end]) {
				end++
			}
			if end > start && !inWord(occurrence{text: text, start: start, end: end}, sought, yield) {
				return
			}
			start = end
		}
	}
}

func inWord(word occurrence, sought func(string) bool, yield func(occurrence) bool) bool {
	if len(word.name()) < len(word.text) && sought(word.name()) {
		return yield(word)
	}
	if !strings.Contains(word.name(), ".") {
		return true
	}
	part := word
	for label := range strings.SplitSeq(word.name(), ".") {
		part.end = part.start + len(label)
		if sought(label) && !yield(part) {
			return false
		}
		if set, isPod := cutOrdinal(label); isPod && part.start == word.start && sought(set) {
			if !yield(occurrence{word.text, part.start, part.start + len(set), true}) {
				return false
			}
		}
		part.start = part.end + 1
	}
	return true
}

func cutOrdinal(label string) (string, bool) {
	stem := strings.TrimRight(label, "0123456789")
	set, found := strings.CutSuffix(stem, "-")
	return set, found && stem != label
}

func (o occurrence) name() string { return o.text[o.start:o.end] }

// window is how far the surroundings of a name are read, which keeps a long line cheap.
const window = 200

func (o occurrence) before() string { return o.text[max(0, o.start-window):o.start] }
func (o occurrence) after() string  { return o.text[o.end:min(len(o.text), o.end+window)] }

// patterns describe what stands before or after a name.
type patterns struct {
	domain, port, authority, directory, account, setting, word, ending *regexp.Regexp
}

// They are compiled when a first name is found, and not at start-up.
var compiled = sync.OnceValue(func() patterns {
	const (
		label    = `[a-z0-9][a-z0-9-]*`
		variable = `\$\([\w.]+\)|\$\{[^}]+\}|\$\w+|\{\{[^}]+\}\}|%s`
		end      = `(?:[^\w.-]|$)`
		quote    = `\\*["']?`
	)
	return patterns{
		// .shop, .shop.svc.cluster.local, .$(NAMESPACE).svc
		domain: regexp.MustCompile(`^(\.(?:(` + label + `)|` + variable + `)(\.svc(?:\.` + label + `)*)?)\.?` + end),
		// :5432, but not the :1.2 of an image
		port: regexp.MustCompile(`^:(?:\d{2,5}|` + variable + `)` + end),
		// https://, postgres://user:password@, dns:///
		authority: regexp.MustCompile(`[a-z]:///?(?:[^\s/@]*@)?$`),
		// shop/, $(NAMESPACE)/, deployment/, /namespaces/shop/secrets/
		directory: regexp.MustCompile(`(?:/(?:namespaces|ns)/(` + label + `))?(/?)([\w.-]+|` + variable + `)/$`),
		account:   regexp.MustCompile(`system:serviceaccount:(` + label + `):$`),
		// --flag=, "key": ", key: [a, and the key above one called name
		setting: regexp.MustCompile(`(?:([\w-]+)` + quote + `:[\s{-]*` + quote + `)?([\w./-]+)` + quote +
			`[ \t]*(=~?|:)[ \t]*\[?` + quote + `(?:[^\s,=]+, ?` + quote + `)*$`),
		// --flag, nslookup
		word:   regexp.MustCompile(`(?:^|\s)([\w-]+)[ \t]+` + quote + `$`),
		ending: regexp.MustCompile(`^(?:[\s"'\\,;|&)\]}]|$)`),
	}
})

// clue says what the name refers to, if it stands as a reference would.
func (o occurrence) clue(whole *field) (Clue, bool) {
	key := strings.ToLower(strings.TrimRight(o.before(), `=: "'`))
	if whole.subject.last(1) == "image" || strings.HasSuffix(key, "image") {
		return Clue{}, false
	}
	forms := [...]func(occurrence, *field) (Clue, bool){
		occurrence.asWhole, occurrence.asHost, occurrence.asPath, occurrence.asSetting,
	}
	for _, form := range forms {
		if clue, found := form(o, whole); found {
			if clue.Name = o.name(); clue.Text == "" {
				clue.Text = clue.Name
			}
			return clue, clue.Subject.Open || len(clue.Subject.words) > 0
		}
	}
	return Clue{}, false
}

// asWhole reads a value that is the name alone, or a list with commas.
func (o occurrence) asWhole(whole *field) (Clue, bool) {
	before, after := strings.TrimRight(o.before(), " "), strings.TrimRight(o.after(), "\n")
	inList := strings.HasSuffix(before, ",") && !strings.ContainsAny(strings.ReplaceAll(before, ", ", ","), " \n=:")
	return Clue{Subject: whole.subject, Namespace: whole.namespace},
		(o.start == 0 || inList) && (after == "" || after[0] == ',')
}

// asHost reads db.shop.svc, db-0.db, db:5432 and https://db.
func (o occurrence) asHost(*field) (Clue, bool) {
	p, before, after := compiled(), o.before(), o.after()
	if o.isPod {
		_, domain, _ := strings.Cut(after, ".")
		clue := Clue{Subject: OfKind("StatefulSet")}
		afterService := strings.TrimLeftFunc(domain, func(r rune) bool { return r != '.' && isNameByte(byte(r)) })
		if match := p.domain.FindStringSubmatch(afterService); match != nil {
			clue.Namespace = match[2]
		}
		return clue, true
	}
	clue := Clue{Subject: OfKind("Service")}
	inURL := strings.Contains(before, "://") && p.authority.MatchString(before)
	if strings.HasSuffix(before, "/") && !inURL {
		return clue, false
	}
	if match := p.domain.FindStringSubmatch(after); match != nil {
		clue.Text, clue.Namespace = o.name()+match[1], match[2]
		clue.Doubtful = match[2] != "" && match[3] == ""
		return clue, true
	}
	if strings.HasPrefix(after, ".") {
		return clue, false
	}
	if pod, inDomain := strings.CutSuffix(before, "."); inDomain {
		_, isPod := cutOrdinal(pod)
		return clue, isPod
	}
	return clue, inURL || p.port.MatchString(after)
}

// asPath reads shop/login, shop:login, secret/login, /namespaces/shop/secrets/login and a ServiceAccount's identities.
func (o occurrence) asPath(whole *field) (Clue, bool) {
	p, before, after := compiled(), o.before(), o.after()
	if strings.HasSuffix(before, ":") {
		if match := p.account.FindStringSubmatch(before); match != nil {
			return Clue{Subject: OfKind("ServiceAccount"), Namespace: match[1], Text: match[0] + o.name()}, true
		}
		namespace := before[strings.LastIndexByte(before, ',')+1 : len(before)-1]
		if whole.subject.kind() != "" && len(validation.IsDNS1123Label(namespace)) == 0 && p.ending.MatchString(after) {
			return Clue{Subject: whole.subject, Namespace: namespace, Text: namespace + ":" + o.name()}, true
		}
	}
	if !strings.HasSuffix(before, "/") {
		return Clue{}, false
	}
	match := p.directory.FindStringSubmatch(before)
	if match == nil || strings.HasPrefix(after, ".") {
		return Clue{}, false
	}
	namespace, isDeep, directory := match[1], match[2] != "", match[3]
	clue := Clue{Text: match[0] + o.name(), Namespace: namespace}
	kind, _, _ := strings.Cut(directory, ".") // as in deployment.apps
	switch {
	case namespace != "":
		clue.Subject = OfKind(kind)
	case !p.ending.MatchString(after) && !p.port.MatchString(after):
		return Clue{}, false
	case isDeep: // only kpt's apps/Deployment/web is no file or image
		clue.Subject = OfKind(kind)
		return clue, kind != strings.ToLower(kind)
	case OfKind(kind).isKind():
		clue.Subject = OfKind(kind)
	default:
		clue.Subject, clue.Namespace = whole.subject, directory
		if start := o.start - len(match[0]); start > 0 {
			setting, _ := occurrence{text: o.text, start: start, end: len(o.text)}.asSetting(whole)
			clue.Subject = setting.Subject
		}
		clue.Subject.Open = clue.Subject.kind() == "" && !clue.Subject.isOtherThing()
		clue.Doubtful = clue.Subject.kind() == ""
		if strings.ContainsAny(directory, "${%") { // the namespace, or else some directory
			clue.Namespace, clue.Doubtful = "", false
			return clue, strings.Contains(strings.ToLower(directory), "namespace") || clue.Subject.kind() != ""
		}
	}
	return clue, true
}

// hostCommands are the words of a command line that a host follows.
var hostCommands = []string{"nslookup", "dig", "ping", "curl", "wget", "nc", "-z", "-vz", "-zv", "-h"}

// asSetting reads --secret=login, --secret login, SECRET=login, `secret: login` and `kubectl get secret login`.
func (o occurrence) asSetting(whole *field) (Clue, bool) {
	p, before := compiled(), o.before()
	if !p.ending.MatchString(o.after()) {
		return Clue{}, false
	}
	if match := settingBefore(before); match != nil {
		above, key, isAssignment := match[1], match[2], match[3] != ":"
		switch {
		case isAssignment && (key == "job" || key == "service") && strings.HasSuffix(before, `"`):
			return Clue{Subject: OfKind("Service"), Metric: key}, true
		case key == "name":
			return Clue{Subject: subjectOf(above).closed()}, true
		case isAssignment && (isFlag(key) || key == strings.ToUpper(key)):
			return Clue{Subject: subjectOf(key)}, true
		}
		return Clue{Subject: subjectOf(key).closed()}, true // a config file has too many words to suspect them all
	}
	line := before[strings.LastIndexByte(before, '\n')+1:]
	match := p.word.FindStringSubmatch(line[strings.LastIndexAny(strings.TrimRight(line, "\\\"' \t"), " \t")+1:])
	switch {
	case match == nil:
		return Clue{}, false
	case whole.isCommand && slices.Contains(hostCommands, match[1]):
		return Clue{Subject: OfKind("Service")}, true
	case strings.HasPrefix(match[1], "--") && isFlag(match[1]):
		return Clue{Subject: subjectOf(match[1])}, true
	}
	return Clue{Subject: subjectOf(match[1]).closed()}, strings.Contains(line, "kubectl ")
}

// settingBefore matches the key that a value follows. The pattern is slow, so it gets only the last two keys.
func settingBefore(before string) []string {
	if text := strings.TrimRight(before, "\\\"' \t["); text == "" || !strings.ContainsAny(text[len(text)-1:], "=~:,") {
		return nil
	}
	last := max(0, strings.LastIndexAny(before, "=:"))
	previous := max(0, strings.LastIndexAny(before[:last], "=:"))
	return compiled().setting.FindStringSubmatch(before[strings.LastIndexAny(before[:previous], "=:, \n")+1:])
}
