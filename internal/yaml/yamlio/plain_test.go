package yamlio

import (
	"math/rand/v2"
	"strings"
	"testing"

	"sigs.k8s.io/kustomize/kyaml/yaml"
)

// agreesWithEmitter reports whether writePlain takes the document, and fails if it then differs from the emitter.
func agreesWithEmitter(t *testing.T, document *yaml.Node, wideLists bool) bool {
	got, taken := writePlain(nil, document, wideLists)
	if !taken {
		return false
	}
	want, err := encodeCarefully(document, wideLists)
	if err != nil { // no parser gives such nodes, as with a key that is there twice
		want, err = emit(document, wideLists)
	}
	if err != nil || string(got) != string(want) {
		t.Fatalf("got\n%s\nbut the emitter writes\n%s\n%v", got, want, err)
	}
	return true
}

func randomNode(random *rand.Rand, depth int) *yaml.Node {
	n := randomData(random, depth)
	if random.IntN(6) == 0 {
		comments := []string{"# a", "# a", "#é\n#", "# a\n", "# a\n\n# b", "# a\n\n\n# b", "\n# a", "# a\n\n", "a", "#\u2028a: b"}
		*[]*string{&n.HeadComment, &n.HeadComment, &n.LineComment, &n.FootComment}[random.IntN(4)] = comments[random.IntN(7)]
	}
	return n
}

func randomData(random *rand.Rand, depth int) *yaml.Node {
	if depth > 0 && random.IntN(3) > 0 {
		n := &yaml.Node{Kind: []yaml.Kind{yaml.MappingNode, yaml.SequenceNode}[random.IntN(2)]}
		n.Style = []yaml.Style{0, 0, 0, yaml.FlowStyle}[random.IntN(4)]
		for range random.IntN(3) {
			if n.Kind == yaml.MappingNode {
				n.Content = append(n.Content, randomNode(random, 0))
			}
			n.Content = append(n.Content, randomNode(random, depth-1))
		}
		return n
	}
	words := []string{
		"a", "a", "a", "a", " ", "\n", "1", "null", "-", "...", "<<", "\t", "é",
		"False", "yes", "~", ":", "?", "#", "\u00a0", "\u0085", "\ufeff", "😀", strings.Repeat("long ", 25) + "key",
	}
	n := &yaml.Node{Kind: yaml.ScalarNode}
	for range random.IntN(5) {
		if random.IntN(4) == 0 {
			n.Value += string(rune(' ' + random.IntN(96)))
		} else {
			n.Value += words[random.IntN(len(words))]
		}
	}
	n.Style = []yaml.Style{0, 0, 0, yaml.SingleQuotedStyle, yaml.DoubleQuotedStyle, yaml.LiteralStyle}[random.IntN(6)]
	n.Tag = []string{yaml.NodeTagString, yaml.NodeTagString, n.ShortTag(), n.ShortTag(), yaml.NodeTagInt, ""}[random.IntN(6)]
	return n
}

func TestThePlainWriterAgreesWithTheEmitter(t *testing.T) {
	random, taken := rand.New(rand.NewPCG(1, 1)), 0
	for i := range 200_000 {
		if agreesWithEmitter(t, randomNode(random, 1+i%3), i%2 == 0) {
			taken++
		}
	}
	if taken < 5000 {
		t.Errorf("it took only %d documents", taken)
	}
}

func TestThePlainWriterTakesLongTextAsPyYAMLQuotesIt(t *testing.T) {
	documents, err := parseYAML([]byte("a:\n  b: 'it''s\n    one\n\n\n    two\n\n    '\n  c:\n  - '\n\n    three'\n"))
	if err != nil || !agreesWithEmitter(t, documents[0], false) {
		t.Fatalf("it is left to the emitter; %v", err)
	}
}

func FuzzPlainWriter(f *testing.F) {
	f.Add("a:\n- b: |\n    c\n\n    d\n  e: {}\n  f:\n  - 'it''s'\n  - |-\n    g\n    h\ni: \"j\\\\\"\n--k: 1.0\n", true)
	f.Add("# a\nb: [c, {d: 'e', f: \"g\\t\"}] \n# h\ni: é # j\nk:\nl:\n# m\n- # n\n  o: |\n    p \n    q\n", false)
	f.Fuzz(func(t *testing.T, text string, wideLists bool) {
		documents, _ := parseYAML([]byte(text))
		for _, document := range documents {
			agreesWithEmitter(t, document, wideLists)
		}
	})
}
