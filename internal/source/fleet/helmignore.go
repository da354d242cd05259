package fleet

import (
	"errors"
	"path"

	"github.com/strata-krm/strata/internal/build"
	"github.com/strata-krm/strata/internal/build/chart"
	"github.com/strata-krm/strata/internal/finding"
	"github.com/strata-krm/strata/internal/krm/fleetapi"
	"github.com/strata-krm/strata/internal/sys/folder"
)

// chartStep renders a chart as Fleet loads it: without a look at its .helmignore.
type chartStep struct {
	build.Chart
	bundle *bundle `key:"-"`
}

// Run says, of each fault in a file that helm would have left out, why that file was read.
func (s chartStep) Run(job *build.Job) error {
	s.bundle.measureAhead()
	err := s.Chart.Run(job)
	if s.Location.Path == "" {
		return err
	}
	list := job.Files.Find(path.Join(s.Location.Path, ".helmignore"))
	if list == nil {
		return err
	}
	rules, _ := job.Files.Read(list) // without them, the faults only lack the hint
	ignores, rulesErr := chart.Ignorer(rules)
	if rulesErr != nil { // helm refuses such a chart, and so ignores nothing
		return err
	}
	if job.Helm != nil {
		job.Helm.HelmIgnores = ignores
	}
	var faults []error
	for _, fault := range finding.Split(err) {
		if name, inside := folder.Inside(job.Files.Source(s.Location.Path).File, fault.Source.File); inside &&
			fault.Source.File != "" && ignores(name, false) && !fleetapi.IsConfigFile(path.Base(name)) {
			fault.Text += "; .helmignore lists this file, but Fleet does not read that, so list it in .fleetignore"
		}
		faults = append(faults, fault)
	}
	return errors.Join(faults...)
}
