package overlay

import (
	"cmp"
	"errors"
	"maps"
	"path"
	"slices"
	"strings"

	"k8s.io/apimachinery/pkg/util/validation"
	"sigs.k8s.io/kustomize/kyaml/yaml"

	"github.com/strata-krm/strata/filters"
	"github.com/strata-krm/strata/internal/finding"
	"github.com/strata-krm/strata/internal/krm/fleetapi"
	"github.com/strata-krm/strata/internal/kube/backref"
	"github.com/strata-krm/strata/internal/yaml/structs"
	"github.com/strata-krm/strata/scope"
)

// Filter applies the overlays of one bundle.
type Filter struct {
	// Dir is the bundle's directory in the items' paths. Empty means the root.
	Dir string
	// Files holds the overlays' files, and may hold the bundle's own, by their paths inside Dir.
	// A file of the bundle's own tells which items came from it when the items do not say.
	Files map[string]File
	// Overlays are applied in order.
	Overlays []Name
	// Applied lists files inside Dir that the overlays have changed already, and that are left as they are.
	Applied []string
	// Namespace moves every resource, and refuses a cluster-scoped one.
	Namespace string
	// DefaultNamespace is given to namespaced resources that have none.
	DefaultNamespace string
	// Definitions are CustomResourceDefinitions beyond the items, which tell the cluster-scoped kinds.
	Definitions []*yaml.RNode
	// Installation says where the resources will be installed, for the references that follow a patched name.
	Installation backref.Installation
	// Neighbours are resources around the Scope. One that refers to a name which a patch changes is refused.
	Neighbours []*yaml.RNode
	// Fleet asks for a warning wherever Fleet would deploy something else.
	Fleet bool
	// NameReference adds rules for the references that follow a patched name.
	NameReference backref.NbrSlice

	// Scope limits the items that the filter sees.
	Scope scope.Scope
	// Source is the place of these settings, for messages.
	Source filters.Source
	// Record receives what the filter did. It may be nil.
	Record *filters.Record
}

// Name selects an overlay.
type Name struct {
	// Name is the overlay's folder below overlays/.
	Name string
	// Source is where it was selected.
	Source filters.Source
}

// File is a file of a bundle.
type File struct {
	// Text is its content, unless Documents is set.
	Text []byte
	// Documents is its content when a host has parsed it. The filter does not change them.
	Documents []*yaml.RNode
	// Source names it in messages. By default that is its path.
	Source filters.Source
}

const overlaysDir = "overlays/"

// Validate refuses a namespace that Kubernetes would.
func (f Filter) Validate() error {
	var faults []error
	for _, setting := range [][2]string{{"namespace", f.Namespace}, {"defaultNamespace", f.DefaultNamespace}} {
		if field, value := setting[0], setting[1]; value != "" && len(validation.IsDNS1123Label(value)) > 0 {
			faults = append(faults, f.Source.Messagef(filters.ID{}, field,
				"%q is not a namespace: it takes at most 63 lower-case letters, digits and inner dashes", value))
		}
	}
	return errors.Join(faults...)
}

// Filter applies the overlays, then the namespaces, and then makes references follow the names that patches changed.
func (f Filter) Filter(items []*yaml.RNode) ([]*yaml.RNode, error) {
	f.Record, f.Dir = cmp.Or(f.Record, &filters.Record{}), path.Clean(f.Dir)
	if err := errors.Join(f.Validate(), f.Record.Admit(items)); err != nil {
		return nil, err
	}
	b := newBundle(f, items)
	names := slices.Sorted(maps.Keys(f.Files))
	faults := []error{b.placeOwnFiles(names)}
	for _, overlay := range f.Overlays {
		faults = append(faults, b.apply(overlay, names))
	}
	if err := errors.Join(faults...); err != nil {
		return nil, err
	}
	items = b.result()
	if err := f.writeNamespaces(items); err != nil {
		return nil, err
	}
	if err := b.followNames(items); err != nil {
		return nil, err
	}
	return items, nil
}

// apply runs one overlay: its replacements, then its patches. names are the keys of Files, sorted.
func (b *bundle) apply(overlay Name, names []string) error {
	prefix := overlaysDir + path.Clean(overlay.Name) + "/"
	own := fleetapi.NamesBelow(names, prefix)
	if len(own) == 0 {
		return b.Record.Mistake(cmp.Or(overlay.Source, b.Source).Messagef(filters.ID{}, "",
			"overlay %q has no files in %s, which Fleet would ignore; %s",
			overlay.Name, path.Join(b.Dir, overlaysDir),
			structs.Suggest(overlay.Name, overlayNames(names))).WithCode(finding.MissingOverlay))
	}

	var faults []error
	replaced := map[string]bool{}
	for _, patches := range []bool{false, true} {
		for _, name := range own {
			target, isPatch := fleetapi.TargetOf(strings.TrimPrefix(name, prefix))
			if isPatch != patches || !fleetapi.MayHoldManifests(name) || b.applied[target] {
				continue
			}
			layer, err := b.read(overlay.Name, name, target)
			switch {
			case err != nil:
			case isPatch:
				if replaced[target] {
					b.warnOfFleet(layer.source, "",
						"replace and patch %s in random order, and may lose this patch", target)
				}
				err = b.patch(layer)
			default:
				replaced[target] = true
				err = b.replace(layer)
			}
			faults = append(faults, err)
		}
	}
	return errors.Join(faults...)
}

func overlayNames(files []string) []string {
	var names []string
	for _, file := range files {
		if inside, found := strings.CutPrefix(file, overlaysDir); found {
			if name, _, isFolder := strings.Cut(inside, "/"); isFolder {
				names = append(names, name)
			}
		}
	}
	return names
}
