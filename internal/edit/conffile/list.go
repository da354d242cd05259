package conffile

import (
	"fmt"
	"regexp"
	"slices"
	"strconv"
	"strings"

	"sigs.k8s.io/kustomize/kyaml/yaml"

	"github.com/strata-krm/strata/internal/yaml/tree"
)

// pick is a key of a change that names one element of a list, as pools[name=fast] and pools[1] do.
type pick struct {
	key, change *yaml.Node
	at          tree.Path
	// selectors are what stands in each pair of brackets. Those after the first lead into lists in a list.
	selectors []string
}

var pickingKey = regexp.MustCompile(`^(.*?)((?:\[(?:\d+|[^\[\]=]+=[^\[\]]*)\])+)$`)

// cutSelectors splits a key into the name of a list and its selectors. It returns none for a key that picks nothing.
func cutSelectors(key string) (list string, selectors []string) {
	match := pickingKey.FindStringSubmatch(key)
	if match == nil {
		return key, nil
	}
	return match[1], strings.Split(match[2][1:len(match[2])-1], "][")
}

// listEdit says what has become of each element of a list, so that an editor can leave the others as they are written.
type listEdit struct {
	// slots has the new value of each old element, or nil for a removed one.
	slots []*yaml.Node
	added []*yaml.Node
}

// editOfList puts added elements in the place of removed ones at the end, so that only a kept element is added to.
func editOfList(slots, added []*yaml.Node) listEdit {
	free := len(slots)
	for free > 0 && slots[free-1] == nil {
		free--
	}
	return listEdit{slots, added[copy(slots[free:], added):]}
}

func (e listEdit) keeps(i int) bool { return i < len(e.slots) && e.slots[i] != nil }

// editOf returns how the list old became want, or false if it was replaced whole or one of the two is empty.
func (c *changing) editOf(old, want *yaml.Node) (listEdit, bool) {
	edit, found := c.lists[want]
	return edit, found && len(tree.Items(old)) > 0 && len(want.Content) > 0
}

// mergedWithPicks is merged for a value whose elements other keys may pick. change is nil if only those name it.
func (c *changing) mergedWithPicks(old, change *yaml.Node, picks []pick, at tree.Path) *yaml.Node {
	switch {
	case len(picks) == 0:
		return c.merged(old, change, at)
	case change != nil && (!tree.IsMap(change) || replaces(change)):
		c.refuse(picks[0].key, picks[0].at, "picks an element of a list that another key replaces or removes")
		return old
	default:
		return c.mergedList(old, change, picks, at)
	}
}

// mergedList applies picks, and a map of more picks and $append, to a list.
func (c *changing) mergedList(old, change *yaml.Node, picks []pick, at tree.Path) *yaml.Node {
	var added []*yaml.Node
	hasSettings := change != nil && len(change.Content) == 0
	for key, value := range tree.Pairs(change) {
		if list, selectors := cutSelectors(key.Value); list == "" && selectors != nil {
			picks = append(picks, pick{key, value, at.Key(key.Value), selectors})
		} else if key.Value == appendKey {
			added = c.appended(old, value, at.Key(appendKey))
		} else {
			hasSettings = true
		}
	}
	switch {
	case len(picks) > 0 && !tree.IsList(old):
		c.refuse(picks[0].key, picks[0].at, "picks an element of a list, and the file has "+held(old)+" there")
		return old
	case hasSettings && len(picks) == 0 && isTableArray(old):
		return c.mergedIntoTableArray(old, change, at)
	case hasSettings:
		c.refuse(change, at, "the file has a list here, which a map would erase; pick an element with a key "+
			`such as "[name=x]" or "[0]", add one with $append, or replace the list`)
		return old
	}
	edit := editOfList(c.pickedElements(tree.Items(old), picks), added)
	result := tree.List(slices.DeleteFunc(slices.Concat(edit.slots, edit.added), isAbsent)...)
	if c.lists == nil {
		c.lists = map[*yaml.Node]listEdit{}
	}
	c.lists[result] = edit
	return result
}

func isAbsent(n *yaml.Node) bool { return n == nil }

func held(n *yaml.Node) string {
	if n == nil {
		return "nothing"
	}
	return tree.Shape(n)
}

// appended returns the elements that $append gives for old.
func (c *changing) appended(old, added *yaml.Node, at tree.Path) []*yaml.Node {
	switch {
	case !tree.IsList(added):
		c.refuse(added, at, "must be a list; multistring and csv are for INI files")
	case !tree.IsNull(old) && !tree.IsList(old):
		c.refuse(added, at, "adds to a list, and the file has "+tree.Shape(old)+" here")
	case holdsText(old):
		c.warnOfSpelling(added, at)
	}
	return tree.Items(c.typedLike(old, added, at))
}

// pickedElements returns the slots of a listEdit. Each pick looks at the list as the file has it.
func (c *changing) pickedElements(elements []*yaml.Node, picks []pick) []*yaml.Node {
	finder := elementFinder{elements, map[string]map[string][]int{}}
	own, deeper := map[int]pick{}, map[int][]pick{}
	for _, p := range picks {
		i, fault := finder.find(p.selectors[0])
		switch other, taken := own[i]; {
		case fault != "":
			c.refuse(p.key, p.at, fault)
		case len(p.selectors) > 1:
			p.selectors = p.selectors[1:]
			deeper[i] = append(deeper[i], p)
		case taken:
			c.refuse(p.key, p.at,
				fmt.Sprintf("%q picks this element too; put its changes under one key", other.key.Value))
		default:
			own[i] = p
		}
	}
	slots := slices.Clone(elements)
	for i, element := range elements {
		switch p, picked := own[i]; {
		case picked && tree.IsNull(p.change) && deeper[i] == nil:
			slots[i] = nil
		case picked || deeper[i] != nil:
			slots[i] = c.mergedWithPicks(element, p.change, deeper[i], p.at)
		}
	}
	return slots
}

// elementFinder finds the elements of one list by selectors.
type elementFinder struct {
	elements []*yaml.Node
	byField  map[string]map[string][]int // filled as fields are asked for
}

// find returns the index of the one element that a selector means, or else a fault.
func (f elementFinder) find(selector string) (index int, fault string) {
	field, value, byField := strings.Cut(selector, "=")
	if !byField {
		index, err := strconv.Atoi(selector)
		if err != nil || index >= len(f.elements) {
			return 0, fmt.Sprintf("the list has no element %s; they count from 0, and it has %d",
				selector, len(f.elements))
		}
		return index, ""
	}
	if f.byField[field] == nil {
		f.byField[field] = map[string][]int{}
		for i, element := range f.elements {
			if n := tree.Get(element, field); tree.IsScalar(n) {
				f.byField[field][n.Value] = append(f.byField[field][n.Value], i)
			}
		}
	}
	switch matches := f.byField[field][value]; {
	case len(matches) == 1:
		return matches[0], ""
	case len(matches) > 1:
		return 0, fmt.Sprintf("%d elements of the list have this %s; pick one by its index, such as [%d]",
			len(matches), field, matches[0])
	case len(f.byField[field]) == 0:
		return 0, fmt.Sprintf("no element of the list has a field %q", field)
	default:
		return 0, fmt.Sprintf("no element of the list has this %s; %s", field, remedyFor(value, f.byField[field]))
	}
}

// remedyFor says what to do about a value that no element has. It quotes none of theirs, which may be secret.
func remedyFor(value string, known map[string][]int) string {
	if known[strings.Trim(value, `"' `)] != nil {
		return "write it with no quotes or spaces around it"
	}
	for other := range known {
		if strings.EqualFold(other, value) {
			return "one has it in other capitals"
		}
	}
	return "to add one, use $append"
}
