package outdir

import (
	"fmt"
	"os"
)

// whileLocked makes dir if need be, waits until no other run works in it, and calls work.
func whileLocked(dir string, work func(*os.Root) error) error {
	if err := os.MkdirAll(dir, 0o755); err != nil {
		return err
	}
	root, err := os.OpenRoot(dir)
	if err != nil {
		return err
	}
	defer root.Close()
	lock := lockOf(dir)
	if err := lock.Lock(); err != nil {
		return fmt.Errorf("locking %s: %w", dir, err)
	}
	defer lock.Close()
	return work(root)
}
