package rules

import (
	"cmp"
	"fmt"
	"maps"
	"slices"
	"sync"

	"k8s.io/apimachinery/pkg/labels"
	"sigs.k8s.io/kustomize/kyaml/yaml"

	"github.com/strata-krm/strata/internal/finding"
	"github.com/strata-krm/strata/internal/render"
	"github.com/strata-krm/strata/internal/yaml/tree"
)

func selectsNoPod() Rule {
	return Rule{
		Code: "selects-no-pod", Severity: finding.Warning,
		Doc: "A Service selects no pod, and a workload nearly matches: it has the same name; or lacks one " +
			"label; or is in another namespace; or has the Service's ports and no Service of its own",
		Remedy: "Make the selector and the labels of the pod template agree",
		Run: func(p *Pass) {
			search := podSearch{
				p, map[finding.ID]finding.Names{}, sync.OnceValue(p.relabelledNamespaces), sync.OnceValue(p.unserved),
			}
			for _, r := range p.Resources {
				if !r.Is("", "Service") {
					continue
				}
				selector := selectorOf(r)
				if len(selector) > 0 && len(p.pods().selectedBy(selector, r.Namespace)) == 0 &&
					!isFilledIn(selector.String()) {
					search.explain(r, selector)
				}
			}
		},
	}
}

// podSearch looks for the workload that a Service was meant to select.
type podSearch struct {
	*Pass
	// values has those that the pods of a Namespace have for the label Name.
	values     map[finding.ID]finding.Names
	relabelled func() map[string]bool
	unservedIn func() map[home][]*Resource
}

func (s podSearch) explain(service *Resource, selector labels.Set) {
	report := func(meant, format string, args ...any) {
		found := s.AtPath(service, "spec.selector", "no pod has the labels %s", selector)
		found.Text += "; " + fmt.Sprintf(format, args...)
		s.Report(found.Suggesting(meant))
	}
	pods := s.pods()
	namesakes := pods.byName[finding.ID{Namespace: service.Namespace, Name: service.ID.Name}]
	alike := slices.Concat(namesakes, pods.alike(selector, service.Namespace), s.withSlip(selector, service.Namespace))
	for _, workload := range alike {
		if key, meant := slipIn(selector, pods.labelsOf[workload]); meant != "" {
			report(meant, "those of %s differ only in %s", shortName(workload), key)
			return
		}
	}
	if s.MayBeUnrendered(service.Namespace) || s.mayBeOperated(selector, service.Namespace) {
		return
	}
	for _, workload := range alike {
		has := pods.labelsOf[workload]
		wrong := differingKeys(selector, has)
		addedLater := !slices.ContainsFunc(wrong, has.Has) && len(wrong) < len(selector) &&
			(s.relabelled()[service.Namespace] || s.relabelled()[everyNamespace+service.Bundle.ID])
		if addedLater { // as the pods of a database mark their leader
			return
		}
	}
	unserved := s.unservedIn()[home{service.Bundle, service.Namespace}]
	unserved = slices.DeleteFunc(slices.Clone(unserved[:min(len(unserved), maxAlike)]), func(workload *Resource) bool {
		return !declaresPortsOf(workload, service)
	})
	likely := slices.Concat(namesakes, unserved)
	for _, workload := range slices.Concat(alike, unserved) {
		has := pods.labelsOf[workload]
		wrong := differingKeys(selector, has)
		if slices.Contains(likely, workload) || len(wrong) == 1 && len(selector) > 1 && workload.Bundle == service.Bundle {
			if has.Has(wrong[0]) {
				report("", "those of %s have %s=%s", shortName(workload), wrong[0], has[wrong[0]])
			} else {
				report("", "those of %s lack %s", shortName(workload), wrong[0])
			}
			return
		}
	}
	if elsewhere := pods.selectedBy(selector, ""); len(elsewhere) == 1 && elsewhere[0].Bundle == service.Bundle {
		report("", "those of %s have them, in the namespace %s", shortName(elsewhere[0]), elsewhere[0].Namespace)
	}
}

// home is a namespace of a bundle.
type home struct {
	bundle    *render.Bundle
	namespace string
}

// unserved returns the workloads that no Service selects.
func (in *Inspection) unserved() map[home][]*Resource {
	served, unserved := in.servicePorts(), map[home][]*Resource{}
	for _, r := range in.Deployed {
		if at := (home{r.Bundle, r.Namespace}); len(served[r]) == 0 && r.Pod() != nil {
			unserved[at] = append(unserved[at], r)
		}
	}
	return unserved
}

// declaresPortsOf reports whether a workload declares each port that a Service sends to.
func declaresPortsOf(workload, service *Resource) bool {
	ports := tree.Items(service.Get("spec", "ports"))
	return len(ports) > 0 && !slices.ContainsFunc(ports, func(port *yaml.Node) bool {
		return declaredPort(portsOf(workload.Pod()), targetOf(port)) == ""
	})
}

// shortName leaves the namespace out, so that one line of a template gives one text.
func shortName(r *Resource) string { return r.ID.Kind + "/" + r.ID.Name }

// withSlip returns the workloads that have the value, or the key, which a selector of one label is a slip of.
func (s podSearch) withSlip(selector labels.Set, namespace string) []*Resource {
	if len(selector) > 1 {
		return nil
	}
	if len(s.values) == 0 {
		all := map[finding.ID][]string{}
		for at := range s.pods().byLabel {
			place, keys := finding.ID{Namespace: at.namespace, Name: at.key}, finding.ID{Namespace: at.namespace}
			all[place], all[keys] = append(all[place], at.value), append(all[keys], at.key)
		}
		for place, values := range all {
			s.values[place] = finding.NamesOf(values)
		}
	}
	meant, in := labels.Set{}, cmp.Or(namespace, everyNamespace)
	for key, value := range selector {
		meant[key] = s.values[finding.ID{Namespace: in, Name: key}].Typo(value)
		meant[s.values[finding.ID{Namespace: in}].Typo(key)] = value
	}
	return s.pods().alike(meant, namespace)
}

func differingKeys(selector, has labels.Set) []string {
	return slices.DeleteFunc(slices.Sorted(maps.Keys(selector)), func(key string) bool {
		return has.Has(key) && has[key] == selector[key]
	})
}

// slipIn returns the one key in which a selector differs from some labels, if it does so by a slip, and what was meant.
func slipIn(selector, has labels.Set) (key, meant string) {
	wrong := differingKeys(selector, has)
	if len(wrong) != 1 {
		return "", ""
	}
	if key = wrong[0]; has.Has(key) {
		return key, finding.NamesOf([]string{has[key]}).Slip(selector[key])
	}
	if meant = finding.NamesOf(slices.Collect(maps.Keys(has))).Slip(key); has[meant] != selector[key] {
		return "", ""
	}
	return key, meant
}
