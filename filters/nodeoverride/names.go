package nodeoverride

import (
	"crypto/sha256"
	"encoding/hex"
	"strconv"
	"strings"

	"k8s.io/apimachinery/pkg/util/validation"
)

// Clusters run the names that this file makes, so none of them may ever change.

const (
	// maxName is the length of a DNS label, which is also the most that a label value holds.
	maxName     = validation.DNS1123LabelMaxLength
	hashDigits  = 8
	steadyID    = "steady"
	inventoryID = "inventory"
)

// id returns the id of the entry's variant of the DaemonSet base. It depends on no other entry.
func (r *rule) id(base string) string {
	if r.name != "" {
		return r.name
	}
	slug := strings.Trim(strings.Map(toDNS, strings.ToLower(r.host+strings.Join(r.values, "-"))), "-")
	return hashedID(base, slug, r.identity())
}

// hashedID returns <slug>-<hash>, with the slug cut so that the variant's name fits.
func hashedID(base, slug, identity string) string {
	sum := sha256.Sum256([]byte(identity))
	hash := hex.EncodeToString(sum[:])[:hashDigits]
	room := max(0, maxName-len(base+"--"+hash))
	if slug = strings.TrimRight(slug[:min(len(slug), room)], "-"); slug == "" {
		return hash
	}
	return slug + "-" + hash
}

func toDNS(r rune) rune {
	if 'a' <= r && r <= 'z' || '0' <= r && r <= '9' {
		return r
	}
	return '-'
}

func fits(base, id string) bool { return len(base+"-"+id) <= maxName }

// twinID returns the id of the steady twin of a variant, or of the default, whose id is "".
func twinID(base, id string) string {
	twin := strings.TrimPrefix(id+"-"+steadyID, "-")
	switch {
	case fits(base, twin):
		return twin
	case fits(base+"-"+steadyID, strings.Repeat("0", hashDigits)):
		return hashedID(base+"-"+steadyID, id, "steady:"+id) + "-" + steadyID
	default:
		return hashedID(base, "", "steady:"+id)
	}
}

func joinNames(rules []*rule, separator string) string {
	names := make([]string, len(rules))
	for i, r := range rules {
		names[i] = r.name
	}
	return strings.Join(names, separator)
}

// nameStacks gives each set of entries its names as its id. A set whose id would be
// that of another, as with a and b beside a-b, gets a hash; a single entry keeps its name.
func nameStacks(base string, groups []*group) {
	count := map[string]int{}
	for _, g := range groups {
		g.id = joinNames(g.rules, "-")
		count[g.id]++
	}
	for _, g := range groups {
		if !fits(base, g.id) || count[g.id] > 1 && len(g.rules) > 1 {
			g.id = hashedID(base, g.id, "stack:"+joinNames(g.rules, ","))
		}
	}
}

// groupID returns the id of the rows that have one difference. It depends on no other row.
func groupID(base, difference string) string {
	if difference == "" && fits(base, inventoryID) {
		return inventoryID
	}
	return hashedID(base, inventoryID, "rows:"+difference)
}

// partID returns the id of a part of a group, counted from 0. The first has the group's own.
func partID(base, id string, part int) string {
	switch numbered := id + "-" + strconv.Itoa(part+1); {
	case part == 0:
		return id
	case fits(base, numbered):
		return numbered
	default:
		return hashedID(base, inventoryID, "part:"+numbered)
	}
}
