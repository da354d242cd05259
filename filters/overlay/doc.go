// Package overlay applies Fleet-style overlays to resources, and writes a
// bundle's namespace into them.
//
// The file overlays/NAME/F adds or replaces the bundle's file F, and
// overlays/NAME/X_patch.yaml patches X.yaml. An item's file is the Path of its
// filters.Origin, which by default is its path annotation.
package overlay
