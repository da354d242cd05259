package cli

import (
	"cmp"
	"crypto/sha256"
	"errors"
	"fmt"
	"io"
	"path"
	"path/filepath"
	"slices"
	"sync"

	"github.com/strata-krm/strata/filters"
	"github.com/strata-krm/strata/internal/finding"
	"github.com/strata-krm/strata/internal/kube/manifest"
	"github.com/strata-krm/strata/internal/model"
	"github.com/strata-krm/strata/internal/render"
	"github.com/strata-krm/strata/internal/report/view"
	"github.com/strata-krm/strata/internal/sys/outdir"
	"github.com/strata-krm/strata/internal/yaml/yamlio"
)

// renderOut renders every chosen cluster of dir into out, or with check compares them. Each call reads everything
// afresh. It prints warnings and a summary, and returns the faults. A cluster that fails keeps its old files.
func renderOut(flags *repoFlags, dir, out string, check bool, stderr io.Writer) error {
	if err := outdir.CheckApart(out, dir); err != nil {
		return err
	}
	repo, err := flags.open(dir, out)
	if err != nil {
		return err
	}
	defer repo.Close()
	rendered := renderClusters(repo, stderr)
	rendered.content.Keeps = func(owner string) bool {
		return rendered.failed[owner] || flags.cluster+flags.pickedEstate != "" && !rendered.done[owner]
	}
	warnings := rendered.warnings.messages(len(repo.chosen))
	printWarnings(stderr, warnings)

	var changes outdir.Changes
	hasOutput := len(rendered.done)+len(rendered.content.Files) > 0
	switch {
	case check:
		changes, err = outdir.Check(out, rendered.content)
		printStale(stderr, out, changes)
	case hasOutput:
		changes, err = outdir.Write(out, rendered.content)
	}
	summary := view.Count(len(repo.chosen), "cluster")
	if failed := len(repo.chosen) - len(rendered.done); failed > 0 {
		summary += fmt.Sprintf(" (%d failed)", failed)
	}
	summary += ", " + view.Count(len(rendered.distinct), "distinct result")
	summary += ", " + view.Count(len(warnings), "warning")
	if err == nil && hasOutput {
		summary += "; " + describeChanges(changes, check)
	}
	fmt.Fprintln(stderr, summary)

	if err = errors.Join(err, rendered.faults.err(len(repo.chosen))); err == nil && check && changes.Count() > 0 {
		return errDifferent
	}
	return err
}

// renderedClusters is the output of all clusters, encoded.
type renderedClusters struct {
	content          outdir.Content
	done, failed     map[string]bool // by directory
	distinct         map[string]bool // by the digests of a cluster's files
	warnings, faults tally
	// texts keeps one copy of each file's text, by its digest.
	texts map[[sha256.Size]byte][]byte
}

func renderClusters(repo *repository, stderr io.Writer) *renderedClusters {
	r := &renderedClusters{
		done: map[string]bool{}, failed: map[string]bool{}, distinct: map[string]bool{},
		texts: map[[sha256.Size]byte][]byte{},
	}
	advance, end := showProgress(stderr, "rendered", len(repo.chosen))
	defer end()
	var mutex sync.Mutex
	repo.RenderAll(repo.chosen, func(result *render.Result, clusters []model.Cluster) {
		files, err := encodeBundles(result)
		mutex.Lock()
		defer mutex.Unlock()
		r.warnings.add(result.Record.Warnings, clusters)
		r.faults.add(finding.Split(err), clusters)
		r.add(files, clusters, err == nil)
		advance(len(clusters))
	})
	slices.SortFunc(r.content.Files, func(a, b outdir.File) int {
		return cmp.Or(cmp.Compare(a.Owner, b.Owner), cmp.Compare(a.Name, b.Name))
	})
	return r
}

// encodeBundles returns a file for each bundle that has resources, and the result's faults. A chart that has not been
// fetched fails only its own bundle. Any other fault leaves the cluster with no files.
func encodeBundles(result *render.Result) ([]outdir.File, error) {
	failsCluster := func(fault filters.Message) bool { return fault.Code != finding.NotFetched }
	if slices.ContainsFunc(finding.Split(result.Err), failsCluster) {
		return nil, result.Err
	}
	var files []outdir.File
	for _, b := range result.Bundles {
		if len(b.Items) == 0 || b.Err != nil {
			continue
		}
		text, err := yamlio.Stream(b.Items)
		if err != nil {
			return nil, filters.Source{File: b.ID}.Locate(filters.ID{}, err)
		}
		files = append(files, outdir.File{
			Name: path.Join(b.ID, outdir.ManifestsFile), Text: text,
			Private: slices.ContainsFunc(b.Items, manifest.IsSecret),
		})
	}
	return files, result.Err
}

func (r *renderedClusters) add(files []outdir.File, clusters []model.Cluster, ok bool) {
	var identity []byte
	for i, file := range files {
		digest := sha256.Sum256(file.Text)
		if r.texts[digest] == nil {
			r.texts[digest] = file.Text
		}
		files[i].Text, identity = r.texts[digest], fmt.Appendf(identity, "%q %x", file.Name, digest)
	}
	for _, cluster := range clusters {
		owner, err := outdir.Owner(cluster.Estate, cluster.Namespace, cluster.Name)
		if err != nil {
			fault := filters.Message{Text: "the cluster cannot be written: " + err.Error()}
			r.faults.add([]filters.Message{fault}, []model.Cluster{cluster})
			continue
		}
		if ok {
			r.done[owner], r.distinct[string(identity)] = true, true
		} else {
			r.failed[owner] = true
		}
		for _, file := range files {
			file.Owner = owner
			r.content.Files = append(r.content.Files, file)
		}
	}
}

func printStale(stderr io.Writer, out string, changes outdir.Changes) {
	const maxListed = 20
	listed := 0
	for i, names := range [][]string{changes.Added, changes.Changed, changes.Removed} {
		for _, name := range names {
			if listed++; listed <= maxListed {
				state := [...]string{"missing", "out of date", "no longer rendered"}[i]
				fmt.Fprintf(stderr, "%s: %s\n", state, filepath.Join(out, name))
			}
		}
	}
	if listed > maxListed {
		fmt.Fprintf(stderr, "and %d more\n", listed-maxListed)
	}
}

func describeChanges(changes outdir.Changes, check bool) string {
	switch {
	case changes.Count() == 0:
		return "up to date"
	case check:
		return view.Count(changes.Count(), "file") + " out of date"
	default:
		written := view.Count(len(changes.Added)+len(changes.Changed), "file")
		return fmt.Sprintf("%s written, %d removed", written, len(changes.Removed))
	}
}
