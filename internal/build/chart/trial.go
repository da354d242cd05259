package chart

import (
	"bytes"
	"slices"
)

// mostTried bounds the renders that AddOnsThatMatter may take.
const mostTried = 8

// AddOnsThatMatter returns the add-ons that a render has missed, or nil if it comes out the same with them.
// Many charts ask for an API in a helper, and only then see that the feature is off.
func (c Chart) AddOnsThatMatter(release Release, output Output) []string {
	missing := output.Reads.MissingAddOns()
	differsWith := func(added ...string) bool {
		trial := release
		trial.Cluster.APIs = slices.Concat(release.Cluster.APIs, added)
		other, err := c.Render(trial)
		for api := range other.Reads.asked {
			if _, askedBefore := output.Reads.asked[api]; !askedBefore {
				return true // the answer to this one is not tried
			}
		}
		return err != nil || !slices.EqualFunc(output.Templates, other.Templates, sameText)
	}
	// A chart may want one only in the absence of another.
	differsAlone := func(api string) bool { return len(missing) > 1 && differsWith(api) }
	if len(missing) > mostTried || differsWith(missing...) || slices.ContainsFunc(missing, differsAlone) {
		return missing
	}
	return nil
}

func sameText(a, b File) bool { return a.Path == b.Path && bytes.Equal(a.Text, b.Text) }
