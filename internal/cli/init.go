package cli

import (
	"errors"
	"fmt"
	"io"
	"io/fs"
	"os"
	"path"
	"path/filepath"
	"slices"
	"strings"
	"sync"

	"github.com/spf13/cobra"

	"github.com/strata-krm/strata/filters"
	"github.com/strata-krm/strata/internal/project"
	"github.com/strata-krm/strata/internal/report/view"
	"github.com/strata-krm/strata/internal/source"
	"github.com/strata-krm/strata/internal/source/sources"
	"github.com/strata-krm/strata/internal/sys/folder"
	"github.com/strata-krm/strata/internal/sys/gitrev"
	"github.com/strata-krm/strata/internal/yaml/yamlio"
)

func newInitCommand() *cobra.Command {
	return &cobra.Command{
		Use:   "init [DIR]",
		Short: "Write " + project.FileName + ", so that the other commands need no flags",
		Long: `Init looks for Fleet's GitRepos, the roots of Flux and Argo CD, or else the
kustomizations that nothing includes. It writes what it finds into ` + project.FileName + `,
and says what it has guessed. It overwrites nothing.`,
		Example: `  strata init && strata fetch && strata check`,
		Args:    wantDir("one directory"),
		RunE:    func(command *cobra.Command, args []string) error { return initProject(command, dirOf(args)) },
	}
}

func initProject(command *cobra.Command, dir string) error {
	root, err := openDir(dir)
	if err != nil {
		return err
	}
	defer root.Close()
	if _, err := root.Lstat(project.FileName); err == nil {
		return filters.Source{File: path.Join(dir, project.FileName)}.Messagef(filters.ID{}, "",
			"exists already, and init overwrites nothing; move it away to start again")
	}
	draft := project.NewDraft(scanOf(root, dir))
	stdout := command.OutOrStdout()
	for _, file := range draft.Files {
		name, verb := path.Join(dir, file.Path), "wrote"
		if err := create(root, file); errors.Is(err, fs.ErrExist) {
			verb = "kept"
		} else if err != nil {
			return filters.Source{File: name}.Locate(filters.ID{}, withoutPath(err))
		}
		if file.Path != project.IgnoreFile { // the advice on fetch names it
			fmt.Fprintln(stdout, verb, name)
		}
	}
	return describeProject(command, dir, draft)
}

func scanOf(root *os.Root, dir string, skip ...string) *source.Scan {
	urls := sync.OnceValue(func() []string { return new(repoFlags).addressesOf(dir) })
	const maxRead = 1 << 30 // a scan reads more files than a run, and parses few
	files := folder.Open(root.FS(), dir, &yamlio.Budget{MaxBytes: maxRead}, skip)
	return source.NewScan(files, source.Options{URLs: urls})
}

// create writes a file that is not there yet, or leaves none.
func create(root *os.Root, text project.Text) error {
	if err := root.MkdirAll(filepath.Dir(text.Path), 0o777); err != nil {
		return err
	}
	file, err := root.OpenFile(text.Path, os.O_WRONLY|os.O_CREATE|os.O_EXCL, 0o666)
	if err != nil {
		return err
	}
	_, err = io.WriteString(file, text.Content)
	if err = errors.Join(err, file.Close()); err != nil {
		return errors.Join(err, root.Remove(text.Path))
	}
	return nil
}

// describeProject opens the project as any command would, and says what that finds.
func describeProject(command *cobra.Command, dir string, draft project.Draft) error {
	const maxNamed = 8
	stdout := command.OutOrStdout()
	found := "no deployer or kustomization, so the directory is read as plain manifests"
	repo, err := new(repoFlags).open(dir)
	if len(draft.Tools) > 0 {
		found = strings.Join(draft.Tools, " and ")
	}
	if err == nil {
		defer repo.Close()
		if names := namesOf(repo.chosen); names[0] != "" {
			found += ", with " + view.Count(len(names), "cluster") + ": " + view.Some(names, maxNamed)
		}
	}
	fmt.Fprintln(stdout, "found", found)
	for _, note := range draft.Notes {
		fmt.Fprintln(stdout, "guessed:", note)
	}
	where := ""
	if dir != "." {
		where = " " + shellWord(dir)
	}
	base := gitrev.MainBranch(command.Context(), dir)
	fmt.Fprintf(stdout, `
Set kube-version in %[1]s, and then run:
  strata fetch%[2]s%[5]s         # downloads remote charts and bases, which %[3]s keeps out of git
  strata check%[2]s%[5]s         # says what is wrong today
  strata diff%[2]s --base %[4]s  # says what a change does, and fails on what it breaks
`, project.FileName, where, project.IgnoreFile, base, strings.Repeat(" ", len(base)))
	return err
}

// suggestInit says so if a directory with no project file is read without the flags that its files call for.
func (f *repoFlags) suggestInit(stderr io.Writer, dir string) {
	if dir == "-" || f.saysWhereClustersAre() || exists(filepath.Join(dir, project.FileName)) ||
		project.RefuseMisnamed(dir, "") != nil {
		return
	}
	if top := project.Nearest(dir); top != "" {
		fmt.Fprintf(stderr, "note: %s is not read, since a directory below it is given; give %s to use it\n",
			path.Join(filepath.ToSlash(top), project.FileName), shellWord(top))
		return
	}
	root, err := openDir(dir)
	if err != nil {
		return
	}
	defer root.Close()
	for _, estate := range sources.Detect(scanOf(root, dir)) {
		if len(estate.Clusters) > 0 || len(estate.Globs) > 0 && !slices.Equal(estate.Globs, []string{"."}) {
			fmt.Fprintf(stderr, "note: this looks like a repository for %s; `%s` finds its clusters\n",
				estate.Kind.Tool, strings.TrimSuffix("strata init "+shellWord(dir), " ."))
			return
		}
	}
}
