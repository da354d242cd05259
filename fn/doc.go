// Package fn is Strata as a whole: its configuration, the order of its stages,
// and the KRM function around them.
//
// Pipeline runs the stages on plain resources. Function reads and writes a
// ResourceList, and does what kustomize and kpt need beyond that.
package fn
