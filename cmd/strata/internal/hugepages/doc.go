// Package hugepages shortens start-up on Linux. The libraries' initialisers fill about 10 MB of heap, and
// taking that from the kernel 4 KiB at a time is a fifth of their cost. Elsewhere the package does nothing.
package hugepages
