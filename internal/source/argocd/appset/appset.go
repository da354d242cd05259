// Package appset makes the Applications of an ApplicationSet, as Argo CD's controller does.
//
// Its faults know their line and field in the set; the caller adds the file.
package appset

import (
	"errors"
	"fmt"
	"slices"

	"sigs.k8s.io/kustomize/kyaml/yaml"

	"github.com/strata-krm/strata/internal/finding"
	"github.com/strata-krm/strata/internal/sys/folder"
	"github.com/strata-krm/strata/internal/yaml/structs"
	"github.com/strata-krm/strata/internal/yaml/tree"
)

// World is what the generators read.
type World struct {
	Clusters []Cluster
	// Repository returns the files at a revision.
	Repository func(url, revision string) (*folder.Folder, error)
}

// notFollowedError says why a generator cannot run offline.
type notFollowedError struct{ Reason string }

func (e notFollowedError) Error() string { return e.Reason }

// Result is what a set gives.
type Result struct {
	Applications []Application
	// NotFollowed has the generators that were left out, each with its reason as the text.
	NotFollowed []finding.Finding
	// UnknownFields has those that the API server would drop.
	UnknownFields []finding.Finding
	// Unmatched has the paths of git generators that name one file or directory, which does not exist.
	Unmatched []finding.Finding
	// KeepsApplications is set if the controller may not delete an Application that is no longer generated.
	KeepsApplications bool
}

// Application is a generated Application, whose nodes have the lines of the set's template.
type Application struct {
	Document *yaml.Node
	// Generator is the entry of spec.generators that gave it, and Line is where that is written.
	Generator tree.Path
	Line      int
	// Parameters has those of its row that the template names, as "name=east, path=apps/web".
	Parameters string
}

type spec struct {
	Generators        []*yaml.Node `json:"generators"`
	Template          *yaml.Node   `json:"template"`
	TemplatePatch     *yaml.Node   `json:"templatePatch"`
	GoTemplate        bool         `json:"goTemplate"`
	GoTemplateOptions []string     `json:"goTemplateOptions"`
	SyncPolicy        struct {
		PreserveResourcesOnDeletion bool   `json:"preserveResourcesOnDeletion"`
		ApplicationsSync            string `json:"applicationsSync"`
	} `json:"syncPolicy"`

	Strategy                     *yaml.Node `json:"strategy"`
	PreservedFields              *yaml.Node `json:"preservedFields"`
	ApplyNestedSelectors         *yaml.Node `json:"applyNestedSelectors"`
	IgnoreApplicationDifferences *yaml.Node `json:"ignoreApplicationDifferences"`
}

// expansion is one set on its way to its Applications.
type expansion struct {
	spec
	world     World
	namespace string
	filler    *filler
	// rowsMade counts those of every generator, before any selector.
	rowsMade int
	// lacksClusters is set once a clusters generator has run, and no cluster has a Secret.
	lacksClusters bool
	result        Result
}

// Expand returns the Applications of a set. After a fault it returns none, as the controller then changes none.
func Expand(set *yaml.Node, world World) (Result, error) {
	e := &expansion{world: world, namespace: tree.Text(set, "metadata", "namespace")}
	if err := e.decode(tree.Get(set, "spec"), "spec", &e.spec); err != nil {
		return e.result, err
	}
	if !tree.IsMap(e.Template) {
		return e.result, tree.Errorf(set, "spec.template", "must be a map, with metadata and spec")
	}
	var err error
	if e.filler, err = newFiller(e.GoTemplate, e.GoTemplateOptions); err != nil {
		return e.result, tree.Errorf(tree.Get(set, "spec", "goTemplateOptions"), "spec.goTemplateOptions", "%v", err)
	}
	e.result.KeepsApplications = slices.Contains([]string{"create-only", "create-update"},
		e.SyncPolicy.ApplicationsSync)
	var faults []error
	for i, entry := range e.Generators {
		faults = append(faults, e.expand(entry, tree.Keys("spec", "generators").Index(i)))
	}
	if err = finding.Join(faults...); err != nil {
		e.result.Applications = nil
	} else if e.lacksClusters && len(e.result.Applications) == 0 {
		e.result.NotFollowed = append(e.result.NotFollowed, tree.Errorf(nil, "spec.generators",
			"the clusters generator has no cluster Secret to select; give them with --clusters"))
	}
	return e.result, err
}

// expand adds the Applications of one entry of spec.generators. It stops at the first row with a fault.
func (e *expansion) expand(entry *yaml.Node, path tree.Path) error {
	generators, err := e.generatorsOf(entry, path, 0)
	if err != nil {
		return err
	}
	for _, g := range generators {
		rows, err := e.selectedRows(g)
		if skipped, ok := errors.AsType[notFollowedError](err); ok {
			e.result.NotFollowed = append(e.result.NotFollowed, tree.Errorf(entry, path, "%s", skipped.Reason))
			continue
		} else if err != nil {
			return err
		}
		template := overlaid(tree.Get(g.body, "template"), e.Template)
		placeholders := placeholdersIn(template, e.TemplatePatch)
		for _, r := range rows {
			parameters := describe(r, placeholders)
			document, err := e.application(template, r)
			if err != nil {
				return WithParameters(err, parameters)
			}
			e.result.Applications = append(e.result.Applications, Application{document, path, entry.Line, parameters})
		}
	}
	return nil
}

func (e *expansion) decode(n *yaml.Node, path tree.Path, into any) error {
	unknown, err := structs.DecodeLoosely(n, path, into)
	for _, field := range unknown {
		// The second generator of a matrix is decoded for each row of the first.
		isSame := func(other finding.Finding) bool { return other.Field == field.Field }
		if !slices.ContainsFunc(e.result.UnknownFields, isSame) {
			e.result.UnknownFields = append(e.result.UnknownFields, field)
		}
	}
	return err
}

// WithParameters adds to each fault in err the parameters of the row that it arose for.
func WithParameters(err error, parameters string) error {
	var faults []error
	for _, fault := range finding.Split(err) {
		if parameters != "" {
			fault.Text += fmt.Sprintf(" [with %s]", parameters)
		}
		faults = append(faults, fault)
	}
	return errors.Join(faults...)
}
