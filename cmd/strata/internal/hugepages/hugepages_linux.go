package hugepages

import (
	"runtime"
	"syscall"
)

// startupHeap is no larger than every run needs. Where a hypervisor takes idle memory
// back, a huge page is slow to get: with 64 MiB, a job took a fifth longer.
const startupHeap = 12 << 20

//nolint:gochecknoinits // this must run before the libraries' initialisers, and does as long as it does not import os
func init() {
	// The runtime gives no such advice itself, but it hands out the lowest free
	// addresses first. So the block that is advised and freed here is used next.
	_ = syscall.Madvise(make([]byte, startupHeap), syscall.MADV_HUGEPAGE) // a kernel may refuse, at no harm
	runtime.GC()
}
