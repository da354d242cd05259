package bundle

import (
	"cmp"
	"slices"

	"github.com/strata-krm/strata/filters"
	"github.com/strata-krm/strata/internal/build/chartcache"
	"github.com/strata-krm/strata/internal/finding"
	"github.com/strata-krm/strata/internal/krm/fleetapi"
	"github.com/strata-krm/strata/internal/model"
	"github.com/strata-krm/strata/internal/report/view"
)

// LoadCharts loads every chart that clusters need, with its dependencies, and renders none.
func (r *Repository) LoadCharts(clusters []model.Cluster) error {
	var faults []error
	for n, offered := range r.offers(clusters) {
		b, loaded := r.bundles[n], map[chartChoice]bool{}
		if b.hidden || len(offered) == 0 {
			continue
		}
		if b.settingsErr != nil {
			faults = append(faults, b.settingsErr)
			continue
		}
		for _, i := range offered {
			choice := b.choose(clusters[i])
			if !choice.Key.Deploy {
				continue
			}
			chosen, err := b.chooseChart(choice.Resolution, r.newRecord())
			if err == nil && chosen.found() && !loaded[chosen] {
				loaded[chosen] = true
				err = b.fetchChart(chosen, choice.Resolution.Helm)
			}
			faults = append(faults, err)
		}
	}
	return finding.Join(faults...)
}

// fetchChart loads a chart. If that means a download, it is made with the credentials of the bundle's GitRepo.
func (b *bundle) fetchChart(chosen chartChoice, helm fleetapi.HelmOptions) error {
	options := &b.repo.options
	if fetcher, downloads := options.Charts.(*chartcache.Fetcher); downloads && chosen.local == nil {
		address := cmp.Or(helm.Repo.Value, helm.Chart.Value)
		access := chartcache.AccessOf(b.set.gitRepo, options.Inventory.Objects, b.dir, address)
		if err := fetcher.Fetch(chosen.remote, access); err != nil {
			return chosen.source.Locate(filters.ID{}, err)
		}
	}
	_, err := b.loadChart(chosen)
	return err
}

func isUnfetched(fault filters.Message) bool { return fault.Code == finding.NotFetched }

// unfetchedCharts returns one fault for all the charts that clusters need and the cache lacks, or nil.
func (r *Repository) unfetchedCharts(clusters []model.Cluster) error {
	missing := filters.Messages(r.LoadCharts(clusters))
	missing = slices.DeleteFunc(missing, func(fault filters.Message) bool { return !isUnfetched(fault) })
	if len(missing) == 0 {
		return nil
	}
	if len(missing) > 1 {
		missing[0].Text += "; that also gets the charts of " + view.Count(len(missing)-1, "more bundle")
	}
	return missing[0]
}

// foldUnfetched replaces the faults of missing charts with the one that unfetched gives.
func foldUnfetched(err error, unfetched func() error) error {
	var folded []error
	for _, fault := range filters.Messages(err) {
		if isUnfetched(fault) && unfetched() != nil {
			folded = append(folded, unfetched())
		} else {
			folded = append(folded, fault)
		}
	}
	return finding.Join(folded...)
}
