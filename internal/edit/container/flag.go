package container

import (
	"errors"
	"fmt"
	"path"
	"regexp"
	"slices"
	"strings"

	"sigs.k8s.io/kustomize/kyaml/yaml"

	"github.com/strata-krm/strata/internal/yaml/tree"
)

// ErrUnsure says that a null has removed a flag with the word after it, which may have been no value of that flag.
var ErrUnsure = errors.New("the word after the flag is removed as its value, and may be an argument of its own; " +
	"if it is, remove the flag with a patch")

var (
	flagName = regexp.MustCompile(`^--?[^-=\s][^=\s]*$`)
	// A negative number is a value.
	startsFlag = regexp.MustCompile(`^-[^\d.]`)
	runsScript = regexp.MustCompile(`^-[a-z]*c[a-z]*$`)
	// A subcommand or a file looks like this.
	mayStandAlone = regexp.MustCompile(`^([a-z-]+|/.*)$`)
)

// IsFlag reports whether name can be that of a flag, such as --iface or -v.
func IsFlag(name string) bool { return flagName.MatchString(name) }

// occurrence is one use of a flag: the words from at to end of a command line.
type occurrence struct {
	at, end int
	// isBare is set if it has no value.
	isBare bool
}

// SetFlag gives a flag a value, in the place and the form that it has in the container's command or args,
// or else at the end. A list repeats the flag, true gives one with no value, and null removes it.
func SetFlag(c *yaml.Node, name string, value *yaml.Node) error {
	command := tree.Items(c, "command")
	words := slices.Concat(command, tree.Items(c, "args"))
	found := occurrences(words, name, value)
	place, doubt := occurrence{isBare: true}, error(nil)
	switch {
	case len(found) == 0 && isScript(words):
		return fmt.Errorf(
			"the container runs a shell's script, which a new %s would not reach; use env or a patch", name)
	case len(found) == 0 && tree.IsNull(value):
		return ErrAbsent
	case len(found) == 0:
		place.at = endOfFlags(words)
		place.end = place.at
	case len(found) > 1 && tree.IsScalar(value):
		return fmt.Errorf("the container has %s %d times; give a list, which replaces them all", name, len(found))
	default:
		place = found[0]
	}
	if tree.IsNull(value) && place.end-place.at == 2 && mayStandAlone.MatchString(words[place.at+1].Value) &&
		slices.ContainsFunc(words, holdsItsValue) {
		doubt = ErrUnsure
	}
	var lists [2][]*yaml.Node // command and args
	for i := 0; i <= len(words); i++ {
		list := &lists[1]
		if i < len(command) {
			list = &lists[0]
		}
		if i == place.at {
			*list = append(*list, spell(name, value, place)...)
		}
		if i < len(words) && !slices.ContainsFunc(found, func(o occurrence) bool { return o.at <= i && i < o.end }) {
			*list = append(*list, words[i])
		}
	}
	if len(lists[0])+len(lists[1]) == 0 && len(words) > 0 {
		return fmt.Errorf("%s is all that the container has, and without it the image's own arguments would apply; "+
			"remove it with a patch if that is meant", name)
	}
	for i, key := range []string{"command", "args"} {
		if len(lists[i])+len(tree.Items(c, key)) > 0 {
			if err := setList(c, key, lists[i]); err != nil {
				return err
			}
		}
	}
	return doubt
}

// IsSwitch reports whether the container has a flag with no value, or with true or false.
func IsSwitch(c *yaml.Node, name string) bool {
	words := slices.Concat(tree.Items(c, "command"), tree.Items(c, "args"))
	return slices.ContainsFunc(occurrences(words, name, tree.String("")), func(o occurrence) bool {
		value := strings.TrimPrefix(words[o.end-1].Value, name+"=")
		return o.isBare || value == "true" || value == "false"
	})
}

// occurrences finds --name=value, --name value and --name. A switch takes the next word only if that is true or false.
func occurrences(words []*yaml.Node, name string, value *yaml.Node) []occurrence {
	var found []occurrence
	for i, word := range words {
		takesNext := i+1 < len(words) && !startsFlag.MatchString(words[i+1].Value) &&
			(!isBool(value) || tree.Untyped(words[i+1].Value).Tag == yaml.NodeTagBool)
		switch {
		case strings.HasPrefix(word.Value, name+"="):
			found = append(found, occurrence{at: i, end: i + 1})
		case word.Value == name && takesNext:
			found = append(found, occurrence{at: i, end: i + 2})
		case word.Value == name:
			found = append(found, occurrence{at: i, end: i + 1, isBare: true})
		}
	}
	return found
}

// endOfFlags returns the place of a "--" that follows flags, or else the end. One that follows
// no flag, as in `tini -- agent`, belongs to a program that starts the real one.
func endOfFlags(words []*yaml.Node) int {
	isFlag := func(n *yaml.Node) bool { return n.Value != "--" && startsFlag.MatchString(n.Value) }
	at := slices.IndexFunc(words, func(n *yaml.Node) bool { return n.Value == "--" })
	isInit := at > 0 && slices.Contains([]string{"tini", "dumb-init"}, path.Base(words[0].Value))
	if at < 0 || isInit || !slices.ContainsFunc(words[:at], isFlag) {
		return len(words)
	}
	return at
}

// isScript reports whether words start a shell with a script that does not pass its arguments on.
func isScript(words []*yaml.Node) bool {
	inShell := false
	for i, word := range words {
		inShell = inShell || slices.Contains([]string{"sh", "bash", "ash", "dash", "zsh"}, path.Base(word.Value))
		if inShell && runsScript.MatchString(word.Value) {
			return i+2 >= len(words) || !strings.Contains(words[i+1].Value, "$@")
		}
	}
	return false
}

// spell returns the words for a flag, in the form of the occurrence that they replace.
func spell(name string, value *yaml.Node, like occurrence) []*yaml.Node {
	var words []*yaml.Node
	// getopt would read -p=80 as the value "=80".
	apart := like.end-like.at == 2 || like.isBare && len(name) == 2 && !isBool(value)
	switch {
	case tree.IsList(value):
		for _, item := range value.Content {
			words = append(words, spell(name, item, like)...)
		}
	case tree.IsNull(value):
	case like.isBare && isBool(value) && tree.IsTrue(value):
		words = append(words, tree.String(name))
	case apart && !startsFlag.MatchString(value.Value):
		words = append(words, tree.String(name), tree.String(value.Value))
	default:
		words = append(words, tree.String(name+"="+value.Value))
	}
	return words
}

// isBool leaves out yes and on, which a flag takes as they are spelled.
func isBool(value *yaml.Node) bool {
	return tree.IsScalar(value) && value.ShortTag() == yaml.NodeTagBool
}

func holdsItsValue(word *yaml.Node) bool {
	return startsFlag.MatchString(word.Value) && strings.Contains(word.Value, "=")
}
