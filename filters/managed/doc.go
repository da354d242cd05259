// Package managed renders kubensync's ManagedResource documents with no
// operator: a template, once for each Namespace that a selector matches.
//
// A template cannot read the clock, the environment or randomness, and a value
// that it prints arrives whole or the run is refused.
package managed
