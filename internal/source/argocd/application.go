package argocd

import (
	"cmp"
	"errors"
	"fmt"
	"slices"
	"strings"

	"sigs.k8s.io/kustomize/kyaml/yaml"

	"github.com/strata-krm/strata/internal/finding"
	"github.com/strata-krm/strata/internal/model"
	"github.com/strata-krm/strata/internal/source"
	"github.com/strata-krm/strata/internal/source/argocd/appset"
	"github.com/strata-krm/strata/internal/yaml/structs"
	"github.com/strata-krm/strata/internal/yaml/tree"
)

// spec is an Application's. The fields that are nodes and come last in a struct have no bearing on a render.
type spec struct {
	Source         *appSource  `json:"source"`
	Sources        []appSource `json:"sources"`
	SourceHydrator *yaml.Node  `json:"sourceHydrator"`
	Destination    destination `json:"destination"`
	Project        string      `json:"project"`
	SyncPolicy     syncPolicy  `json:"syncPolicy"`

	IgnoreDifferences    *yaml.Node `json:"ignoreDifferences"`
	Info                 *yaml.Node `json:"info"`
	RevisionHistoryLimit *yaml.Node `json:"revisionHistoryLimit"`
}

type destination struct {
	Server    string `json:"server"`
	Name      string `json:"name"`
	Namespace string `json:"namespace"`
}

// destinationIn returns the cluster that an Application, or a set's template, is written to go to.
func destinationIn(application *yaml.Node) destination {
	written := tree.Get(application, "spec", "destination")
	return destination{Server: tree.Text(written, "server"), Name: tree.Text(written, "name")}
}

type syncPolicy struct {
	Automated *struct {
		Enabled *bool `json:"enabled"`
		Prune   bool  `json:"prune"`

		SelfHeal   *yaml.Node `json:"selfHeal"`
		AllowEmpty *yaml.Node `json:"allowEmpty"`
	} `json:"automated"`
	SyncOptions              []string   `json:"syncOptions"`
	ManagedNamespaceMetadata *yaml.Node `json:"managedNamespaceMetadata"`

	Retry *yaml.Node `json:"retry"`
}

func (p syncPolicy) has(option string) bool { return slices.Contains(p.SyncOptions, option) }

type appSource struct {
	RepoURL        string            `json:"repoURL"`
	TargetRevision string            `json:"targetRevision"`
	Path           string            `json:"path"`
	Chart          string            `json:"chart"`
	Ref            string            `json:"ref"`
	Helm           *helmOptions      `json:"helm"`
	Kustomize      *kustomizeOptions `json:"kustomize"`
	Directory      *directoryOptions `json:"directory"`
	Plugin         *yaml.Node        `json:"plugin"`
	Node           *yaml.Node        `json:"-"`

	Name      *yaml.Node `json:"name"`
	TagPrefix *yaml.Node `json:"tagPrefix"`
}

// application is an Application as it is written, or as a set generates it.
type application struct {
	object
	spec
	// set is nil unless it is generated.
	set *generation
	// warnings and faults come from reading it.
	warnings []finding.Finding
	faults   error
}

func readApplication(o object, set *generation) *application {
	a := &application{object: o, set: set}
	unknown, err := structs.DecodeLoosely(tree.Get(o.document, "spec"), "spec", &a.spec)
	for _, field := range append(unknown, a.unknownSyncOptions()...) {
		a.warnings = append(a.warnings, a.placeField(field).WithCode(finding.UnknownArgoField))
	}
	if set != nil {
		err = errors.Join(err, set.CheckName())
		for _, field := range set.MissingValues() {
			a.warnings = append(a.warnings, source.Rejection(finding.Split(a.place(field))[0], finding.NoValue))
		}
	}
	a.faults = a.place(err)
	return a
}

// sources returns those that count, each with its path.
func (a *application) sources() ([]appSource, []tree.Path) {
	if len(a.Sources) == 0 && a.Source != nil {
		return []appSource{*a.Source}, []tree.Path{"spec.source"}
	}
	paths := make([]tree.Path, len(a.Sources))
	for i := range paths {
		paths[i] = tree.Keys("spec", "sources").Index(i)
	}
	return a.Sources, paths
}

// at returns the place of a field. That of a generated Application is its set's.
func (a *application) at(field tree.Path) finding.Position {
	if a.set != nil {
		return a.set.at("")
	}
	return a.object.at(field)
}

// lineOf is at, but goes into the template of a set. What is said there holds for all the set's Applications.
func (a *application) lineOf(field tree.Path) finding.Position {
	if a.set != nil {
		return a.set.at("spec.template." + field)
	}
	return a.object.at(field)
}

// definition returns the object that is written: the Application, or its set.
func (a *application) definition() object {
	if a.set != nil {
		return a.set.object
	}
	return a.object
}

func (a *application) notFollowed(why string) error { return source.NotFollowed(a.at(""), a.id, why) }

// explanation says where the Application comes from, and what it deploys.
func (a *application) explanation() func(model.Cluster) model.Why {
	var why model.Why
	add := func(name, value string, at finding.Position) {
		why.Settings = append(why.Settings, model.Setting{Name: name, Value: value, Source: at})
	}
	if a.set != nil {
		add("generator", fmt.Sprintf("%s of %s", a.set.Generator, a.set.id), a.set.at(a.set.Generator))
		add("parameters", cmp.Or(a.set.Parameters, "none"), a.set.at(a.set.Generator))
	} else {
		add("application", a.id.String(), a.at(""))
	}
	add("destination", strings.TrimSpace(a.Destination.Name+a.Destination.Server+" "+a.Destination.Namespace),
		a.lineOf("spec.destination"))
	sources, fields := a.sources()
	for i, s := range sources {
		add("source", fmt.Sprintf("%s in %s at %s", cmp.Or(s.Chart, s.Path, "$"+s.Ref), s.RepoURL,
			cmp.Or(s.TargetRevision, "HEAD")),
			a.lineOf(fields[i]))
	}
	return func(model.Cluster) model.Why { return why }
}

// placeField puts a finding about a field at its line, or at the set that has generated the Application.
func (a *application) placeField(f finding.Finding) finding.Finding {
	if f.IsPlaced() {
		return f
	}
	if a.set == nil {
		return a.object.placeField(f)
	}
	f.Source, f.Resource, f.Node = a.set.at(""), a.set.id, nil
	f.Field = strings.TrimSuffix("spec.template."+f.Field, ".")
	return f
}

// place is placeField for faults. Those of a generated Application name its parameters.
func (a *application) place(err error) error {
	var placed []error
	for _, fault := range finding.Split(err) {
		if a.set != nil && !fault.IsPlaced() {
			placed = append(placed, appset.WithParameters(a.placeField(fault), a.set.Parameters))
		} else {
			placed = append(placed, a.placeField(fault))
		}
	}
	return errors.Join(placed...)
}

// mustBeText refuses a number or a boolean where the API server wants a string.
func mustBeText(n *yaml.Node, field tree.Path) error {
	if tree.IsScalar(n) && !tree.IsString(n) {
		return tree.Errorf(n, field, "must be a string, or the API server refuses the Application; put it in quotes")
	}
	return nil
}
