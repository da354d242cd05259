package cli

import (
	"cmp"
	"path/filepath"
	"slices"
	"strings"

	"github.com/spf13/pflag"

	"sigs.k8s.io/kustomize/kyaml/yaml"

	"github.com/strata-krm/strata/internal/finding"
	"github.com/strata-krm/strata/internal/project"
	"github.com/strata-krm/strata/internal/yaml/tree"
)

// ProjectKeys describes every flag as a key of the project file.
func ProjectKeys() (keys []project.Key) {
	settable, all := new(repoFlags).keys(), pflag.NewFlagSet("", pflag.ContinueOnError)
	all.AddFlagSet(settable)
	for _, command := range commands() {
		all.AddFlagSet(command.Flags())
	}
	all.VisitAll(func(flag *pflag.Flag) {
		key := project.Key{Name: flag.Name, Usage: flag.Usage, IsBool: flag.Value.Type() == "bool"}
		_, key.IsList = flag.Value.(pflag.SliceValue)
		key.Check, key.PathAt = checkOf(flag.Name), pathIn(flag.Name)
		switch {
		case settable.Lookup(flag.Name) == nil:
			key.Scope = project.CommandLine
		case slices.Contains(flagsOfWholeRun(), flag.Name):
			key.Scope = project.WholeRun
		}
		keys = append(keys, key)
	})
	return keys
}

func flagsOfWholeRun() []string {
	return []string{"chart-mirror", "charts", "data-kinds", "fail-on", "nodes"}
}

// pathIn returns what finds the path in the value of a flag, or nil if that names no file.
func pathIn(flag string) func(value string) int {
	switch flag {
	case "charts", "clusters", "config", "crds", "nodes":
		return func(string) int { return 0 }
	case "chart-mirror":
		return func(value string) int {
			if from, to, _ := strings.Cut(value, "="); !strings.Contains(to, ":") || strings.HasPrefix(to, "file:") {
				return min(len(from)+1, len(value))
			}
			return -1
		}
	default:
		return nil
	}
}

// projectDir is a project file with the directory in which its paths lie. File is nil if there is none.
type projectDir struct {
	*project.File
	// resolve returns the file that a flag's path names.
	resolve func(flag, name string) string
}

// dirOf returns the directory that the arguments name, or else the project that holds the current directory, or
// else the current directory.
func dirOf(args []string) string {
	if len(args) > 0 {
		return args[0]
	}
	return cmp.Or(project.Nearest("."), ".")
}

func readProject(dir, label string) (projectDir, error) {
	found := projectDir{resolve: func(_, name string) string { return filepath.Join(dir, name) }}
	if dir == "-" {
		return found, nil
	}
	if !exists(filepath.Join(dir, project.FileName)) { // spare a run without one the list of keys
		return found, project.RefuseMisnamed(dir, filepath.ToSlash(label))
	}
	var err error
	found.File, err = project.Read(dir, filepath.ToSlash(label), ProjectKeys())
	return found, err
}

func (p projectDir) document() *yaml.Node {
	if p.File == nil {
		return tree.Map()
	}
	return p.Document
}

// forRun returns the flags with the keys at the top of a project file.
func (f *repoFlags) forRun(p projectDir) *repoFlags {
	if p.File == nil {
		return f.with(p)
	}
	return f.with(p, p.Layer)
}

// forEstates returns the flags of each estate that the run covers. Without estates there is one, with no name.
func (f *repoFlags) forEstates(p projectDir) (estates []*repoFlags, err error) {
	var names []string
	// A command line that says where the clusters are takes the place of the estates.
	for i := 0; p.File != nil && i < len(p.Estates) && (f.pickedEstate != "" || !f.saysWhereClustersAre()); i++ {
		estate := p.Estates[i]
		if names = append(names, estate.Name); f.pickedEstate == "" || f.pickedEstate == estate.Name {
			own := f.with(p, p.Layer, estate.Layer)
			own.estate = estate.Name
			estates = append(estates, own)
		}
	}
	switch {
	case len(estates) > 0:
		return estates, nil
	case f.pickedEstate != "":
		return nil, usageErrorf("--estate: %s has no estate %q; %s", project.FileName, f.pickedEstate,
			finding.NamesOf(names).Hint(f.pickedEstate))
	}
	own := f.forRun(p)
	own.isPart = p.File != nil && f.saysWhereClustersAre()
	return []*repoFlags{own}, nil
}

func (f *repoFlags) saysWhereClustersAre() bool { return len(f.clusters)+len(f.givenRoots()) > 0 }

// with returns a copy of the command line's flags, in which layers have set those that it does not give.
func (f *repoFlags) with(p projectDir, layers ...project.Layer) *repoFlags {
	own := new(repoFlags)
	keys, roots := own.keys(), own.roots
	*own = *f // keys still leads to the fields
	own.roots, own.rootPlaces, own.hasProject = roots, map[string]finding.Position{}, p.File != nil
	for flag, values := range f.roots {
		*roots[flag] = *values
	}
	for _, layer := range layers {
		own.accepted = slices.Concat(own.accepted, layer.Accept)
		for _, setting := range layer.Settings {
			if f.beats(setting.Name) {
				continue
			}
			set(keys.Lookup(setting.Name).Value, setting, p)
			for i := 0; roots[setting.Name] != nil && i < len(setting.Values); i++ {
				own.rootPlaces[setting.Values[i]] = setting.Places[i]
			}
		}
	}
	return own
}

// beats reports whether the command line gives a flag, or one that excludes it.
func (f *repoFlags) beats(name string) bool {
	_, choosesSource := f.roots[name]
	return f.gives(name) || choosesSource && f.sourceFlag() != "" ||
		(name == "strict" || name == "lenient") && (f.gives("strict") || f.gives("lenient"))
}

func (f *repoFlags) gives(name string) bool {
	return f.commandLine != nil && f.commandLine.Changed(name)
}

// set gives a flag the values of a key, which have been checked.
func set(flag pflag.Value, setting project.Setting, p projectDir) {
	for _, value := range setting.Values {
		if setting.PathAt != nil && setting.PathAt(value) >= 0 {
			at := setting.PathAt(value)
			value = value[:at] + p.resolve(setting.Name, value[at:])
		}
		if list, isList := flag.(pflag.SliceValue); isList {
			_ = list.Append(value)
		} else {
			_ = flag.Set(value)
		}
	}
}
