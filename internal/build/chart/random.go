package chart

import (
	"slices"
	"strings"
)

// Draw tells apart the renders that must not share what a chart makes up at random.
type Draw struct {
	// Cluster is set if each cluster must have values of its own.
	Cluster string
	// Second is set for a render that is to show which values are random.
	Second bool
}

// isRandom reports whether a function's result depends on chance or on the clock. The name is in lower case.
func isRandom(function string) bool {
	return strings.HasPrefix(function, "rand") || strings.HasPrefix(function, "gen") || slices.Contains([]string{
		"uuidv4", "shuffle", "bcrypt", "htpasswd", "encryptaes", "now", "ago",
		"date", "dateinzone", "date_in_zone", "htmldate", "htmldateinzone", // these take any other value for now
	}, function)
}

// IsRandom reports whether the templates called for randomness or the clock.
func (r Reads) IsRandom() bool { return r.random }
