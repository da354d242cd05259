package diff

import (
	"regexp"
	"slices"
	"strings"
	"unicode"

	"github.com/aymanbagabas/go-udiff/lcs"
)

// varies stands for a span that differs between two renders of one side.
const varies = "(varies)"

var (
	// Some lines of two random certificates are the same, and which ones is random too.
	pemBlock = regexp.MustCompile(`(?s)-----BEGIN [A-Z0-9 ]+-----.*?-----END [A-Z0-9 ]+-----`)
	// token matches what is masked whole or not at all, since two random ones may agree in a part by chance:
	// a UUID, a time, a word, or any other character.
	token = regexp.MustCompile(`(?s)[0-9a-f]{8}(?:-[0-9a-f]{4}){3}-[0-9a-f]{12}|` +
		`(?:\d{4}-\d\d-\d\d[ T])?\d\d:\d\d:\d\d(?:\.\d+)?|\+\d+\.\d+|[\pL\d]+|.`)
	// wordAround matches a masked span with the word that it touches, which the next render may run on into.
	wordAround = regexp.MustCompile(`[\pL\d]*\(varies\)[\pL\d]*`)
)

// minAnchor is the length of the shortest word that two random texts are not expected to share.
const minAnchor = 3

// maskedText returns a with varies for each span in which b differs, so that a change beside it is still seen.
func maskedText(a, b string) string {
	withoutOwnBlocks := func(text, other string) []string {
		return strings.Split(pemBlock.ReplaceAllStringFunc(text, func(block string) string {
			if strings.Contains(other, block) {
				return block
			}
			return varies
		}), "\n")
	}
	first, second := withoutOwnBlocks(a, b), withoutOwnBlocks(b, a)
	var lines []string
	done := 0
	for _, hunk := range lcs.DiffLines(first, second) {
		own, other := first[hunk.Start:hunk.End], second[hunk.ReplStart:hunk.ReplEnd]
		var hidden []string
		if len(own) == len(other) {
			for i := range own {
				hidden = append(hidden, maskedLine(own[i], other[i]))
			}
		} else {
			hidden = []string{maskedLine(strings.Join(own, "\n"), strings.Join(other, "\n"))}
		}
		lines, done = append(append(lines, first[done:hunk.Start]...), slices.Compact(hidden)...), hunk.End
	}
	return strings.Join(append(lines, first[done:]...), "\n")
}

// maskedLine keeps the words that both texts have in the same order, and masks what differs between those.
func maskedLine(a, b string) string {
	firstWords, firstGaps := anchorsOf(a)
	secondWords, secondGaps := anchorsOf(b)
	var out strings.Builder
	var own, other []string // the tokens since the last shared word
	i, j := 0, 0
	keepUpTo := func(end int) {
		for ; i < end; i, j = i+1, j+1 {
			out.WriteString(maskedGap(append(own, firstGaps[i]...), append(other, secondGaps[j]...)) + firstWords[i])
			own, other = nil, nil
		}
	}
	for _, hunk := range lcs.DiffLines(firstWords, secondWords) {
		for keepUpTo(hunk.Start); i < hunk.End; i++ {
			own = append(append(own, firstGaps[i]...), firstWords[i])
		}
		for ; j < hunk.ReplEnd; j++ {
			other = append(append(other, secondGaps[j]...), secondWords[j])
		}
	}
	keepUpTo(len(firstWords))
	out.WriteString(maskedGap(append(own, firstGaps[i]...), append(other, secondGaps[j]...)))
	return wordAround.ReplaceAllString(out.String(), varies)
}

// anchorsOf returns the long tokens of a text, and the short ones before each of them and after the last.
func anchorsOf(text string) (words []string, gaps [][]string) {
	gaps = [][]string{nil}
	for _, t := range token.FindAllString(text, -1) {
		if len(t) >= minAnchor {
			words, gaps = append(words, t), append(gaps, nil)
		} else {
			gaps[len(words)] = append(gaps[len(words)], t)
		}
	}
	return words, gaps
}

// maskedGap keeps the tokens with which both start and end.
func maskedGap(a, b []string) string {
	if slices.Equal(a, b) {
		return strings.Join(a, "")
	}
	start, end := 0, 0
	for start < min(len(a), len(b)) && a[start] == b[start] {
		start++
	}
	for start+end < min(len(a), len(b)) && a[len(a)-1-end] == b[len(b)-1-end] {
		end++
	}
	return strings.Join(a[:start], "") + varies + strings.Join(a[len(a)-end:], "")
}

// sameButForChance reports whether two masked texts differ at most in the punctuation at the
// edges of their masked spans. Two random texts start or end with the same sign too often to go by that.
func sameButForChance(a, b string) bool {
	fixedParts := func(text string) []string {
		isSign := func(r rune) bool { return !unicode.IsLetter(r) && !unicode.IsDigit(r) }
		parts := strings.Split(text, varies)
		for i := 1; i < len(parts); i++ {
			parts[i-1], parts[i] = strings.TrimRightFunc(parts[i-1], isSign), strings.TrimLeftFunc(parts[i], isSign)
		}
		return slices.DeleteFunc(parts, func(part string) bool { return part == "" })
	}
	return strings.Contains(a, varies) && strings.Contains(b, varies) && slices.Equal(fixedParts(a), fixedParts(b))
}
