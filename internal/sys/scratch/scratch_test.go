//go:build !windows

package scratch_test

import (
	"context"
	"errors"
	"os"
	"os/exec"
	"path/filepath"
	"strings"
	"syscall"
	"testing"
	"time"

	"github.com/strata-krm/strata/internal/sys/scratch"
)

// TestChild is the program that the next test interrupts, while it fills a directory or after.
func TestChild(t *testing.T) {
	when := os.Getenv("SCRATCH_TEST_INTERRUPT")
	if when == "" {
		t.Skip("it runs only as a child")
	}
	interrupt := func() error { return syscall.Kill(os.Getpid(), syscall.SIGTERM) }
	dir, err := scratch.New(t.Context(), "copy", func(ctx context.Context, path string) error {
		if when == "during" && interrupt() == nil {
			<-ctx.Done()
		}
		return os.MkdirAll(filepath.Join(path, "late"), 0o755)
	})
	if err == nil && when == "after" {
		err = interrupt()
	}
	if err == nil && when == "closing" {
		err = errors.Join(interrupt(), dir.Close())
	}
	time.Sleep(time.Minute)
	t.Fatal("the signal did not end the program", err)
}

func TestASignalLeavesNothingBehind(t *testing.T) {
	for _, when := range []string{"during", "after", "closing", "closing", "closing"} {
		temp := t.TempDir()
		child := exec.Command(os.Args[0], "-test.run=TestChild")
		child.Env = append(os.Environ(), "SCRATCH_TEST_INTERRUPT="+when, "TMPDIR="+temp)
		output, err := child.CombinedOutput()
		if left, _ := os.ReadDir(temp); err == nil || !strings.Contains(err.Error(), "terminated") || len(left) > 0 {
			t.Errorf("%s: it ended with %v and left %v\n%s", when, err, left, output)
		}
	}
}

func TestThePathIsAbsolute(t *testing.T) {
	t.Chdir(t.TempDir())
	t.Setenv("TMPDIR", ".")
	dir, err := scratch.New(t.Context(), "copy", func(context.Context, string) error { return nil })
	if err != nil || !filepath.IsAbs(dir.Path) || dir.Close() != nil {
		t.Fatalf("got %v and %v", dir, err)
	}
}

func TestAFailureLeavesNothingBehind(t *testing.T) {
	var made string
	_, err := scratch.New(t.Context(), "copy", func(_ context.Context, path string) error {
		made = path
		return os.ErrInvalid
	})
	if _, statErr := os.Stat(made); err == nil || made == "" || statErr == nil {
		t.Fatalf("got %v, and %q is still there", err, made)
	}
}
