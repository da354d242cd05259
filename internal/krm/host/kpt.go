package host

import (
	"cmp"
	"path"
	"path/filepath"
	"strings"

	"sigs.k8s.io/kustomize/kyaml/yaml"

	"github.com/strata-krm/strata/internal/finding"
	"github.com/strata-krm/strata/internal/kube/manifest"
	"github.com/strata-krm/strata/internal/yaml/tree"
)

// Kptfile is the name of the file that makes a directory a kpt package.
const Kptfile = "Kptfile"

// IsKptFile reports whether item is one of kpt's own: a Kptfile or a ResourceGroup.
func IsKptFile(item *yaml.RNode) bool {
	return strings.HasPrefix(manifest.APIVersion(item), "kpt.dev/")
}

// PackageDirs maps each package-path annotation among items to a directory
// relative to the package that kpt is rendering, which holds all the others.
func PackageDirs(items []*yaml.RNode) map[string]string {
	dirs, root := map[string]string{}, ""
	for _, item := range items {
		if annotated := Annotation(item, PackagePath); annotated != "" && dirs[annotated] == "" {
			dir := path.Clean("/" + strings.ReplaceAll(annotated, `\`, "/"))
			if dirs[annotated] = dir; root == "" {
				root = dir
			}
			for root != "/" && !strings.HasPrefix(dir+"/", root+"/") {
				root = path.Dir(root)
			}
		}
	}
	for annotated, dir := range dirs {
		dirs[annotated] = path.Join(".", strings.TrimPrefix(dir, root))
	}
	return dirs
}

// MutatorConfigs returns the configPath of each mutator in a Kptfile, in the order in which they run.
func MutatorConfigs(kptfile *yaml.RNode) []string {
	var paths []string
	for _, mutator := range tree.Items(kptfile.YNode(), "pipeline", "mutators") {
		if configPath := tree.Text(mutator, "configPath"); configPath != "" {
			paths = append(paths, path.Clean(configPath))
		}
	}
	return paths
}

// PassedOver returns a warning for each function of a Kptfile whose work a run without kpt leaves undone.
// holdsConfig says whether a path from the Kptfile's directory is that of a config.
func PassedOver(kptfile *yaml.Node, holdsConfig func(path string) bool) (warnings []finding.Finding) {
	for _, list := range []string{"mutators", "validators"} {
		for i, function := range tree.Items(kptfile, "pipeline", list) {
			program, _, _ := strings.Cut(cmp.Or(tree.Text(function, "image"), tree.Text(function, "exec")), " ")
			config := tree.Text(function, "configPath")
			warn := func(text string) {
				warning := tree.Errorf(function, tree.Keys("pipeline", list).Index(i), "%s", text)
				warnings = append(warnings, warning.WithCode(finding.KptFunction))
			}
			switch isOurs := config != "" && holdsConfig(config); {
			case !isOurs && !IsStrataProgram(program):
				warn("the function " + program + " is not run, so the result may differ from kpt's; " +
					"pipe `kpt fn render -o stdout` to `strata check -` to see that")
			case !isOurs && (config != "" || !tree.IsNull(tree.Get(function, "configMap"))):
				warn("these arguments are not read; put them in a Strata config, or give them as flags")
			case len(tree.Items(function, "selectors"))+len(tree.Items(function, "exclude")) > 0:
				warn("the config reaches all in its scope here, since selectors and exclude are not read")
			}
		}
	}
	return warnings
}

// DropHeader removes the comment above a copy of a resource. kpt does not send a comment that a blank line parts
// from its resource, but writes it back without that line. So a copy would gain the comment in the second run.
func DropHeader(item *yaml.RNode) {
	root := item.YNode()
	if root.HeadComment = ""; len(root.Content) > 0 {
		root.Content[0].HeadComment = ""
	}
}

// Relative returns the way from dir to file, or file if there is none.
func Relative(dir, file string) string {
	if way, err := filepath.Rel(filepath.FromSlash(dir), filepath.FromSlash(file)); err == nil {
		return filepath.ToSlash(way)
	}
	return file
}
