package fn

import (
	"slices"
	"sort"

	"sigs.k8s.io/kustomize/kyaml/yaml"

	"github.com/strata-krm/strata/filters"
	"github.com/strata-krm/strata/internal/finding"
	"github.com/strata-krm/strata/internal/krm/host"
	"github.com/strata-krm/strata/internal/kube/manifest"
	"github.com/strata-krm/strata/internal/yaml/structs"
	"github.com/strata-krm/strata/internal/yaml/tree"
)

// result is an entry of a ResourceList's results.
type result struct {
	Message     string      `json:"message"`
	Severity    string      `json:"severity"`
	ResourceRef resourceRef `json:"resourceRef"`
	Field       struct {
		Path string `json:"path"`
	} `json:"field"`
	File struct {
		Path  string `json:"path"`
		Index *int   `json:"index"`
	} `json:"file"`
	Tags struct {
		Code string `json:"code"`
	} `json:"tags"`
}

type resourceRef struct {
	APIVersion string `json:"apiVersion"`
	Kind       string `json:"kind"`
	Name       string `json:"name"`
	Namespace  string `json:"namespace"`
}

// resultsOf returns the results for list: the faults in err, then the warnings and the notes.
func resultsOf(list resourceList, err error, record *filters.Record) *yaml.Node {
	results, faults := tree.List(), finding.Split(err)
	messages := slices.Concat(faults, record.Warnings, record.Notes)
	if len(messages) == 0 {
		return results
	}
	versions := apiVersions(list, record)
	for i, message := range messages {
		r := result{Message: message.Error(), Severity: "info"}
		if i < len(faults) {
			r.Severity = "error"
		} else if i < len(faults)+len(record.Warnings) {
			r.Severity = "warning"
		}
		r.Field.Path, r.File.Path, r.Tags.Code = message.Field, message.Source.File, message.Code
		id := message.Resource
		version, known := versions[id]
		if !known {
			version = versions[filters.ID{Group: id.Group, Kind: id.Kind}]
		}
		if version != "" && id.Name != "" { // the specification requires all three
			r.ResourceRef = resourceRef{APIVersion: version, Kind: id.Kind, Name: id.Name, Namespace: id.Namespace}
		}
		if item := list.itemAt(message.Source); item != nil && r.File.Path != "" && host.Path(item) != "" {
			r.File.Index = new(host.Index(item))
		}
		results.Content = append(results.Content, structs.Encode(r))
	}
	return results
}

// apiVersions has the apiVersion of each resource, and of each kind for those that have been renamed
// since a message named them.
func apiVersions(list resourceList, record *filters.Record) map[filters.ID]string {
	versions := map[filters.ID]string{}
	items := slices.Concat(list.items, []*yaml.RNode{list.config})
	for _, change := range record.Changes {
		items = append(items, change.Item)
	}
	for _, item := range items {
		if item != nil {
			id := manifest.IDOf(item)
			versions[id] = manifest.APIVersion(item)
			versions[filters.ID{Group: id.Group, Kind: id.Kind}] = versions[id]
		}
	}
	return versions
}

// itemAt returns the item or the functionConfig that holds a line of the input, or nil.
func (l resourceList) itemAt(source filters.Source) *yaml.RNode {
	after := sort.Search(len(l.starts), func(i int) bool { return l.starts[i].line > source.Line })
	if source.Stream != stream.Stream || after == 0 {
		return nil
	}
	return l.starts[after-1].item
}
