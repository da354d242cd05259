package source

import (
	"regexp"
	"slices"
	"strings"
)

// IsThis reports whether an address is that of the repository at hand.
func (o Options) IsThis(address string) bool {
	isSame := func(own string) bool { return SameRepository(own, address) }
	return o.URLs != nil && slices.ContainsFunc(o.URLs(), isSame)
}

// hostAndPath matches https://me@host:443/path.git, and git@host:path.
var hostAndPath = regexp.MustCompile(`^(?:[a-z+]+://)?(?:[^/]*@)?([^/:]*)(?::\d+/|[:/])/*(.*?)(?:\.git)?/*$`)

// SameRepository reports whether two addresses differ only in how the repository is reached.
func SameRepository(a, b string) bool {
	bare := func(address string) string { return hostAndPath.ReplaceAllString(strings.ToLower(address), "$1/$2") }
	return a != "" && bare(a) == bare(b)
}
