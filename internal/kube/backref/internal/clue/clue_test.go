package clue_test

import (
	"fmt"
	"strings"
	"testing"

	"sigs.k8s.io/kustomize/kyaml/yaml"

	"github.com/strata-krm/strata/internal/kube/backref/internal/clue"
	"github.com/strata-krm/strata/internal/testkit"
	"github.com/strata-krm/strata/internal/yaml/tree"
)

func inFile(text string) []clue.Clue {
	item := yaml.NewRNode(tree.FromValue(map[string]any{"kind": "ConfigMap", "data": map[string]any{"app.conf": text}}))
	return clue.Find(item, clue.BuiltIn, func(name string) bool { return name == "db" })
}

// Each text gives the namespace and the kind of its clue, "any" for a clue to any kind, or "" for none.
var texts = map[string]string{
	"url = jdbc:postgresql://db:5432/orders":      "Service",
	"amqp://user:pass@db/vhost":                   "Service",
	"servers: a:2181,db:2181":                     "Service",
	"dns:///db.shop.svc.cluster.local.:443":       "shop Service",
	"*.db.shop.svc":                               "shop Service",
	"web-0.db:80":                                 "Service",
	"db.{{ .Namespace }}.svc":                     "Service",
	"db-2.peers.shop.svc":                         "shop StatefulSet",
	`{"host": "db"}`:                              "Service",
	`{\"secretName\": \"db\"}`:                    "Secret",
	"secretRef:\n  name: db\n":                    "Secret",
	"configMaps: [a, db]":                         "ConfigMap",
	"run --service-account db now":                "ServiceAccount",
	"kubectl -n shop get secrets db -o yaml":      "Secret",
	"GET /api/v1/namespaces/shop/secrets/db/data": "shop Secret",
	"apps/namespaces/shop/StatefulSet/db":         "shop StatefulSet",
	"run --target=db":                             "any",
	"export TARGET=db":                            "any",
	"use shop/db":                                 "shop any",

	"the db is down":            "",
	"name: db\n":                "",
	"target: db\n":              "",
	"image: db:16":              "",
	"run db:1.2":                "",
	"/var/lib/db/data":          "",
	"https://example.com/a/db":  "",
	"https://db.example.com":    "",
	"host: my-db":               "",
	"host: db_1":                "",
	"export POSTGRES_DB=db":     "",
	"run --secret-key=db":       "",
	"run --data-dir=storage/db": "",
	"cd ${HOME}/db":             "",
	"otel.service.name=db\na=b": "",
}

func TestText(t *testing.T) {
	for text, want := range texts {
		var got []string
		for _, c := range inFile(text) {
			for _, kind := range []string{"Service", "Secret", "ConfigMap", "ServiceAccount", "StatefulSet"} {
				if c.Subject.Fits(kind) {
					got = append(got, c.Namespace, kind)
				}
			}
			if c.Subject.Open {
				got = append(got, c.Namespace, "any")
			}
		}
		if got := strings.TrimSpace(strings.Join(got, " ")); got != want {
			t.Errorf("%q: got %q, want %q", text, got, want)
		}
	}
}

func TestAClueInABlockHasItsOwnLine(t *testing.T) {
	item := testkit.Items(t, "kind: ConfigMap\ndata:\n  a: |\n    host: db\n\n    http://db\n  b: db\n")[0]
	var lines []int
	for _, c := range clue.Find(item, clue.BuiltIn, func(name string) bool { return name == "db" }) {
		lines = append(lines, c.Line)
	}
	testkit.Same(t, fmt.Sprint(lines), "[4 6 7]")
}

func FuzzText(f *testing.F) {
	for text := range texts {
		f.Add(text)
	}
	f.Fuzz(func(t *testing.T, text string) {
		for _, c := range inFile(text) {
			if c.Name != "db" || !strings.Contains(c.Text, "db") || !strings.Contains(text, c.Text) {
				t.Errorf("%q is not in %q", c.Text, text)
			}
		}
	})
}
