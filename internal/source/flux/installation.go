package flux

import (
	"slices"
	"strings"

	"sigs.k8s.io/kustomize/kyaml/yaml"

	"github.com/strata-krm/strata/filters/overlay"
	"github.com/strata-krm/strata/internal/build"
	"github.com/strata-krm/strata/internal/build/chart"
	"github.com/strata-krm/strata/internal/build/kustomize"
	"github.com/strata-krm/strata/internal/finding"
	"github.com/strata-krm/strata/internal/kube/manifest"
	"github.com/strata-krm/strata/internal/yaml/tree"
)

// installation is the step that does to a chart's output what helm-controller does.
type installation struct {
	At        finding.Position
	Namespace string
	// PostRenderers run in order. They see the hooks only with RendersHooks.
	PostRenderers []build.Step
	RendersHooks  bool

	SkipsCRDs, SkipsHooks, RunsTests bool
}

func (c *cluster) installationOf(r object, namespace string) installation {
	step := installation{
		At: r.Source, Namespace: namespace, RunsTests: r.isSet("test", "enable"),
		RendersHooks: r.text("postRenderStrategy") != "nohooks" && (r.get("postRenderStrategy") != nil || !c.controllers.helm3),
		SkipsHooks:   r.isSet("install", "disableHooks") && r.isSet("upgrade", "disableHooks"),
		SkipsCRDs: (r.text("install", "crds") == "Skip" || r.isSet("install", "skipCRDs")) &&
			!strings.HasPrefix(r.text("upgrade", "crds"), "Create"),
	}
	for _, renderer := range tree.Items(r.get("postRenderers")) {
		if settings := tree.Get(renderer, "kustomize"); settings != nil {
			step.PostRenderers = append(step.PostRenderers, build.Kustomize{Plain: true, Edit: postRenderer{
				At:    r.at(settings),
				Edits: edits{Patches: r.placeEach(tree.Get(settings, "patches")), Images: r.placeEach(tree.Get(settings, "images"))},
			}})
		}
	}
	step.PostRenderers = append(step.PostRenderers, commonMetadataOf(r)...)
	return step
}

func (s installation) Run(job *build.Job) (err error) {
	job.CRDsDir = slices.DeleteFunc(job.CRDsDir, func(item *yaml.RNode) bool { return s.SkipsCRDs || !manifest.IsCRD(item) })
	var hooks []*yaml.RNode
	job.Items = slices.DeleteFunc(job.Items, func(item *yaml.RNode) bool {
		events := chart.HookEvents(item)
		isTest := events != nil &&
			!slices.ContainsFunc(events, func(event string) bool { return !strings.HasPrefix(event, "test") })
		if events == nil || isTest && !s.RunsTests || !isTest && s.SkipsHooks {
			return events != nil
		}
		if !s.RendersHooks {
			hooks = append(hooks, item)
		}
		return !s.RendersHooks
	})
	if len(job.Items) > 0 {
		if err := job.Run(s.PostRenderers...); err != nil {
			return err
		}
	}
	job.Items, err = overlay.Filter{
		DefaultNamespace: s.Namespace, Definitions: job.KnownDefinitions(), Source: s.At, Record: job.Record,
	}.Filter(append(job.Items, hooks...))
	return err
}

type postRenderer struct {
	At    finding.Position
	Edits edits
}

func (p postRenderer) Edit(kustomize.Files, string) (*kustomize.Edited, error) {
	edited := kustomize.Generate(p.At)
	return edited, p.Edits.apply(edited, nil)
}
