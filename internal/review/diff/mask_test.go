package diff

import (
	"math/rand/v2"
	"strings"
	"testing"

	"sigs.k8s.io/kustomize/kyaml/yaml"

	"github.com/strata-krm/strata/internal/testkit"
)

func TestMaskedTextKeepsWhatBothRendersHave(t *testing.T) {
	pem := func(body string) string {
		return "-----BEGIN CERTIFICATE-----\n" + body + "\n-----END CERTIFICATE-----\n"
	}
	for _, c := range []struct{ a, b, want string }{
		{"one", "two", "(varies)"},
		{"app:one@db-1/a", "app:other@db-1/a", "app:(varies)@db-1/a"},
		{"at 2030-01-01 10:00:01.5", "at 2030-01-01 10:00:01.7", "at (varies)"},
		{"[db]\nsalt = one\nport = 1\n", "[db]\nsalt = two\nport = 1\n", "[db]\nsalt = (varies)\nport = 1\n"},
		{"key\nAA==\nBB\nend", "key\nCC==\nDD\nEE\nend", "key\n(varies)\nend"},
		{pem("fixed") + pem("same\nAA"), pem("fixed") + pem("same\nBB"), pem("fixed") + "(varies)\n"},
	} {
		testkit.Same(t, maskedText(c.a, c.b), c.want)
	}
}

func TestAClockThatTicksOnceIsNoChange(t *testing.T) {
	at := func(time string) *yaml.RNode {
		return testkit.Items(t, "{apiVersion: v1, kind: ConfigMap, metadata: {name: a}, data: {time: '"+time+"'}}")[0]
	}
	ticked := entry{item: at(varies), renders: []*yaml.RNode{at("10:00"), at("10:01")}}
	for time, want := range map[string]int{"10:00": 0, "10:01": 0, "never": 1} {
		if change := (comparison{}).changed(ticked, entry{item: at(time), in: &install{}}); len(change.Fields) != want {
			t.Errorf("beside %s, the changed fields are %v, want %d", time, change.Fields, want)
		}
	}
}

func TestOnlyTheRandomSpanIsMasked(t *testing.T) {
	alphabets := []string{
		"0123456789", "0123456789abcdef", "ABCDEFGHIJKLMNOPQRSTUVWXYZabcdefghijklmnopqrstuvwxyz0123456789+/",
		" !\"#$%&'()*+,-./:;<=>?@[\\]^_`{|}~ABCDEFGHIJKLMNOPQRSTUVWXYZabcdefghijklmnopqrstuvwxyz0123456789",
	}
	random := rand.New(rand.NewPCG(1, 1))
	for _, shape := range []string{"postgres://app:RAND@HOST:5432/app", "HOST=RAND", "[db]\na = RAND\nb = RAND HOST RAND\n"} {
		for _, alphabet := range alphabets {
			render := func(host string) string {
				text := strings.ReplaceAll(shape, "HOST", host)
				for strings.Contains(text, "RAND") {
					value := make([]byte, 24)
					for i := range value {
						value[i] = alphabet[random.IntN(len(alphabet))]
					}
					text = strings.Replace(text, "RAND", string(value), 1)
				}
				return text
			}
			side := func(host string) string { return maskedText(render(host), render(host)) }
			for range 100 {
				old, same, other := side("db-old"), side("db-old"), side("db-new")
				if !sameButForChance(old, same) || sameButForChance(old, other) {
					t.Fatalf("%q must be the same as %q, and not as %q", old, same, other)
				}
			}
		}
	}
}
