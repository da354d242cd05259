package cli

import (
	"errors"
	"fmt"
	"io"
	"time"

	"github.com/strata-krm/strata/filters"
	"github.com/strata-krm/strata/internal/finding"
	"github.com/strata-krm/strata/internal/model"
	"github.com/strata-krm/strata/internal/report/view"
	"github.com/strata-krm/strata/internal/review/check"
)

// tally gathers the messages of many clusters for standard error.
type tally struct{ finding.Fold }

func (t *tally) add(messages []filters.Message, clusters []model.Cluster) {
	names := make([]string, len(clusters))
	for i, cluster := range clusters {
		names[i] = cluster.String()
	}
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

// progress counts clusters on one line of a terminal. On another stream it writes nothing.
type progress struct {
	stream      io.Writer
	done, total int
	shown       time.Time
}

func newProgress(stream io.Writer, total int) *progress {
	if !isTerminal(stream) {
		stream = io.Discard
	}
	p := &progress{stream: stream, total: total}
	p.advance(0)
	return p
}

func (p *progress) advance(clusters int) {
	if p.done += clusters; time.Since(p.shown) > 100*time.Millisecond {
		p.shown = time.Now()
		fmt.Fprintf(p.stream, "\rrendered %d of %s", p.done, view.Count(p.total, "cluster"))
	}
}

func (p *progress) clear() { fmt.Fprint(p.stream, "\r\x1b[K") }
