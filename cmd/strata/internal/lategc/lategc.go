// Package lategc lets the heap reach about 64 MiB before it is collected as
// usual. Nearly all that a run allocates at first stays in use, so the early
// collections would cost a small job a third of its time and free nothing.
package lategc

import (
	"os"
	"runtime"
	"runtime/debug"
)

//nolint:gochecknoinits // main is too late: with so few imports, this runs before Helm's libraries fill the heap
func init() {
	if os.Getenv("GOGC") != "" {
		return
	}
	usual := debug.SetGCPercent(1600) // the least heap is 4 MiB for each 100
	runtime.AddCleanup(new([64]byte), func(percent int) { debug.SetGCPercent(percent) }, usual)
}
