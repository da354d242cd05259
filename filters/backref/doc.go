// Package backref finds the fields in which one resource, the referrer, names
// another, the target, and keeps them pointing at a target that is renamed.
//
// A Finder lists a referrer's references, from a built-in table and from extra
// rules in the format of kustomize's nameReference. An Index says which
// resources a reference can mean. Finder.Follow uses both to rewrite references.
package backref
