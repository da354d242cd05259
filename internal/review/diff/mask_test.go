package diff

import (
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
