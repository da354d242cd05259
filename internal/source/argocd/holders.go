package argocd

import (
	"bytes"
	"maps"
	"path"
	"regexp"
	"slices"
	"strings"

	"sigs.k8s.io/kustomize/kyaml/yaml"

	"github.com/strata-krm/strata/internal/build"
	"github.com/strata-krm/strata/internal/build/remotecache"
	"github.com/strata-krm/strata/internal/finding"
	"github.com/strata-krm/strata/internal/kube/manifest"
	"github.com/strata-krm/strata/internal/model"
	"github.com/strata-krm/strata/internal/source"
	"github.com/strata-krm/strata/internal/sys/folder"
	"github.com/strata-krm/strata/internal/sys/parallel"
	"github.com/strata-krm/strata/internal/yaml/tree"
	"github.com/strata-krm/strata/internal/yaml/yamlio"
)

// holder is a file, a kustomization or a chart that builds to Applications or sets.
type holder struct {
	*folder.Entry
	ids []finding.ID
	// deploys has a glob for each directory that they name, and urls the addresses at which those are found here.
	deploys, urls []string
	destinations  []destination
	// readsClusters is set if a generator does.
	readsClusters bool
}

// fails reports whether the holder cannot be built, or not before a fetch.
func (h holder) fails() bool { return len(h.ids) == 0 }

// holdersIn builds each likely holder, since a patch or a template may be what sets an Application's path.
func holdersIn(scan *source.Scan) []holder {
	options := build.Options{Budget: &yamlio.Budget{}, Charts: remotecache.None(""), Unrestricted: true}
	w := &walk{settings: &settings{}, reader: &reader{Repository: source.Repository{Folder: scan.Folder}}}
	builder, names := build.NewBuilder(scan.Folder, options), likelyHolders(scan)
	holders := make([]holder, len(names))
	parallel.Each(len(names), func(i int) {
		h := holder{Entry: scan.Folder.Find(names[i])}
		step, style, err := w.rootStep(h.Entry, "argocd")
		if err != nil {
			return
		}
		output := builder.Build(&build.Inputs{Dir: ".", Steps: []build.Step{step}}, build.Surroundings{})
		for _, item := range output.Items {
			if id := manifest.IDOf(item); isDeployer(id) && !isTemplate(item) {
				h.ids = append(h.ids, finding.ID{Kind: id.Kind, Name: id.Name})
				h.read(scan.Folder, tree.Get(item.YNode(), "spec"))
				h.destinations = append(h.destinations, destinationsOf(item.YNode(), scan.Folder)...)
			}
		}
		mayHold := style == model.Kustomize || style == model.Helm && wrapsAppsChart(scan.Folder, h.Path)
		if len(h.ids) > 0 || output.Err != nil && mayHold { // check then says why it fails
			holders[i] = h
		}
	})
	return slices.DeleteFunc(holders, func(h holder) bool { return h.Entry == nil })
}

// isTemplate reports whether another tool, such as Terraform or envsubst, has yet to fill in an Application's repository.
func isTemplate(item *yaml.RNode) bool {
	return slices.ContainsFunc(sourcesIn(tree.Get(item.YNode(), "spec")), func(s *yaml.Node) bool {
		return strings.Contains(tree.Text(s, "repoURL"), "${")
	})
}

func sourcesIn(spec *yaml.Node) []*yaml.Node {
	return append(slices.Clip(tree.Items(spec, "sources")), tree.Get(spec, "source"))
}

var deployerInText = regexp.MustCompile(`(?m)^kind: *"?Application(Set)?"?\s*$`)

var appsChartInText = regexp.MustCompile(`(?m)^[ -]+name: *["']?argocd-apps["']?\s*(#.*)?$`)

// wrapsAppsChart reports whether a chart depends on argocd-apps, which makes Applications and sets of its values.
func wrapsAppsChart(files *folder.Folder, dir string) bool {
	text, _ := files.Read(files.Find(path.Join(dir, build.ChartFile)))
	return appsChartInText.Match(text)
}

func likelyHolders(scan *source.Scan) []string {
	names := map[string]bool{}
	for _, file := range scan.Holding(build.ChartFile) {
		dir := path.Dir(file.Path)
		names[dir] = wrapsAppsChart(scan.Folder, dir)
		for _, name := range filesAt(scan.Folder, path.Join(dir, "templates/**")) {
			text, _ := scan.Folder.Read(scan.Folder.Find(name))
			if bytes.Contains(text, []byte(group)) && deployerInText.Match(text) {
				names[dir] = true
			}
		}
	}
	for dir, kustomization := range scan.Kustomizations {
		makesApps := func(chart *yaml.Node) bool { return strings.HasPrefix(tree.Text(chart, "name"), "argocd-app") }
		if slices.ContainsFunc(tree.Items(kustomization, "helmCharts"), makesApps) {
			names[dir] = !scan.IsIncluded(dir)
			for _, top := range scan.TopsOf(dir) {
				names[top] = true
			}
		}
	}
	for _, found := range scan.Find(group) {
		if !isDeployer(found.ID) {
			continue
		}
		for _, dir := range scan.TopsOf(found.Path) {
			names[dir] = tree.Text(scan.Kustomizations[dir], "kind") != "Component"
		}
		// A file that a kustomization passes over is a patch, or is not in use.
		_, isBeside := scan.Kustomizations[path.Dir(found.Path)]
		chart, _, _ := strings.Cut(found.Path, "/templates/")
		spec := tree.Get(found.Item.YNode(), "spec")
		isWhole := tree.Get(spec, "destination") != nil || tree.Get(spec, "generators") != nil
		names[found.Path] = names[found.Path] || isWhole && !scan.IsIncluded(found.Path) && !isBeside && !names[chart]
	}
	maps.DeleteFunc(names, func(_ string, isLikely bool) bool { return !isLikely })
	return slices.SortedFunc(maps.Keys(names), source.ComparePaths)
}

var placeholder = regexp.MustCompile(`\{\{.*?\}\}`)

// read notes what the spec of an Application or a set names. A set's paths become globs, since its clusters are not known.
func (h *holder) read(files *folder.Folder, spec *yaml.Node) {
	generators := tree.Get(spec, "generators")
	if generators != nil {
		spec = tree.Get(spec, "template", "spec")
	}
	tree.Walk(generators, func(n *yaml.Node) { h.readsClusters = h.readsClusters || tree.Get(n, "clusters") != nil })
	for _, s := range sourcesIn(spec) {
		if tree.Text(s, "path") == "" {
			continue
		}
		for _, pattern := range pathsOf(tree.Text(s, "path"), generators) {
			dirs, _, _ := files.Glob(pattern)
			if len(dirs) > 0 && pattern != "." && !strings.Contains(tree.Text(s, "repoURL"), "{{") {
				h.urls = append(h.urls, tree.Text(s, "repoURL"))
			}
			if tree.IsTrue(s, "directory", "recurse") {
				pattern = path.Join(pattern, "**")
			}
			h.deploys = append(h.deploys, pattern)
		}
	}
}

// pathsOf returns globs for a path. A placeholder at its start stands for any of the generators' texts that has a /,
// such as the pattern of a git generator, and any other for a segment.
func pathsOf(written string, generators *yaml.Node) (patterns []string) {
	if !strings.HasPrefix(written, "{{") {
		return []string{folder.FromRoot(placeholder.ReplaceAllString(written, "*"))}
	}
	_, rest, _ := strings.Cut(written, "}}")
	tree.Walk(generators, func(n *yaml.Node) {
		if start := n.Value; strings.Contains(start, "/") || start == "*" {
			if path.Ext(start) != "" { // the pattern of files, whose rows name their directory
				start = path.Dir(start)
			}
			patterns = append(patterns, folder.FromRoot(placeholder.ReplaceAllString(start+rest, "*")))
			if last := strings.LastIndex(rest, "/{{"); last >= 0 { // the last parameter may be empty
				patterns = append(patterns, folder.FromRoot(placeholder.ReplaceAllString(start+rest[:last], "*")))
			}
		}
	})
	return patterns
}
