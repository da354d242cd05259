package rules

import (
	"github.com/strata-krm/strata/internal/finding"
	"github.com/strata-krm/strata/internal/kube/unknown"
	"github.com/strata-krm/strata/internal/yaml/tree"
)

// indexUnknown returns the resources that hold a value which is not known.
func (in *Inspection) indexUnknown() map[finding.ID]*Resource {
	holders := map[finding.ID]*Resource{}
	for _, r := range in.Deployed {
		if unknown.Count(r.Item.YNode()) > 0 {
			holders[r.ID] = r
		}
	}
	return holders
}

// restsOnUnknown reports whether a finding is about such a value, or quotes one.
func (in *Inspection) restsOnUnknown(found finding.Finding) bool {
	if r := in.holdsUnknown()[found.Resource]; r != nil {
		return unknown.Underlies(r.Item.YNode(), tree.Path(found.Field), found.Text)
	}
	return unknown.Values{}.InText(found.Text)
}
