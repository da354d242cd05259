package gitrev

import (
	"context"
	"strings"
)

// Remotes returns the addresses of the remotes of the repository that holds dir, or none if there is no repository.
func Remotes(ctx context.Context, dir string) (addresses []string) {
	listing, _ := repository{workTree: dir}.git(ctx, "", "config", "--get-regexp", `^remote\..*\.url$`)
	for line := range strings.Lines(listing) {
		_, address, _ := strings.Cut(strings.TrimSpace(line), " ")
		addresses = append(addresses, address)
	}
	return addresses
}

// MainBranch returns the likely name of the branch that pull requests go into, for the repository that holds dir.
func MainBranch(ctx context.Context, dir string) string {
	r := repository{workTree: dir}
	for _, name := range []string{"main", "master", "trunk"} {
		if _, found := r.object(ctx, "refs/heads/"+name); found {
			return name
		}
	}
	return "main"
}
