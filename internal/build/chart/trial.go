package chart

import (
	"bytes"
	"slices"
)

// mostTried bounds the renders that AddOnsThatMatter may take.
const mostTried = 16

// AddOnsThatMatter returns the add-ons that a render has missed, less those with which it comes out the same.
// Many charts ask for an API first, and only then see that its feature is off.
func (c Chart) AddOnsThatMatter(release Release, output Output) []string {
	missing := output.Reads.MissingAddOns()
	if len(missing) > mostTried {
		return missing
	}
	differsWith := func(added ...string) bool {
		trial := release
		trial.Cluster.APIs = slices.Concat(release.Cluster.APIs, added)
		other, err := c.Render(trial)
		for _, api := range other.Reads.MissingAddOns() {
			if !output.Reads.asked[api] {
				return true // the answer to this one is not tried
			}
		}
		return err != nil || !slices.EqualFunc(output.Templates, other.Templates, sameText)
	}
	alone := slices.DeleteFunc(slices.Clone(missing), func(api string) bool { return !differsWith(api) })
	// A chart may want one only beside another.
	others := slices.DeleteFunc(slices.Clone(missing), func(api string) bool { return slices.Contains(alone, api) })
	if len(others) > 1 && differsWith(others...) {
		return missing
	}
	return alone
}

func sameText(a, b File) bool { return a.Path == b.Path && bytes.Equal(a.Text, b.Text) }
