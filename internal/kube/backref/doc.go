// Package backref finds the fields in which one resource, the referrer, names
// another, the target, and keeps them pointing at a target that is renamed.
//
// A Finder lists a referrer's references: from a built-in table, from extra rules
// in the format of kustomize's nameReference and, in a custom resource, from the
// names of its fields and from its CRD. An Index says which resources a reference
// can mean. Finder.Follow uses both to rewrite references, and then warns wherever
// an old name still looks like one. A Tracker does that for many rounds of renames.
package backref
