package folder

import (
	"errors"
	"slices"
	"strings"

	"github.com/strata-krm/strata/filters"
	"github.com/strata-krm/strata/internal/finding"
)

// Listing is what a bundle loads: the files below its directory, less those that are hidden or ignored.
type Listing struct {
	// Files are in the order of a walk. One that cannot be used has Err set.
	Files []*Entry
	// Dirs has the path of each directory that was entered.
	Dirs map[string]bool
	// Warnings say where Helm would load other files.
	Warnings []filters.Message
}

// List walks dir. It does not enter the directories for which passOver holds.
func (f *Folder) List(dir *Entry, passOver func(*Entry) bool) (Listing, error) {
	l := lister{Folder: f, top: dir, passOver: passOver, Listing: Listing{Dirs: map[string]bool{}}}
	l.walk(dir, nil)
	return l.Listing, errors.Join(l.faults...)
}

type lister struct {
	*Folder
	Listing
	top      *Entry
	passOver func(*Entry) bool
	faults   []error
}

// walk returns the rules of dir itself.
func (l *lister) walk(dir *Entry, inherited []rule) []rule {
	l.Dirs[dir.Path] = true
	children, listErr := l.Children(dir)
	own, rulesErr := l.rulesOf(dir)
	if err := errors.Join(listErr, rulesErr); err != nil {
		l.faults = append(l.faults, err)
	}
	rules := slices.Concat(inherited, own)
	var leaking []rule // of the directories just before, whose names start this one's
	for _, child := range children {
		if strings.HasPrefix(child.Name(), ".") {
			continue
		}
		leaking = slices.DeleteFunc(leaking, func(r rule) bool { return !strings.HasPrefix(child.Path, r.dir) })
		reaching := rules
		if len(leaking) > 0 {
			reaching = slices.Concat(rules, leaking)
		}
		ignored, warning := judge(reaching, child)
		if warning != nil {
			l.Warnings = append(l.Warnings, warning.WithCode(finding.FleetIgnoreFile))
		}
		if ignored || child.IsDir && l.passOver(child) {
			continue
		}
		l.warnOfLink(child)
		if child.IsDir {
			leaking = append(leaking, l.walk(child, reaching)...)
		} else {
			l.Files = append(l.Files, child)
		}
	}
	return own
}

func (l *lister) warnOfLink(entry *Entry) {
	if !entry.IsLink || entry.Err != nil {
		return
	}
	if _, inside := Inside(l.top.Real, entry.Real); entry.IsDir {
		l.Warnings = append(l.Warnings, l.Messagef(entry.Path,
			"this link to a directory is followed; Fleet would refuse the bundle").WithCode(finding.FleetLink))
	} else if !inside {
		l.Warnings = append(l.Warnings, l.Messagef(entry.Path,
			"this link leads out of its bundle; Fleet would refuse the bundle").WithCode(finding.FleetLink))
	}
}
