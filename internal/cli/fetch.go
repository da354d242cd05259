package cli

import (
	"errors"
	"fmt"

	"github.com/spf13/cobra"

	"github.com/strata-krm/strata/internal/bundle/chartcache"
	"github.com/strata-krm/strata/internal/view"
)

type fetchFlags struct {
	repoFlags
	update, plainHTTP bool
}

func newFetchCommand() *cobra.Command {
	var flags fetchFlags
	command := &cobra.Command{
		Use:   "fetch DIR --charts CACHE",
		Short: "Download the remote charts that a directory needs",
		Long: `Fetch downloads every chart and dependency that the clusters need, with your
Helm credentials, and records versions and digests in CACHE/` + chartcache.LockFile + `.
A chart that is in the lock file keeps its version until --update.`,
		Example: `  strata fetch ./repo --clusters clusters.yaml --charts .charts
  strata render ./repo --clusters clusters.yaml --charts .charts --out rendered`,
		Args: wantArgs(1, "a directory"),
		RunE: func(command *cobra.Command, args []string) error { return flags.run(command, args[0]) },
	}
	flags.register(command)
	command.Flags().BoolVar(&flags.update, "update", false, "resolve versions again, and accept charts that have changed")
	command.Flags().BoolVar(&flags.plainHTTP, "plain-http", false, "reach OCI registries without TLS")
	return command
}

func (f *fetchFlags) run(command *cobra.Command, dir string) error {
	if f.charts == "" {
		return usageErrorf("fetch needs --charts, the directory to download to")
	}
	options, err := f.options(dir)
	if err != nil {
		return err
	}
	stderr := command.ErrOrStderr()
	downloaded := 0
	fetcher, err := chartcache.NewFetcher(f.charts, chartcache.FetchOptions{
		Update: f.update, PlainHTTP: f.plainHTTP,
		Downloaded: func(entry chartcache.Locked) {
			downloaded++
			entry.Version = entry.Resolved
			fmt.Fprintln(stderr, "downloaded", entry.Reference)
		},
	})
	if err != nil {
		return err
	}
	defer fetcher.Close()
	options.Charts = fetcher
	repo, err := f.openWith(dir, options)
	if err != nil {
		return err
	}
	defer repo.Close()
	err = errors.Join(repo.LoadCharts(repo.chosen), fetcher.Save())
	fmt.Fprintf(stderr, "%s in %s, %d downloaded\n", view.Count(fetcher.Used(), "chart"), f.charts, downloaded)
	return err
}
