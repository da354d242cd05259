package chart

import (
	"slices"
	"strings"

	"sigs.k8s.io/kustomize/kyaml/yaml"

	"github.com/strata-krm/strata/internal/yaml/tree"
)

// HookAnnotation makes a resource a hook, and lists the events at which Helm runs it.
const HookAnnotation = "helm.sh/hook"

// KnownHooks lists the events that Helm knows.
func KnownHooks() []string {
	return []string{
		"pre-install", "post-install", "pre-upgrade", "post-upgrade",
		"pre-delete", "post-delete", "pre-rollback", "post-rollback", "test", "test-success",
	}
}

// HookEvents returns the events of a hook, sorted, or nil for an ordinary resource.
func HookEvents(item *yaml.RNode) []string {
	annotation := tree.Get(item.YNode(), "metadata", "annotations", HookAnnotation)
	if annotation == nil {
		return nil
	}
	events := strings.Split(strings.ToLower(tree.Text(annotation)), ",")
	for i, event := range events {
		events[i] = strings.TrimSpace(event)
	}
	slices.Sort(events)
	return events
}

// UnknownHook returns an event of a hook that Helm does not know, for which it leaves the resource out.
func UnknownHook(item *yaml.RNode) (event string, found bool) {
	for _, event := range HookEvents(item) {
		if !slices.Contains(KnownHooks(), event) {
			return event, true
		}
	}
	return "", false
}

// RemovalHook returns the events of a hook that Helm runs only to delete or roll back a release, or "".
func RemovalHook(item *yaml.RNode) string {
	events := HookEvents(item)
	for _, event := range events {
		if !strings.HasSuffix(event, "-delete") && !strings.HasSuffix(event, "-rollback") {
			return ""
		}
	}
	return strings.Join(events, ",")
}
