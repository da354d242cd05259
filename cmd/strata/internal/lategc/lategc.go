// Package lategc paces the collector for a program whose heap only grows. Nearly all that a run allocates at first
// stays in use, so early collections would cost a small job a third of its time and free nothing. A large job is
// collected more often than usual, so that garbage does not double its gigabytes.
package lategc

import (
	"os"
	"runtime"
	"runtime/debug"
	"runtime/metrics"
)

//nolint:gochecknoinits // main is too late: with so few imports, this runs before Helm's libraries fill the heap
func init() {
	runtime.MemProfileRate = 0 // a library links the profiler, which would record a stack for every 512 kB
	if os.Getenv("GOGC") != "" {
		return
	}
	debug.SetGCPercent(1600) // the least heap is 4 MiB for each 100, so the first collection comes at 64 MiB
	paceAfterCollection()
}

func paceAfterCollection() {
	runtime.AddCleanup(new([64]byte), func(struct{}) {
		live := []metrics.Sample{{Name: "/gc/heap/live:bytes"}}
		metrics.Read(live)
		debug.SetGCPercent(growth(live[0].Value.Uint64()))
		paceAfterCollection()
	}, struct{}{})
}

// growth returns the percentage by which a heap may grow before the next collection. It doubles, but by no less than
// 96 MiB and no more than 512 MiB. The least percentage keeps the collector's work in proportion to a huge job.
func growth(live uint64) int {
	const leastStep, mostStep, leastPercent = 96 << 20, 512 << 20, 15
	live = max(live, 1<<20)
	step := min(max(live, leastStep), mostStep)
	return int(max(100*step/live, leastPercent))
}
