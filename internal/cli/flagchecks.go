package cli

import (
	"cmp"
	"fmt"
	"maps"
	"path"
	"regexp"
	"slices"
	"strings"

	"github.com/spf13/pflag"
	"k8s.io/apimachinery/pkg/api/validate/content"

	"github.com/strata-krm/strata/internal/build/chart"
	"github.com/strata-krm/strata/internal/build/remotecache"
	"github.com/strata-krm/strata/internal/model"
	"github.com/strata-krm/strata/internal/review/diff"
	"github.com/strata-krm/strata/internal/source"
	"github.com/strata-krm/strata/internal/source/sources"
)

// checkValues refuses a value on the command line that is wrong whatever the files hold.
func checkValues(flags *pflag.FlagSet) (err error) {
	flags.Visit(func(flag *pflag.Flag) {
		values := []string{flag.Value.String()}
		if list, isList := flag.Value.(pflag.SliceValue); isList {
			values = list.GetSlice()
		} else if values[0] == "" { // as when a script's variable is not set
			return
		}
		for _, value := range values {
			if check := checkOf(flag.Name); check != nil && err == nil && check(value) != nil {
				err = usageErrorf("--%s: %w", flag.Name, check(value))
			}
		}
	})
	return err
}

// checkOf returns what refuses a value of a flag that is wrong whatever the files hold, or nil.
func checkOf(flag string) func(string) error {
	demand := func(holds func(string) bool, what string) func(string) error {
		return func(value string) error {
			if !holds(value) {
				return fmt.Errorf("%q is not %s", value, what)
			}
			return nil
		}
	}
	oneOf := func(names ...string) func(string) error {
		return demand(func(value string) bool { return slices.Contains(names, value) }, "one of "+strings.Join(names, ", "))
	}
	choosesSource := slices.ContainsFunc(sources.Kinds(), func(kind source.Kind) bool { return kind.Flag == flag })
	switch {
	case flag == "bundle" || flag == "accept" || choosesSource:
		return demand(isGlob, "a glob, such as 'apps/*'")
	case flag == "load-restrictor":
		return oneOf(rootOnly, unrestricted)
	case flag == "fail-on":
		return oneOf(diff.Gates()...)
	case flag == "data-kinds":
		return demand(dataKind.MatchString, "a kind and its API group, as in Cluster.postgresql.cnpg.io")
	case flag == "namespace":
		return demand(func(name string) bool { return len(content.IsDNS1123Label(name)) == 0 }, "the name of a namespace")
	case flag == "api-versions":
		return model.CheckAPIVersion
	case flag == "kube-version":
		return checkKubeVersion
	case flag == "chart-mirror":
		return func(value string) error { _, err := remotecache.ParseMirrors([]string{value}); return err }
	default:
		return nil
	}
}

// dataKind matches a kind with its group, or a core kind alone.
var dataKind = regexp.MustCompile(`^[A-Za-z]\w*(\.[-a-z0-9]+)*$`)

func isGlob(pattern string) bool {
	_, err := path.Match(pattern, "")
	return err == nil && pattern != ""
}

func checkKubeVersion(version string) error {
	if err := chart.CheckKubeVersion(version); err != nil {
		return fmt.Errorf("%q is %w", version, err)
	}
	return nil
}

// validate refuses flags that do not go together.
func (f *repoFlags) validate(dir string) error {
	switch roots := f.givenRoots(); {
	case len(roots) > 1:
		return usageErrorf("--%s each say where the bundles are; give one of them",
			strings.Join(slices.Sorted(maps.Keys(roots)), " and --"))
	case f.strict && f.lenient:
		return usageErrorf("strict and lenient exclude each other; give one of them")
	case f.cluster != "" && !f.saysWhereClustersAre() && f.estate == "":
		return usageErrorf("--cluster picks one cluster of a --clusters file or of a flag such as --kustomize, " +
			"and there is none")
	case dir == "-" && len(roots)+len(f.bundles) > 0:
		return usageErrorf("--%s and --bundle need a directory, not standard input", cmp.Or(f.sourceFlag(), "kustomize"))
	case dir == "-" && f.pickedEstate != "":
		return usageErrorf("--estate needs a directory, not standard input")
	}
	if err := checkKubeVersion(f.kubeVersion); err != nil { // the function has it from the environment
		return usageErrorf("--kube-version %w", err)
	}
	return nil
}
