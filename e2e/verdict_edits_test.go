//go:build e2e

package e2e

import (
	"fmt"
	"math/rand/v2"
	"regexp"
	"slices"
	"strconv"
	"strings"

	"sigs.k8s.io/kustomize/kyaml/yaml"

	"github.com/strata-krm/strata/internal/yaml/tree"
)

// editSite is a value in a manifest: parent.Content[index].
type editSite struct {
	path   tree.Path
	parent *yaml.Node
	index  int
}

func (s editSite) value() *yaml.Node { return s.parent.Content[s.index] }

func (s editSite) set(value *yaml.Node) bool {
	s.parent.Content[s.index] = value
	return true
}

func editSites(n *yaml.Node, path tree.Path) (sites []editSite) {
	for i, child := range n.Content {
		below := path.Index(i)
		if tree.IsMap(n) {
			if i%2 == 0 {
				continue
			}
			below = path.Key(n.Content[i-1].Value)
		}
		sites = append(append(sites, editSite{below, n, i}), editSites(child, below)...)
	}
	return sites
}

// smallEdit changes a site, or reports that it does not apply there.
type smallEdit func(*rand.Rand, editSite) bool

var smallEdits = map[string]smallEdit{
	"dropped": dropField, "misspelt": misspellField, "mistyped": mistypeField,
	"repeated": repeatElement, "out of range": exceedRange, "changed": changeValue,
}

// withSmallEdit returns a copy of item with one edit of the given sorts outside the spared fields, and describes it.
func withSmallEdit(random *rand.Rand, item *yaml.RNode, sorts []string, spared ...tree.Path) (*yaml.RNode, string) {
	for {
		edited := tree.Clone(item.YNode())
		sites, sort := editSites(edited, ""), oneOf(random, sorts...)
		random.Shuffle(len(sites), func(i, j int) { sites[i], sites[j] = sites[j], sites[i] })
		for _, site := range sites {
			if !slices.Contains(spared, site.path) && smallEdits[sort](random, site) &&
				!tree.Equal(edited, item.YNode()) {
				return yaml.NewRNode(edited), fmt.Sprintf("%s %s", sort, site.path)
			}
		}
	}
}

func oneOf[T any](random *rand.Rand, choices ...T) T { return choices[random.IntN(len(choices))] }

func plainScalar(text string) *yaml.Node { return &yaml.Node{Kind: yaml.ScalarNode, Value: text} }

func dropField(_ *rand.Rand, s editSite) bool {
	first := s.index
	if tree.IsMap(s.parent) {
		first--
	}
	s.parent.Content = slices.Delete(s.parent.Content, first, s.index+1)
	return true
}

// misspellField misspells a key or a word.
func misspellField(random *rand.Rand, s editSite) bool {
	if tree.IsMap(s.parent) && (!tree.IsString(s.value()) || random.IntN(2) == 0) {
		s.index--
	}
	word := s.value().Value
	if !tree.IsString(s.value()) || len(word) < 2 {
		return false
	}
	i := random.IntN(len(word) - 1)
	return s.set(tree.String(oneOf(random,
		word[:i]+word[i+1:],
		word[:i]+word[i+1:i+2]+word[i:i+1]+word[i+2:],
		word[:i]+strings.ToUpper(word[i:i+1])+word[i+1:],
		word+"s",
	)))
}

func mistypeField(random *rand.Rand, s editSite) bool {
	switch value := s.value(); {
	case tree.IsList(value) && len(value.Content) > 0:
		return s.set(value.Content[0])
	case tree.IsString(value):
		return s.set(oneOf(random,
			plainScalar("7"), plainScalar("yes"), plainScalar("1.5"), plainScalar("null"), tree.List(value)))
	case tree.IsScalar(value):
		return s.set(oneOf(random, tree.String(value.Value), plainScalar("1.5"), plainScalar("null"), tree.Map()))
	default:
		return s.set(oneOf(random, tree.List(value), tree.String("text"), plainScalar("null")))
	}
}

func repeatElement(_ *rand.Rand, s editSite) bool {
	if !tree.IsList(s.parent) {
		return false
	}
	s.parent.Content = append(s.parent.Content, tree.Clone(s.value()))
	return true
}

func exceedRange(random *rand.Rand, s editSite) bool {
	switch value := s.value(); {
	case tree.IsString(value):
		return s.set(tree.String(oneOf(random,
			"", "-"+value.Value, value.Value+"_ /", strings.Repeat("a", 64), strings.Repeat("a", 300))))
	case value.ShortTag() == yaml.NodeTagInt:
		return s.set(plainScalar(oneOf(random, "-1", "0", "70000", "3000000000")))
	default:
		return false
	}
}

// validAlternatives holds values that can stand for each other.
var validAlternatives = []string{
	"postgres mysql", "RollingUpdate Recreate OnDelete", "Always IfNotPresent Never OnFailure", "TCP UDP", "In NotIn",
	"Parallel OrderedReady", "Retain Delete", "ReadWriteOnce ReadWriteMany", "Indexed NonIndexed", "Forbid Allow",
	"ClusterIP NodePort LoadBalancer ExternalName", "None ClientIP", "Local Cluster Namespaced", "IPv4 FQDN",
	"SingleStack PreferDualStack", "kubernetes.io/tls kubernetes.io/dockerconfigjson Opaque", "Filesystem Block",
	"Role ClusterRole", "WaitForFirstConsumer Immediate", "NotTerminating Terminating", "Persistent Ephemeral",
	"true false",
}

var firstNumber = regexp.MustCompile(`\d+`)

// changeValue picks another value that is likely to be valid.
func changeValue(random *rand.Rand, s editSite) bool {
	value := s.value()
	if !tree.IsScalar(value) {
		return false
	}
	changed := value.Value + "x"
	if number := firstNumber.FindString(value.Value); number != "" {
		n, _ := strconv.Atoi(number)
		changed = strings.Replace(value.Value, number, strconv.Itoa(n+oneOf(random, -1, 1)), 1)
	}
	for _, alternatives := range validAlternatives {
		if words := strings.Fields(alternatives); slices.Contains(words, value.Value) {
			changed = oneOf(random, words...)
		}
	}
	if tree.IsString(value) {
		return s.set(tree.String(changed))
	}
	return s.set(plainScalar(changed))
}
