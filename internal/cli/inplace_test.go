package cli

import (
	"errors"
	"io"
	"strings"
	"testing"

	"github.com/strata-krm/strata/fn"
	"github.com/strata-krm/strata/internal/testkit"
	"github.com/strata-krm/strata/internal/testkit/inplace"
)

func renderInPlace(dir string) error {
	return inplace.Render(dir, func(in io.Reader, out io.Writer) error { return fn.Function{}.Run(in, out, io.Discard) })
}

func renderedBy(t *testing.T, stdin string, args ...string) (string, error) {
	stdout, stderr, code := runStrata(stdin, args...)
	if code != exitDone {
		return "", errors.New(stderr)
	}
	return inplace.Canonical(testkit.Items(t, stdout)), nil
}

func TestARunInPlaceEqualsAFreshOne(t *testing.T) {
	inplace.Property(t, renderInPlace, func(dir string) (string, error) { return renderedBy(t, "", "render", dir) })
}

func TestRenderReadsEachScenarioAsTheFunctionDoes(t *testing.T) {
	inplace.Run(t, "../../fn/testdata/in-place.yaml", func(dir string) error {
		before, beforeErr := renderedBy(t, "", "render", dir)
		refusal := renderInPlace(dir)
		if refusal != nil {
			// Only a host deletes files, so the command line leaves it at a warning.
			if beforeErr == nil && !strings.Contains(refusal.Error(), "unmatched-selector") {
				t.Errorf("render passes what the function refuses: %v", refusal)
			}
			return refusal
		}
		after, afterErr := renderedBy(t, "", "render", dir)
		if err := errors.Join(beforeErr, afterErr); err != nil {
			return err
		}
		testkit.Same(t, before, inplace.Resources(t, dir))
		testkit.Same(t, after, before)
		return nil
	})
}
