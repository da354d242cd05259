package cli

import (
	"cmp"
	"errors"
	"fmt"
	"io/fs"
	"os"
	"path"
	"path/filepath"
	"slices"
	"strings"

	"sigs.k8s.io/kustomize/kyaml/yaml"

	"github.com/strata-krm/strata/filters"
	"github.com/strata-krm/strata/internal/build/chart"
	"github.com/strata-krm/strata/internal/build/kustomize"
	"github.com/strata-krm/strata/internal/finding"
	"github.com/strata-krm/strata/internal/krm/fleetapi"
	"github.com/strata-krm/strata/internal/kube/manifest"
	"github.com/strata-krm/strata/internal/model"
	"github.com/strata-krm/strata/internal/project"
	"github.com/strata-krm/strata/internal/yaml/yamlio"
)

// readInventory reads --clusters. It also returns those of its files that lie in dir and are not to be rendered.
func (f *repoFlags) readInventory(dir string, budget *yamlio.Budget) (_ fleetapi.Inventory, skip []string, err error) {
	var reader fleetapi.InventoryReader
	err = f.eachFile(f.clusters, budget, func(name string, documents []*yaml.Node) error {
		before := reader.Clusters()
		err := reader.Add(f.shown(name), documents)
		for _, inside := range pathsInside(dir, name) {
			// Fleet often deploys its own GitRepos, from a bundle of the same repository.
			if reader.Clusters() > before || !isInBundleBelow(dir, inside) {
				skip = append(skip, inside)
			}
		}
		return err
	})
	inventory := reader.Inventory()
	if err == nil && len(f.clusters) > 0 && len(inventory.Clusters) == 0 &&
		(f.sourceFlag() == "" || len(inventory.Objects)+len(inventory.GitRepos) == 0) {
		text := "there is no Cluster in this file"
		if len(f.clusters) > 1 || !isFile(f.clusters[0]) {
			text = "there is no Cluster here; `kubectl get clusters.fleet.cattle.io -A -o yaml` prints them"
		}
		err = f.clustersSource().Messagef(filters.ID{}, "", "%s", text)
	}
	for _, cluster := range inventory.Clusters {
		if fault := chart.CheckKubeVersion(cluster.KubeVersion()); fault != nil {
			err = errors.Join(err, filters.Source{File: cluster.File, Line: cluster.Line}.Messagef(filters.ID{},
				"metadata.annotations", "%s %q is %v", model.KubeVersionAnnotation, cluster.KubeVersion(), fault))
		}
	}
	return inventory, skip, err
}

// isInBundleBelow reports whether a fleet.yaml stands on the way from dir, itself aside, down to one of its files.
func isInBundleBelow(dir, name string) bool {
	for name = path.Dir(name); name != "."; name = path.Dir(name) {
		if isFile(filepath.Join(dir, name, "fleet.yaml")) || isFile(filepath.Join(dir, name, "fleet.yml")) {
			return true
		}
	}
	return false
}

// clustersSource names where the clusters come from.
func (f *repoFlags) clustersSource() filters.Source {
	switch {
	case f.hasProject && !f.gives(cmp.Or(f.sourceFlag(), "clusters")):
		return filters.Source{File: project.FileName}
	case f.sourceFlag() != "":
		return filters.Source{Stream: "--" + f.sourceFlag()}
	case len(f.clusters) == 1:
		return filters.Source{File: f.shown(f.clusters[0])}
	default:
		return filters.Source{Stream: "--clusters"}
	}
}

func (f *repoFlags) readConfigs(budget *yamlio.Budget) ([]*yaml.RNode, error) {
	if f.config == "" {
		return nil, nil
	}
	documents, err := readDocuments(f.config, budget)
	if err != nil {
		return nil, f.locate(f.config, err)
	}
	configs, err := manifest.Unpack(documents)
	if len(documents) == 0 {
		err = errors.New("there is no config in this file")
	}
	return configs, f.locate(f.config, err)
}

// readBesideConfig reads an inventory that --config names, from that file's directory.
func (f *repoFlags) readBesideConfig(name string) ([]byte, filters.Source, error) {
	dir := filepath.Dir(f.config)
	source := filters.Source{File: f.shown(filepath.Join(dir, name))}
	file, err := os.OpenInRoot(dir, name)
	if err != nil {
		return nil, source, fmt.Errorf("%s: %w", source, withoutPath(err))
	}
	defer file.Close()
	text, err := new(yamlio.Budget).ReadAll(file)
	return text, source, err
}

// locate places each fault of err in a file that a flag names.
func (f *repoFlags) locate(name string, err error) error {
	var faults []error
	for _, fault := range finding.Split(err) {
		fault.Source.File = f.shown(name)
		faults = append(faults, fault)
	}
	return errors.Join(faults...)
}

// eachFile hands read the documents of each file among paths, and of each manifest below a directory among them.
func (f *repoFlags) eachFile(paths []string, budget *yamlio.Budget, read func(string, []*yaml.Node) error) error {
	var faults []error
	for _, given := range paths {
		names, err := filesAt(given)
		faults = append(faults, f.locate(given, withoutPath(err)))
		for _, name := range names {
			documents, err := readDocuments(name, budget)
			if err == nil {
				err = read(name, documents)
			}
			if faults = append(faults, f.locate(name, err)); budget.InputSpent() {
				return errors.Join(faults...)
			}
		}
	}
	return errors.Join(faults...)
}

// filesAt returns a file itself, or the manifests at any depth of a directory, less hidden ones.
func filesAt(given string) (names []string, err error) {
	if info, err := os.Stat(given); err != nil || !info.IsDir() {
		return []string{given}, nil //nolint:nilerr // reading it reports the fault
	}
	err = fs.WalkDir(os.DirFS(given), ".", func(name string, entry fs.DirEntry, err error) error {
		switch base := path.Base(name); {
		case err != nil || name == ".":
			return err
		case strings.HasPrefix(base, ".") && entry.IsDir():
			return fs.SkipDir
		case strings.HasPrefix(base, ".") || entry.IsDir() || !fleetapi.MayHoldManifests(base):
		case !fleetapi.IsConfigFile(base) && !slices.Contains(kustomize.FileNames(), base):
			names = append(names, filepath.Join(given, name))
		}
		return nil
	})
	return names, err
}

// readDocuments parses a file that the user named.
func readDocuments(name string, budget *yamlio.Budget) ([]*yaml.Node, error) {
	source := filters.Source{File: name}
	if info, err := os.Stat(name); err == nil && info.IsDir() {
		return nil, source.Messagef(filters.ID{}, "",
			"is a directory; name one file, which may hold several documents with --- between them")
	}
	var text []byte
	file, err := os.Open(name)
	if err == nil {
		defer file.Close()
		text, err = budget.ReadAll(file)
	}
	var documents []*yaml.Node
	if err == nil {
		documents, err = budget.Parse(text)
	}
	return documents, source.Locate(filters.ID{}, withoutPath(err))
}

func withoutPath(err error) error {
	if cause, ok := errors.AsType[*fs.PathError](err); ok {
		return cause.Err
	}
	return err
}
