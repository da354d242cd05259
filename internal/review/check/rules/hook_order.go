package rules

import (
	"cmp"
	"slices"
	"strconv"
	"strings"

	"github.com/strata-krm/strata/internal/build/chart"
	"github.com/strata-krm/strata/internal/finding"
	"github.com/strata-krm/strata/internal/model"
	"github.com/strata-krm/strata/internal/yaml/tree"
)

const argoHook = "argocd.argoproj.io/hook"

func hookOrder() Rule {
	return Rule{
		Code: "hook-order", Severity: finding.Error, Varies: "error; warning if the deployer is not known",
		Doc: "A hook needs something that its bundle makes only after the hook has finished, such as the " +
			"ServiceAccount of a `pre-install` Job. A first install waits until it times out",
		Remedy: "Make the target a hook with a lower weight, or run the hook later",
		Run: func(p *Pass) {
			for _, r := range p.Resources {
				if phase := p.turnOf(r).phase; phase == beforeRelease || phase == afterRelease {
					reportLateTargets(p, r)
				}
			}
		},
	}
}

// phase is a part of a first install.
type phase int

const (
	withCRDs phase = iota
	beforeRelease
	withRelease
	afterRelease
	notAtInstall
)

// turn says when a first install makes a resource.
type turn struct {
	phase  phase
	weight int
	// name is set where the deployer makes hooks of one weight in the order of their names, and waits for each.
	name string
}

func (t turn) isBefore(other turn) bool {
	return cmp.Or(cmp.Compare(t.phase, other.phase), cmp.Compare(t.weight, other.weight),
		cmp.Compare(t.name, other.name)) < 0
}

func (in *Inspection) turnOf(r *Resource) turn {
	annotations, events := r.Get("metadata", "annotations"), chart.HookEvents(r.Item)
	t := turn{phase: withRelease}
	weight := tree.Text(annotations, "helm.sh/hook-weight")
	switch role := in.Result.Role(r.Item); {
	case role == model.InCRDsDir && isRelease(r.Bundle):
		return turn{phase: withCRDs}
	case isRelease(r.Bundle):
		t.name = r.ID.Name
	case tree.Get(annotations, argoHook) != nil:
		events = strings.Split(strings.ReplaceAll(tree.Text(annotations, argoHook), " ", ""), ",")
		weight = tree.Text(annotations, "argocd.argoproj.io/sync-wave")
	case !runsHooks(r, role):
		events = nil
	}
	has := func(names ...string) bool {
		return slices.ContainsFunc(names, func(name string) bool { return slices.Contains(events, name) })
	}
	switch {
	case events == nil || has("Sync"):
		return turn{phase: withRelease}
	case has("pre-install", "PreSync"):
		t.phase = beforeRelease
	case has("post-install", "PostSync"):
		t.phase = afterRelease
	default:
		t.phase = notAtInstall
	}
	t.weight, _ = strconv.Atoi(weight) // what is no number counts as 0
	return t
}

// runsHooks reports whether a deployer other than Helm may honour the Helm hook that r is.
func runsHooks(r *Resource, role model.Role) bool {
	if !r.Bundle.Lifecycle.IsKnown() {
		return r.Bundle.Style != model.Kustomize
	}
	_, does := r.Bundle.Lifecycle.Does(model.Runs|model.Untracked, r.Item, role)
	return does
}

func reportLateTargets(p *Pass, hook *Resource) {
	t, own := p.targets(), p.turnOf(hook)
	said := map[finding.ID]bool{}
	report := func(path string, wanted finding.ID, makers []*Resource) {
		isInTime := func(maker *Resource) bool {
			return maker == nil || maker.Bundle != hook.Bundle || !own.isBefore(p.turnOf(maker))
		}
		if len(makers) == 0 || slices.ContainsFunc(makers, isInTime) || said[wanted] {
			return
		}
		said[wanted] = true
		found := p.AtPath(hook, tree.Path(path), "this hook needs the %s %q, which a first install %s",
			wanted.Kind, wanted.Name, whyLate(own, p.turnOf(makers[0])))
		if found.Target = wanted; !isRelease(hook.Bundle) && !hook.Bundle.Lifecycle.IsKnown() {
			found.Severity = finding.Warning
		}
		p.Report(found)
	}
	if hook.Namespace != hook.Bundle.Namespace && hook.Bundle.Namespace != "" { // the deployer may make its own
		wanted := finding.ID{Kind: "Namespace", Name: hook.Namespace}
		var makers []*Resource
		for _, item := range t.byID[wanted] {
			makers = append(makers, p.byItem()[item])
		}
		report("metadata.namespace", wanted, makers)
	}
	if !hook.Is("batch", "Job") && !hook.Is("", "Pod") { // only for these does the deployer wait
		return
	}
	for _, need := range t.needsOf[hook.Item] {
		wanted, required := t.wantedBy(need)
		// Without its pull Secret, a pod still gets a public image.
		if !required || strings.Contains(need.Path, "imagePullSecrets") || madeByKubernetes(wanted) {
			continue
		}
		var makers []*Resource
		for _, item := range t.resolve(hook.Item, need, wanted) {
			makers = append(makers, cmp.Or(p.byItem()[item], t.makerOf[item]))
		}
		report(need.Path, wanted, makers)
	}
}

func whyLate(hook, target turn) string {
	switch {
	case target.phase == notAtInstall:
		return "does not make"
	case target.phase == hook.phase && target.weight == hook.weight:
		return "makes after it, since hooks of one weight run in the order of their names"
	case target.phase == hook.phase:
		return "makes after it, since that has a higher weight"
	default:
		return "makes only after it"
	}
}
