package source

import "fmt"

// Owners has every object of a repository that makes bundles, or makes such objects, by its name in messages.
type Owners map[string]Ownership

// Ownership ties an object to the one that puts it on the cluster.
type Ownership struct {
	// Owner is "" if the object is applied by hand.
	Owner string
	// Prunes is set if the owner deletes the object as soon as it no longer has it, even if another then does.
	Prunes bool
	// OutlivesDrop says why the object stays when no owner has it any more, and OutlivesOwner why it stays when its
	// owner is deleted. Each completes "since ...", and is "" if the object goes.
	OutlivesDrop, OutlivesOwner string
}

// Fate is what a change does to an object by way of its owners. At most one field is set.
type Fate struct {
	// Deleted says why it is deleted, whether or not it is then made anew.
	Deleted string
	// Kept says why it stays, should the repository drop it.
	Kept string
}

// FateOf returns what becomes of an object when the repository comes to have the owners of after.
func (before Owners) FateOf(name string, after Owners) Fate {
	return before.fateOf(name, after, map[string]bool{})
}

// fateOf has in seen the objects below name, since an object may be its own owner, or its owner's.
func (before Owners) fateOf(name string, after Owners, seen map[string]bool) Fate {
	was := before[name]
	now, remains := after[name]
	var ofOwner Fate
	if seen[name] = true; was.Owner != "" && !seen[was.Owner] {
		ofOwner = before.fateOf(was.Owner, after, seen)
	}
	_, ownerRemains := after[was.Owner]
	switch {
	case ofOwner.Deleted != "" && was.OutlivesOwner != "":
		return Fate{Kept: was.OutlivesOwner}
	case ofOwner.Deleted != "":
		return Fate{Deleted: fmt.Sprintf("it goes with %s, which is deleted", was.Owner)}
	case ofOwner.Kept != "" && !ownerRemains:
		return ofOwner
	case was.OutlivesDrop != "":
		return Fate{Kept: was.OutlivesDrop}
	case !remains:
		return Fate{Deleted: "the repository drops it"}
	case was.Prunes && now.Owner != was.Owner:
		return Fate{Deleted: was.Owner + " drops it"}
	}
	return Fate{}
}
