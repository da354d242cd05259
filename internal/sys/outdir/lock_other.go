//go:build !windows

package outdir

import (
	"os"

	"github.com/gofrs/flock"
)

// lockOf locks the directory itself, which leaves no file for users to commit.
func lockOf(dir string) *flock.Flock { return flock.New(dir, flock.SetFlag(os.O_RDONLY)) }
