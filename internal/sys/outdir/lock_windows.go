package outdir

import (
	"os"
	"path/filepath"

	"github.com/gofrs/flock"
)

// lockOf gives all directories one lock, outside what users commit: Windows can lock only files.
func lockOf(string) *flock.Flock { return flock.New(filepath.Join(os.TempDir(), "strata.lock")) }
