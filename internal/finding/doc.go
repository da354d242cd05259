// Package finding holds the one type of all faults, warnings and notes, the fold that says each once for
// many clusters, and the codes that rendering gives. The registry in internal/review/check/rules describes each code.
package finding
