//go:build e2e

package e2e

import (
	"fmt"
	"math/rand/v2"
	"strings"
)

type object = map[string]any

func seededFiles() map[string]string {
	return map[string]string{
		"apps/Web_UI/prod/x.yaml": "", "apps/db/prod/x.yaml": "", "apps/db/dev/x.yaml": "", "apps/old/x.yaml": "",
		"apps/.hidden/x.yaml":          "",
		"teams/red/config.json":        `{"team": "red", "env": "prod", "size": 1000000, "tags": ["a", {"b": true}], "none": null}`,
		"teams/blue/config.json":       `{"team": "blue", "env": "dev", "nested": {"tier": "file"}, "ratio": 0.5}`,
		"teams/blue/inner/config.json": `{"team": "inner", "env": "dev", "on": "yes"}`,
		"teams/More.yaml":              "- {team: one, env: prod, flag: yes, mode: 0644}\n- {team: two, env: dev, since: 2001-01-01}\n",
	}
}

// setMaker draws the parts of one ApplicationSet.
type setMaker struct {
	*rand.Rand
	url        string
	goTemplate bool
	// flatKeys has the placeholders that a set without goTemplate prints, and identity those that tell its rows apart.
	flatKeys, identity []string
}

func (m *setMaker) sometimes() bool { return m.IntN(3) == 0 }

// ref spells a parameter in the set's style.
func (m *setMaker) ref(key string) string {
	if m.goTemplate {
		return "{{ ." + key + " }}"
	}
	return oneOf(m.Rand, "{{"+key+"}}", "{{ "+key+" }}")
}

func (m *setMaker) list() object {
	id := fmt.Sprint("id", len(m.identity))
	m.identity = append(m.identity, id)
	var elements []any
	for i := range 1 + m.IntN(3) {
		element := object{id: fmt.Sprint("e", i), "env": []string{"prod", "dev", "test"}[i]}
		if m.sometimes() {
			element["values"] = object{"colour": oneOf(m.Rand, "a: b", "", "it's \"x\"", "1.10")}
		}
		if m.goTemplate && m.sometimes() {
			element["deep"] = object{"count": oneOf(m.Rand, 0, 3, 12345678), "on": m.sometimes(), id: []any{1, "x"}}
		}
		elements = append(elements, element)
	}
	list := object{"elements": elements}
	if m.sometimes() {
		list["elementsYaml"] = "- {" + id + ": more, env: extra}"
	}
	return object{"list": list}
}

func (m *setMaker) clusters() object {
	m.identity = append(m.identity, "nameNormalized")
	clusters := object{"selector": oneOf(m.Rand, object{}, object{}, object{"matchLabels": object{"env": "prod"}},
		object{"matchExpressions": []any{object{"key": "env", "operator": oneOf(m.Rand, "Exists", "DoesNotExist")}}},
		object{"matchExpressions": []any{object{"key": "env", "operator": "NotIn", "values": []any{"prod"}}}})}
	if m.sometimes() {
		clusters["values"] = object{"site": "at " + m.ref("name"), "tier": "cluster"}
	}
	if m.goTemplate && m.IntN(8) == 0 {
		clusters["flatList"], clusters["selector"] = true, object{"matchLabels": object{"env": "dev"}}
	}
	return object{"clusters": clusters}
}

func (m *setMaker) git() object {
	git, path := object{"repoURL": m.url, "revision": "HEAD"}, "path"
	if m.sometimes() || len(m.identity) > 0 && !m.goTemplate {
		prefix := fmt.Sprint("p", len(m.identity))
		git["pathParamPrefix"], path = prefix, prefix+".path"
	}
	for _, part := range []string{"", ".basename", ".basenameNormalized", ".filename", ".filenameNormalized", "[0]", "[2]"} {
		m.flatKeys = append(m.flatKeys, path+part)
	}
	if m.IntN(2) == 0 {
		m.identity = append(m.identity, path+".basenameNormalized")
		git["directories"] = []any{
			object{"path": oneOf(m.Rand, "apps/*", "apps/db/*", "*", "apps/[a-z]?*", "apps/*/d*")},
			object{"path": oneOf(m.Rand, "apps/old", "apps/d*", "none"), "exclude": true},
		}
	} else {
		m.identity = append(m.identity, "team")
		git["files"] = []any{
			object{"path": oneOf(m.Rand, "teams/*/config.json", "teams/**/config.json", "teams", "*.json", "teams/More.yaml")},
			object{"path": oneOf(m.Rand, "teams/red/*", "teams/[!r]*/inner/*", "none"), "exclude": true},
		}
	}
	if m.sometimes() {
		git["values"] = object{"base": m.ref(path + ".basename")}
	}
	return object{"git": git}
}

func (m *setMaker) matrix(depth int) object {
	if m.sometimes() { // the second is filled in from the first
		first := m.list()
		m.identity = append(m.identity, "nameNormalized")
		second := object{"clusters": object{"selector": object{"matchLabels": object{"env": m.ref("env")}}}}
		return object{"matrix": object{"generators": []any{first, second}}}
	}
	first := m.generator(depth + 1)
	return object{"matrix": object{"generators": []any{first, oneOf(m.Rand, m.clusters, m.git, m.list)()}}}
}

func (m *setMaker) merge() object {
	if m.sometimes() {
		lists := []any{m.list(), m.list()}
		m.identity = m.identity[:len(m.identity)-1] // some rows get nothing from the second
		return object{"merge": object{"mergeKeys": []any{"env"}, "generators": lists}}
	}
	over := object{"nameNormalized": oneOf(m.Rand, "west", "east-1"), "extra": "set", "project": ""}
	if m.sometimes() {
		over["values"] = object{"tier": "list"}
	}
	last := object{"clusters": object{"selector": object{"matchLabels": object{"env": "prod"}}, "values": object{"tier": "last"}}}
	generators := []any{m.clusters(), object{"list": object{"elements": []any{over, object{"nameNormalized": "none"}}}}, last}
	return object{"merge": object{"mergeKeys": []any{"nameNormalized"}, "generators": generators[:2+m.IntN(2)]}}
}

func (m *setMaker) generator(depth int) object {
	choices := []func() object{m.list, m.clusters, m.git}
	if depth < 2 {
		choices = append(choices, m.merge, func() object { return m.matrix(depth) })
	}
	if depth == 0 {
		choices = append(choices, choices[3:]...)
	}
	generator := oneOf(m.Rand, choices...)()
	if m.IntN(4) == 0 {
		generator["selector"] = object{"matchExpressions": []any{oneOf(m.Rand,
			object{"key": "env", "operator": "NotIn", "values": []any{"dev"}},
			object{"key": "server", "operator": "NotIn", "values": []any{"https://west.example.com"}},
			object{"key": "metadata.labels.env", "operator": "DoesNotExist"},
			object{"key": "path.basename", "operator": "NotIn", "values": []any{"db", "red"}},
		)}}
	}
	return generator
}

// template prints every parameter of a row into an annotation.
func (m *setMaker) template(name string) object {
	annotations := object{}
	if m.goTemplate {
		name += "-{{ toJson . | sha1sum | trunc 10 }}"
		annotations["row"], annotations["plain"] = "{{ toYaml . }}", "{{ .env }} {{ .size }} {{ .deep }}"
		annotations["functions"] = fmt.Sprintf(`{{ $s := print .name "/A long_name.." .team }}{{ normalize $s }} {{ slugify $s }} `+
			`{{ slugify %[1]d $s }} {{ slugify %[1]d false $s }} {{ (fromYaml "a: 1").a }} {{ fromYamlArray "[b]" }}`, 2+m.IntN(16))
	} else {
		for _, key := range m.identity {
			name += "-" + m.ref(key)
		}
		for _, key := range append(m.flatKeys, strings.Fields(`env name server project extra metadata.labels.env
			metadata.labels.example.com/zone metadata.annotations.owner values.colour values.site values.tier values.base
			size tags.0 tags.1.b none ratio flag mode since`)...) {
			annotations["row"] = fmt.Sprint(annotations["row"], " ", m.ref(key))
		}
	}
	metadata := object{"name": name, "annotations": annotations, "labels": object{"kept": "yes"}}
	if m.sometimes() {
		metadata["finalizers"] = []any{"example.com/own"}
	}
	values := object{"count": 1, "nested": object{"env": m.ref("env"), "dropped": nil}, "key-" + m.ref("env"): []any{m.ref("env")}}
	return object{"metadata": metadata, "spec": object{
		"project": "default", "destination": object{"server": "https://kubernetes.default.svc", "namespace": "base"},
		"source":     object{"repoURL": m.url, "path": "base", "helm": object{"valuesObject": values, "valueFiles": []any{"a"}}},
		"syncPolicy": object{"automated": object{"prune": true}},
	}}
}

func (m *setMaker) templatePatch() string {
	patch := oneOf(m.Rand,
		"spec: {project: other, source: {helm: {valueFiles: [b], valuesObject: {count: 2}}}}",
		"metadata: {labels: {kept: null, added: 'yes'}, finalizers: [example.com/patched]}",
		"spec: {syncPolicy: {$patch: replace, syncOptions: [CreateNamespace=true]}}",
		"spec: {source: {helm: {valuesObject: {nested: {more: 1}}}}}",
		"spec:\n  source:\n    path: '"+m.ref("env")+"'")
	if m.goTemplate && m.sometimes() {
		return `{{ if eq (print .env) "prod" }}` + patch + "{{ end }}"
	}
	return patch
}

func seededSet(name, url string, seed uint64) object {
	m := &setMaker{Rand: rand.New(rand.NewPCG(seed, 27)), url: url, goTemplate: seed%2 == 0}
	generator := m.generator(0)
	spec := object{"goTemplate": m.goTemplate, "generators": []any{generator}, "template": m.template(name)}
	for kind, body := range generator {
		if kind != "selector" && seed%5 == 0 {
			body.(object)["template"] = object{"metadata": object{"labels": object{"own": "yes"}}, "spec": object{
				"project": "", "destination": object{"namespace": "own"}, "syncPolicy": object{"automated": object{"prune": false}},
				"source": object{"repoURL": "", "helm": object{"valuesObject": object{"own": true}, "valueFiles": []any{}}},
			}}
		}
	}
	if m.sometimes() {
		spec["templatePatch"] = m.templatePatch()
	}
	if m.sometimes() {
		spec["syncPolicy"] = object{"preserveResourcesOnDeletion": true}
	}
	if m.goTemplate && m.IntN(6) == 0 {
		spec["goTemplateOptions"] = []any{"missingkey=" + oneOf(m.Rand, "error", "zero", "invalid")}
	}
	return object{
		"apiVersion": "argoproj.io/v1alpha1", "kind": "ApplicationSet",
		"metadata": object{"name": name, "namespace": "argocd"}, "spec": spec,
	}
}
