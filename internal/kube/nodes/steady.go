package nodes

import (
	"errors"
	"fmt"
	"maps"
	"slices"
	"strings"

	corev1 "k8s.io/api/core/v1"
	"k8s.io/apimachinery/pkg/util/validation"
	"sigs.k8s.io/kustomize/kyaml/yaml"

	"github.com/strata-krm/strata/filters"
)

// CommandsAdvice heads a list of Review.Commands.
const CommandsAdvice = "Once this is applied, run these in turn, and let the new pods get ready after each"

// labelCommands takes each steady label from the hosts that a DaemonSet
// with that key overrides, and gives it to the other nodes that run one.
func (s *Set) labelCommands(outcomes []*Outcome) ([]string, error) {
	byKey := map[string][]*Outcome{}
	for _, o := range outcomes {
		if key := o.Split.SteadyLabel; key != "" {
			byKey[key] = append(byKey[key], o)
		}
	}
	var commands []string
	var faults []error
	for _, key := range slices.Sorted(maps.Keys(byKey)) {
		overridden, running, size := map[*corev1.Node]bool{}, map[*corev1.Node]bool{}, max(len(s.all), 1)
		for _, o := range byKey[key] {
			for node, choice := range o.choices {
				overridden[node] = overridden[node] || choice.HeldBack != nil || slices.ContainsFunc(choice.Won, isHost)
				running[node] = running[node] || o.runs(node)
			}
			size = min(size, o.maxUnavailable())
		}
		take := those(s.all, func(node *corev1.Node) bool { return overridden[node] && hasLabel(node, key) })
		give := those(s.all, func(node *corev1.Node) bool {
			return !overridden[node] && running[node] && !hasLabel(node, key)
		})
		commands = slices.Concat(commands, inBatches(take, size, key+"-"), inBatches(give, size, key+"=true"))
		faults = append(faults, checkNames(slices.Concat(take, give)))
	}
	if err := errors.Join(faults...); err != nil {
		return nil, err
	}
	return commands, nil
}

// maxUnavailable returns how many pods the DaemonSet may lack in an update. Kubernetes
// does not hold a change of labels to that, so it is the size of a batch.
func (o *Outcome) maxUnavailable() int {
	pods := 0
	for _, nodes := range o.Running {
		pods += len(nodes)
	}
	return max(unavailable(o.Base, pods), 1)
}

func inBatches(nodes []*corev1.Node, size int, change string) []string {
	var commands []string
	for batch := range slices.Chunk(Names(nodes), size) {
		commands = append(commands, "kubectl label node "+strings.Join(batch, " ")+" "+change)
	}
	return commands
}

// checkNames keeps out of a command what a shell or kubectl could take for more than a name.
func checkNames(nodes []*corev1.Node) error {
	var faults []error
	for _, node := range nodes {
		if len(validation.IsDNS1123Subdomain(node.Name)) > 0 {
			faults = append(faults, fmt.Errorf(
				"--nodes: %q cannot be the name of a node, so no command can label it; "+
					"give what `kubectl get nodes -o yaml` prints",
				node.Name))
		}
	}
	return errors.Join(faults...)
}

// LabelNote says what a change asks of the nodes' steady labels.
type LabelNote struct {
	// Base is the default DaemonSet after the change or, if it has no overrides then, before it.
	Base *yaml.RNode
	Text string
}

// steadyHosts is the host entries of all the DaemonSets that have one steady label.
type steadyHosts struct {
	base  *yaml.RNode // the first of the DaemonSets
	hosts map[string]steadyHost
}

type steadyHost struct {
	base  *yaml.RNode
	entry *filters.Entry
}

func steadyHostsOf(record *filters.Record) map[string]steadyHosts {
	byKey := map[string]steadyHosts{}
	if record == nil {
		return byKey
	}
	for _, v := range record.Variants {
		key := v.Split.SteadyLabel
		if key == "" || v.Item != v.Base {
			continue
		}
		if _, known := byKey[key]; !known {
			byKey[key] = steadyHosts{v.Base, map[string]steadyHost{}}
		}
		for _, entry := range v.Split.Entries {
			if isHost(entry) {
				byKey[key].hosts[entry.Host] = steadyHost{v.Base, entry}
			}
		}
	}
	return byKey
}

// LabelNotes compares two runs, either of which may be nil. It needs no nodes.
func LabelNotes(old, current *filters.Record) []LabelNote {
	var notes []LabelNote
	before, after := steadyHostsOf(old), steadyHostsOf(current)
	for _, key := range slices.Sorted(maps.Keys(after)) {
		for _, host := range after[key].notIn(before[key]) {
			notes = append(notes, LabelNote{host.base, fmt.Sprintf(
				"the new host %s gets its override only when it loses its label; after applying, run: %s",
				host.entry.Host, host.command(key+"-"))})
		}
		for _, host := range before[key].notIn(after[key]) {
			notes = append(notes, LabelNote{after[key].base, fmt.Sprintf(
				"the former host %s restarts once, not twice, if it gets its label first; before applying, run: %s",
				host.entry.Host, host.command(key+"=true"))})
		}
	}
	for _, key := range slices.Sorted(maps.Keys(before)) {
		if _, kept := after[key]; !kept {
			notes = append(notes, LabelNote{before[key].base, fmt.Sprintf(
				"all nodes with the label %s lose this pod at once; before applying, remove the label in batches",
				key)})
		}
	}
	return notes
}

func (s steadyHosts) notIn(other steadyHosts) []steadyHost {
	var hosts []steadyHost
	for _, name := range slices.Sorted(maps.Keys(s.hosts)) {
		if _, found := other.hosts[name]; !found {
			hosts = append(hosts, s.hosts[name])
		}
	}
	return hosts
}

// command needs no quotes, since the filter has refused a host or a key that is not valid.
func (h steadyHost) command(change string) string {
	if len(h.entry.Requirements) == 0 {
		return fmt.Sprintf("kubectl label node %s %s", h.entry.Host, change)
	}
	return fmt.Sprintf("kubectl label node -l %s=%s %s", corev1.LabelHostname, h.entry.Host, change)
}
