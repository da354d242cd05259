package cli

import (
	"io"
	"os"
	"path/filepath"

	"github.com/strata-krm/strata/filters"
	"github.com/strata-krm/strata/internal/report/view"
	"github.com/strata-krm/strata/internal/review/check"
)

func printSARIF(stdout io.Writer, report check.Report, dir string) error {
	locate := func(source filters.Source) (string, bool) { return fileFor(source, dir) }
	text, err := view.JSON(report.SARIF(versionText(), locate))
	if err == nil {
		_, err = io.WriteString(stdout, text)
	}
	return err
}

// fileFor returns the file that stands for a source, from the working directory, and whether it is the source's own.
// For a directory, or a template of a remote chart, that is the nearest fleet.yaml.
func fileFor(source filters.Source, dir string) (file string, own bool) {
	if source.File == "" && dir == "-" {
		return "stdin", true
	}
	name := filepath.FromSlash(source.File)
	if name == "" {
		name = dir
	}
	if isFile(name) {
		return fromWorkingDir(name), true
	}
	for above := name; ; above = filepath.Dir(above) {
		if settings := filepath.Join(above, "fleet.yaml"); isFile(settings) {
			return fromWorkingDir(settings), false
		}
		if above == filepath.Dir(above) {
			return fromWorkingDir(name), false
		}
	}
}

func isFile(name string) bool {
	info, err := os.Stat(name)
	return err == nil && !info.IsDir()
}

func fromWorkingDir(name string) string {
	if inside := pathsInside(".", name); filepath.IsAbs(name) && len(inside) > 0 {
		return inside[0]
	}
	return filepath.ToSlash(name)
}
