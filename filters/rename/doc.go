// Package rename gives resources new names, and keeps every reference to them true.
//
// All the rules of a Filter apply at once, so two resources can trade names.
// Package backref says which fields are references.
package rename
