package appset

import (
	"sigs.k8s.io/kustomize/kyaml/yaml"

	"github.com/strata-krm/strata/internal/yaml/tree"
	"github.com/strata-krm/strata/internal/yaml/yamlio"
)

func (e *expansion) listRows(g generator) ([]row, error) {
	var list struct {
		Elements     []*yaml.Node `json:"elements"`
		ElementsYAML string       `json:"elementsYaml"`
		Template     *yaml.Node   `json:"template"`
	}
	if err := e.decode(g.body, g.path, &list); err != nil {
		return nil, err
	}
	var rows []row
	for i, element := range list.Elements {
		r, err := e.elementRow(element, g.path.Key("elements").Index(i))
		if err != nil {
			return nil, err
		}
		rows = append(rows, r)
	}
	more, err := rowsIn([]byte(list.ElementsYAML), false)
	if err != nil {
		return nil, tree.Errorf(tree.Get(g.body, "elementsYaml"), g.path.Key("elementsYaml"), "%v", err)
	}
	return append(rows, more...), nil
}

func (e *expansion) elementRow(element *yaml.Node, path tree.Path) (row, error) {
	if !tree.IsMap(element) {
		return nil, tree.Errorf(element, path, "must be a map, not %s", tree.Shape(element))
	}
	if e.GoTemplate {
		r, _ := valueOf(element).(row)
		return r, nil
	}
	r := row{}
	for key, value := range tree.Pairs(element) {
		texts, prefix := &yaml.Node{Kind: yaml.MappingNode, Content: []*yaml.Node{key, value}}, ""
		if key.Value == "values" {
			if texts, prefix = value, "values."; !tree.IsMap(value) {
				return nil, tree.Errorf(value, path.Key("values"), "must be a map, not %s", tree.Shape(value))
			}
		}
		for name, text := range tree.Pairs(texts) {
			if !tree.IsString(text) {
				return nil, tree.Errorf(text, path.Key(prefix+name.Value),
					"must be a string; put it in quotes, or set goTemplate: true")
			}
			r[prefix+name.Value] = text.Value
		}
	}
	return r, nil
}

// rowsIn reads a list of maps from YAML or JSON. With orOne, a map or an empty text is one row.
func rowsIn(text []byte, orOne bool) ([]row, error) {
	documents, _, err := new(yamlio.Budget).ParseLastWins(text)
	if err != nil {
		return nil, err
	}
	var value any
	if len(documents) > 0 {
		value = valueOf(documents[0])
	}
	items, isList := value.([]any)
	if !isList && orOne {
		items = []any{value}
	} else if !isList && value != nil {
		return nil, tree.Errorf(nil, "", "must be a list of maps")
	}
	rows := make([]row, len(items))
	for i, item := range items {
		r, isMap := item.(row)
		if !isMap && item != nil {
			return nil, tree.Errorf(nil, "", "must hold maps of parameters")
		}
		rows[i] = clone(r)
	}
	return rows, nil
}
