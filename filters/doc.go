// Package filters holds what Strata's filters share: the names of resources and
// places, and the Record in which each filter says what it did and why.
//
// The filters are in the packages below this one. Each is a kio.Filter that can
// be used alone, and changes the items that it is given. After an error, those
// items may be half changed and must be thrown away.
package filters
