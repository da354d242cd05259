package host

import (
	"slices"
	"strings"

	"sigs.k8s.io/kustomize/kyaml/yaml"

	"github.com/strata-krm/strata/internal/kube/manifest"
	"github.com/strata-krm/strata/internal/yaml/tree"
	"github.com/strata-krm/strata/internal/yaml/yamlio"
)

// What kustomize notes of the changes that it has made or will make to a name.
const (
	NeedsHashSuffix = internal + "needsHashSuffix"
	Prefixes        = internal + "prefixes"
	Suffixes        = internal + "suffixes"
)

const (
	kustomizeID        = "kustomize.config.k8s.io/id"
	previousNames      = internal + "previousNames"
	previousNamespaces = internal + "previousNamespaces"
	previousKinds      = internal + "previousKinds"
)

// FromKustomizeBuild reports whether `kustomize build` sent item to a transformer.
func FromKustomizeBuild(item *yaml.RNode) bool { return Annotation(item, kustomizeID) != "" }

// KustomizeOrigin returns the file that item came from and, for a generated item, the
// kustomization that made it. kustomize tells them only if buildMetadata asks for it.
func KustomizeOrigin(item *yaml.RNode) (file, configuredIn string) {
	text := Annotation(item, legacy+"origin")
	if text == "" {
		return "", ""
	}
	documents, err := yamlio.Parse([]byte(text))
	if err != nil || len(documents) == 0 {
		return "", ""
	}
	return tree.Text(documents[0], "path"), tree.Text(documents[0], "configuredIn")
}

// PreviousID is an identity that an item had earlier in a kustomize build.
// Its Namespace is "default" if it had none.
type PreviousID struct{ Kind, Namespace, Name string }

// History returns the earlier identities of item, oldest first. References and
// users' configuration still use them, since kustomize mends references last.
func History(item *yaml.RNode) []PreviousID {
	if Annotation(item, previousNames) == "" {
		return nil
	}
	names := strings.Split(Annotation(item, previousNames), ",")
	namespaces := strings.Split(Annotation(item, previousNamespaces), ",")
	kinds := strings.Split(Annotation(item, previousKinds), ",")
	var history []PreviousID
	for i := range min(len(names), len(namespaces), len(kinds)) {
		history = append(history, PreviousID{Kind: kinds[i], Namespace: namespaces[i], Name: names[i]})
	}
	return history
}

// SetHistory replaces the earlier identities of item. kustomize panics unless its three lists agree in length.
func SetHistory(item *yaml.RNode, history []PreviousID) {
	if len(history) == 0 {
		DeleteAnnotations(item, func(key string) bool {
			return key == previousNames || key == previousNamespaces || key == previousKinds
		})
		return
	}
	var names, namespaces, kinds []string
	for _, id := range history {
		names, namespaces, kinds = append(names, id.Name), append(namespaces, id.Namespace), append(kinds, id.Kind)
	}
	SetAnnotation(item, previousNames, strings.Join(names, ","))
	SetAnnotation(item, previousNamespaces, strings.Join(namespaces, ","))
	SetAnnotation(item, previousKinds, strings.Join(kinds, ","))
}

// Names returns the name of item and then those it had earlier, each once.
func Names(item *yaml.RNode) []string {
	names := []string{manifest.Name(item)}
	for _, id := range History(item) {
		if !slices.Contains(names, id.Name) {
			names = append(names, id.Name)
		}
	}
	return names
}
