// Package finding holds the one type of every fault, warning and note, and their codes.
// Users accept findings by their codes, so a code never changes. docs/findings.md lists them all.
package finding
