// Package parallel spreads numbered jobs over all cores.
package parallel

import (
	"runtime"
	"sync"
	"sync/atomic"
)

// Each calls job for every number below count, and returns when all are done.
func Each(count int, job func(i int)) {
	var next atomic.Int64
	work := func() {
		for i := next.Add(1) - 1; i < int64(count); i = next.Add(1) - 1 {
			job(int(i))
		}
	}
	var helpers sync.WaitGroup
	for range min(runtime.GOMAXPROCS(0), count) - 1 {
		helpers.Go(work)
	}
	work() // the caller's stack has grown already, and a single job then needs no goroutine
	helpers.Wait()
}
