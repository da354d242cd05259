package secret

import (
	"encoding/base32"
	"encoding/base64"
	"encoding/hex"
	"regexp"
	"slices"
	"strings"
	"unicode/utf8"
)

// index holds secret values in lower case, so that a text is searched in time that grows only with its length.
type index struct {
	// short has the values that are shorter than a window. They count only as whole words.
	short map[string]bool
	// windows has each stretch of that length of the other values.
	windows map[string]trait
}

// trait is what is known of a window.
type trait uint8

const (
	startsValue trait = 1 << iota
	endsValue
	// looksMadeUp is set if the window does not read as plain words.
	looksMadeUp
)

// span is a part of a text.
type span struct{ start, end int }

var madeUp = regexp.MustCompile(`[A-Za-z][0-9]|[0-9][A-Za-z]|[a-z][A-Z]|[0-9]{6}|[^-\w\s.,:/@=]`)

func indexOf(values []string) index {
	x := index{short: map[string]bool{}, windows: map[string]trait{}}
	for _, value := range slices.Compact(slices.Sorted(slices.Values(values))) {
		for _, piece := range piecesOf(value) {
			if len(piece) < minLength || strings.EqualFold(piece, "false") {
				continue
			}
			for _, spelling := range slices.Compact(spellingsOf(piece)) {
				x.add(spelling)
			}
		}
	}
	return x
}

func (x index) add(value string) {
	folded := lower(value)
	if len(value) < window {
		x.short[folded] = true
		return
	}
	for i := 0; i+window <= len(value); i++ {
		x.windows[folded[i:i+window]] |= 0
	}
	for _, odd := range madeUp.FindAllStringIndex(value, -1) {
		for i := max(odd[1]-window, 0); i <= min(odd[0], len(value)-window); i++ {
			x.windows[folded[i:i+window]] |= looksMadeUp
		}
	}
	x.windows[folded[:window]] |= startsValue
	x.windows[folded[len(value)-window:]] |= endsValue
}

// lower folds only ASCII, so that no offset moves.
func lower(text string) string {
	folded := []byte(text)
	for i, c := range folded {
		if 'A' <= c && c <= 'Z' {
			folded[i] = c + 'a' - 'A'
		}
	}
	return string(folded)
}

// find returns the parts of text that hold a secret. They may overlap.
func (x index) find(text string) []span {
	folded := lower(text)
	return slices.Concat(x.findLong(folded), x.findShort(folded), x.findEncoded(text))
}

// findLong passes over a short part that reads as plain words, such as the scheme of an address.
func (x index) findLong(text string) (found []span) {
	for start := 0; start+window <= len(text); start++ {
		var traits trait
		last := start
		for ; last+window <= len(text); last++ {
			more, known := x.windows[text[last:last+window]]
			if !known {
				break
			}
			traits |= more
		}
		if last == start {
			continue
		}
		end := last - 1 + window
		if traits&looksMadeUp != 0 || traits == startsValue|endsValue || end-start >= longPart {
			found = append(found, wholeRunes(text, span{start, end}))
		}
		start = last
	}
	return found
}

func wholeRunes(text string, s span) span {
	for s.start > 0 && !utf8.RuneStart(text[s.start]) {
		s.start--
	}
	for s.end < len(text) && !utf8.RuneStart(text[s.end]) {
		s.end++
	}
	return s
}

func (x index) findShort(text string) (found []span) {
	isLetter := func(i int) bool { return 0 <= i && i < len(text) && 'a' <= text[i] && text[i] <= 'z' }
	for start := range len(text) {
		for end := start + minLength; end < start+window && end <= len(text); end++ {
			if !x.short[text[start:end]] {
				continue
			}
			if !plainName.MatchString(text[start:end]) || !isLetter(start-1) && !isLetter(end) {
				found = append(found, span{start, end})
			}
		}
	}
	return found
}

var encodedWord = regexp.MustCompile(`[-\w+/]{7,}=*`)

// findEncoded returns the words that hold a secret once they are decoded. What is encoded may
// start anywhere in a word, so each place at which a group of characters can start is tried.
func (x index) findEncoded(text string) (found []span) {
	encodings := []struct {
		group  int
		decode func(string) ([]byte, error)
	}{
		{4, base64.RawStdEncoding.DecodeString},
		{8, base32.StdEncoding.WithPadding(base32.NoPadding).DecodeString},
		{2, hex.DecodeString},
	}
	for _, at := range encodedWord.FindAllStringIndex(text, -1) {
		word := strings.TrimRight(text[at[0]:at[1]], "=")
		word = strings.ReplaceAll(strings.ReplaceAll(word, "-", "+"), "_", "/")
		holdsSecret := false
		for _, encoding := range encodings {
			for skipped := 0; skipped < min(encoding.group, len(word)) && !holdsSecret; skipped++ {
				decoded, _ := encoding.decode(word[skipped:]) // what comes before a fault is enough
				holdsSecret = len(decoded) >= minLength && len(x.find(string(decoded))) > 0
			}
		}
		if holdsSecret {
			found = append(found, span{at[0], at[1]})
		}
	}
	return found
}
