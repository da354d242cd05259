package cli

import (
	"errors"
	"fmt"
	"runtime"
	"sync/atomic"
	"time"

	"github.com/spf13/cobra"

	"github.com/strata-krm/strata/filters"
	"github.com/strata-krm/strata/internal/build/remotecache"
	"github.com/strata-krm/strata/internal/finding"
	"github.com/strata-krm/strata/internal/report/statusline"
	"github.com/strata-krm/strata/internal/report/view"
	"github.com/strata-krm/strata/internal/review/diff"
)

// downloadsAtOnce is the least number of downloads that may be under way together.
const downloadsAtOnce = 8

type fetchFlags struct {
	repoFlags
	base              string
	update, plainHTTP bool
	timeout           time.Duration
}

func newFetchCommand() *cobra.Command {
	var flags fetchFlags
	command := &cobra.Command{
		Use:   "fetch [DIR]",
		Short: "Download the remote charts, bases and sources that a directory needs",
		Long: `Fetch downloads every chart, dependency, remote base, file and source that the
clusters need, and what those name in turn. It uses your Helm and git credentials
or those that a GitRepo names, and records versions, commits and digests in
CACHE/` + remotecache.LockFile + `. What is in the lock file stays as it is until --update.`,
		Example: `  strata fetch
  strata fetch ./repo --clusters clusters.yaml --charts .charts
  strata fetch ./repo --kustomize 'overlays/*' --charts .charts
  strata fetch ./repo --charts .charts --chart-mirror https://charts.example.com=./mirror
  strata render ./repo --clusters clusters.yaml --charts .charts --out rendered`,
		Args: wantDir("one directory"),
		RunE: func(command *cobra.Command, args []string) error { return flags.run(command, dirOf(args)) },
	}
	flags.register(command, flags.defineMirrors)
	command.Flags().StringVar(&flags.base, "base", "",
		"also download what DIR needs at the git revision `REV`, for strata diff")
	command.Flags().BoolVar(&flags.update, "update", false,
		"resolve versions and refs again, and accept what has changed")
	command.Flags().BoolVar(&flags.plainHTTP, "plain-http", false, "reach OCI registries without TLS")
	command.Flags().DurationVar(&flags.timeout, "timeout", remotecache.DefaultPatience,
		"give up on a server that sends nothing for this `TIME`")
	return command
}

func (f *fetchFlags) run(command *cobra.Command, dir string) error {
	p, err := readProject(dir, dir)
	if err != nil {
		return err
	}
	run := f.forRun(p)
	if run.charts == "" {
		return usageErrorf("fetch needs --charts, the directory to download to")
	}
	if f.timeout <= 0 {
		return usageErrorf("--timeout must be a time such as 30s")
	}
	mirrors, err := remotecache.ParseMirrors(run.mirrors)
	if err != nil {
		return usageErrorf("--chart-mirror %v", err)
	}
	both := newSides(f.repoFlags, dir, dir)
	both.old.dir = ""
	if f.base != "" {
		if both, err = sinceRevision(command.Context(), f.repoFlags, dir, f.base); err != nil {
			return err
		}
	}
	defer both.close()
	// Builds download what they need, as many at a time as there are processors. They mostly wait for the network.
	defer runtime.GOMAXPROCS(runtime.GOMAXPROCS(max(runtime.GOMAXPROCS(0), downloadsAtOnce)))
	stderr := statusline.New(command.ErrOrStderr())
	var downloaded atomic.Int64
	fetcher, err := remotecache.NewFetcher(run.charts, remotecache.FetchOptions{
		Update: f.update, PlainHTTP: f.plainHTTP, Mirrors: mirrors, Patience: f.timeout,
		Started: func(name string) func(got string) {
			end := stderr.Start("downloading " + name)
			return func(got string) {
				if end(); got != "" {
					downloaded.Add(1)
					fmt.Fprintln(stderr, "downloaded", got)
				}
			}
		},
	})
	if err != nil {
		return err
	}
	old, current, err := both.open(fetcher)
	if err != nil {
		return err
	}
	for _, side := range []diff.Side{current, old} {
		if side.Repository != nil {
			warnings, sideErr := side.Repository.Fetch(side.Clusters)
			printRecord(stderr, &filters.Record{Warnings: warnings})
			err = finding.Join(err, sideErr)
		}
	}
	err = errors.Join(err, fetcher.Save())
	charts, sources := fetcher.Used()
	used := view.Count(charts, "chart")
	if sources > 0 {
		used += " and " + view.Count(sources, "other source")
	}
	fmt.Fprintf(stderr, "%s in %s, %d downloaded\n", used, run.charts, downloaded.Load())
	return err
}
