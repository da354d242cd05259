package argocd

import (
	"cmp"
	"slices"

	"sigs.k8s.io/kustomize/kyaml/yaml"

	"github.com/strata-krm/strata/filters"
	"github.com/strata-krm/strata/internal/build"
	"github.com/strata-krm/strata/internal/build/chart"
	"github.com/strata-krm/strata/internal/finding"
	"github.com/strata-krm/strata/internal/krm/host"
	"github.com/strata-krm/strata/internal/kube/kinds"
	"github.com/strata-krm/strata/internal/kube/manifest"
	"github.com/strata-krm/strata/internal/source"
	"github.com/strata-krm/strata/internal/yaml/tree"
)

// endOfSource is the step after each of an Application's sources. It keeps the resources from the next one's steps.
type endOfSource struct{ SkipCRDs, SkipTests bool }

// Run takes a chart's crds/ for resources like any other, as `helm template` does.
func (e endOfSource) Run(job *build.Job) error {
	if !e.SkipCRDs {
		job.Aside = append(job.Aside, job.CRDsDir...)
	}
	for _, item := range job.Items {
		events := chart.HookEvents(item)
		if !e.SkipTests || !slices.Contains(events, "test") && !slices.Contains(events, "test-success") {
			job.Aside = append(job.Aside, item)
		}
	}
	job.Items, job.CRDsDir = nil, nil
	return nil
}

// targets is the last step. It gives the resources their namespace, and keeps the last of those with one identity.
type targets struct {
	// Namespace is that of the destination at Source. With Verbatim, no resource gets or loses one.
	Namespace string
	Source    finding.Position
	Verbatim  bool
	// Without has the resources that belong to another bundle.
	Without map[finding.ID]bool
}

// Run gives the job back its Items.
func (t targets) Run(job *build.Job) error {
	job.Items, job.Aside = job.Aside, nil
	if !t.Verbatim {
		t.setNamespaces(job)
		warnOfSyncOptions(job)
	}
	last := map[finding.ID]*yaml.RNode{}
	for _, item := range job.Items {
		last[manifest.IDOf(item)] = item
	}
	job.Items = slices.DeleteFunc(job.Items, func(item *yaml.RNode) bool {
		id := manifest.IDOf(item)
		winner := last[id]
		if t.Without[id] || winner == item || id.Name == "" || !host.IsResource(item) {
			return t.Without[id]
		}
		other := job.Record.Origin(winner).Source
		switch {
		case isDeployer(id) && !tree.Equal(item.YNode(), winner.YNode()):
			job.Record.Warn(source.Rejection(job.Record.Messagef(item, "metadata.name",
				"two %ss are named %q; the other is at %s", id.Kind, id.Name, other), finding.DuplicateApplication))
		case t.Verbatim:
			return false // the render judges it
		default:
			job.Record.Warn(job.Record.Messagef(item, "",
				"is left out; %s defines it again, and Argo CD takes the last",
				other).WithCode(finding.DuplicateResource))
		}
		return true
	})
	return nil
}

func (t targets) setNamespaces(job *build.Job) {
	scopes := kinds.ScopesOf(append(job.KnownDefinitions(), manifest.CRDsAmong(job.Items)...))
	for i, item := range job.Items {
		id := manifest.IDOf(item)
		wanted := cmp.Or(id.Namespace, t.Namespace)
		if scopes.ClusterScoped(id.Group, id.Kind) {
			wanted = ""
		}
		if wanted == "" && scopes.NeedsNamespace(id.Group, id.Kind) && host.IsResource(item) {
			job.Record.Warn(source.Rejection(t.Source.Messagef(finding.ID{}, "spec.destination",
				"has no namespace, and %s needs one", id), finding.NoNamespace))
		}
		if wanted == id.Namespace || !host.IsResource(item) {
			continue
		}
		if manifest.IsCRD(item) { // other builds may share it
			job.Items[i] = yaml.NewRNode(tree.Clone(item.YNode()))
			job.Record.SetOrigin(job.Items[i], job.Record.Origin(item))
		}
		if metadata := tree.Get(job.Items[i].YNode(), "metadata"); wanted == "" {
			tree.Delete(metadata, "namespace")
		} else {
			tree.Set(metadata, "namespace", tree.String(wanted))
			job.Record.Add(filters.Change{
				Stage: filters.Namespace, Layer: "destination", Action: filters.Changed, Source: t.Source,
				Item:   job.Items[i],
				Fields: []filters.Field{{Path: "metadata.namespace", New: tree.String(wanted)}},
			})
		}
	}
}
