package cli

import (
	"errors"
	"fmt"
	"io"
	"sync/atomic"

	"github.com/strata-krm/strata/filters"
	"github.com/strata-krm/strata/internal/finding"
	"github.com/strata-krm/strata/internal/model"
	"github.com/strata-krm/strata/internal/report/statusline"
	"github.com/strata-krm/strata/internal/report/view"
	"github.com/strata-krm/strata/internal/review/check"
)

// tally gathers the messages of many clusters for standard error.
type tally struct{ finding.Fold }

func (t *tally) add(messages []filters.Message, clusters []model.Cluster) {
	names := namesOf(clusters)
	for _, message := range messages {
		t.Add(message, names...)
	}
}

// messages returns them in the order of their places. Out of several clusters, each names those that it is for.
func (t *tally) messages(total int) (messages []filters.Message) {
	for _, folded := range t.List() {
		folded.Text += check.ForClusters(folded.Clusters, total)
		messages = append(messages, folded.Finding)
	}
	return messages
}

// err returns the messages as faults.
func (t *tally) err(total int) error {
	var faults []error
	for _, fault := range t.messages(total) {
		faults = append(faults, fault)
	}
	return errors.Join(faults...)
}

// warningTally gathers the warnings of many clusters, and the findings that the user has accepted.
type warningTally struct {
	warnings, notes, accepted tally
}

func (w *warningTally) add(record *filters.Record, clusters []model.Cluster) {
	w.warnings.add(record.Warnings, clusters)
	w.notes.add(record.Notes, clusters)
	w.accepted.add(record.Accepted, clusters)
}

// print says each warning once, for a total of clusters, and returns how many there are.
func (w *warningTally) print(stderr io.Writer, total int) int {
	warnings := w.warnings.messages(total)
	printWarnings(stderr, warnings)
	printNotes(stderr, w.notes.messages(total))
	fmt.Fprint(stderr, finding.AcceptedLine(w.accepted.Len()))
	return len(warnings)
}

// printRecord prints the warnings of one cluster, and counts the accepted findings.
func printRecord(stderr io.Writer, record *filters.Record) {
	printWarnings(stderr, record.Warnings)
	printNotes(stderr, record.Notes)
	fmt.Fprint(stderr, finding.AcceptedLine(len(record.Accepted)))
}

func printNotes(stderr io.Writer, notes []filters.Message) {
	for _, note := range notes {
		fmt.Fprintf(stderr, "note: %v\n", note)
	}
}

// showProgress counts clusters on a terminal's line of status, until end is called.
func showProgress(stderr io.Writer, verb string, total int) (advance func(clusters int), end func()) {
	var done atomic.Int64
	end = statusline.New(stderr).Follow(func() string {
		return fmt.Sprintf("%s %d of %s", verb, done.Load(), view.Count(total, "cluster"))
	})
	return func(clusters int) { done.Add(int64(clusters)) }, end
}

func namesOf(clusters []model.Cluster) (names []string) {
	for _, cluster := range clusters {
		names = append(names, cluster.String())
	}
	return names
}
