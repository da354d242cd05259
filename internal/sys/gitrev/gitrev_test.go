package gitrev_test

import (
	"io/fs"
	"os"
	"os/exec"
	"path/filepath"
	"strings"
	"testing"

	"github.com/strata-krm/strata/internal/sys/gitrev"
	"github.com/strata-krm/strata/internal/testkit"
)

// withSubmodule makes a repository whose directory app holds a.yaml and the submodule s, which holds the submodule
// inner. It then runs a script there, and returns the repository's parent.
func withSubmodule(t *testing.T, script string) string {
	top, err := filepath.EvalSymlinks(t.TempDir())
	if err != nil {
		t.Fatal(err)
	}
	testkit.WriteFiles(t, top, map[string]string{
		"config":       "[user]\nname=t\nemail=t@example.invalid\n[protocol \"file\"]\nallow=always\n",
		"inner/i.yaml": "", "sub/s.yaml": "", "repo/app/a.yaml": "", "repo/other/o.yaml": "",
	})
	t.Setenv("GIT_CONFIG_GLOBAL", filepath.Join(top, "config"))
	shell := exec.Command("sh", "-ec", `commit() { git add -A; git commit -qm x; }
		cd inner; git init -q; commit
		cd ../sub; git init -q; git submodule -q add ../inner inner; commit
		cd ../repo; git init -q; git submodule -q add --name named ../sub app/s; git submodule -q update --init --recursive; commit
		`+script)
	shell.Dir = top
	if output, err := shell.CombinedOutput(); err != nil {
		t.Fatalf("%v\n%s", err, output)
	}
	return top
}

func exported(t *testing.T, revision, dir string) string {
	t.Helper()
	copied, err := gitrev.Export(t.Context(), revision, dir)
	if err != nil {
		t.Fatal(err)
	}
	defer copied.Close()
	old, _ := copied.Path(dir)
	var names []string
	err = fs.WalkDir(os.DirFS(old), ".", func(name string, _ fs.DirEntry, err error) error {
		if strings.HasSuffix(name, ".yaml") {
			names = append(names, name)
		}
		return err
	})
	if err != nil {
		t.Fatal(err)
	}
	return strings.Join(names, " ")
}

func TestARevisionHasItsSubmodules(t *testing.T) {
	for name, script := range map[string]string{
		"kept":     "git commit -qm x --allow-empty",
		"removed":  "git rm -q app/s; commit",
		"moved":    "git mv app/s other/s; commit",
		"vendored": "git rm -q app/s; mkdir app/s; touch app/s/v.yaml; commit",
	} {
		t.Run(name, func(t *testing.T) {
			top := withSubmodule(t, script)
			testkit.Same(t, exported(t, "HEAD~1", filepath.Join(top, "repo", "app")), "a.yaml s/inner/i.yaml s/s.yaml")
		})
	}
}

func TestASubmoduleThatIsNotInitialised(t *testing.T) {
	app := filepath.Join(withSubmodule(t, "git submodule -q deinit -f app/s; mkdir app/empty"), "repo", "app")
	testkit.Same(t, exported(t, "HEAD", app), "a.yaml")
	for name, want := range map[string]bool{"s": true, "empty": false, ".": false} {
		if got := gitrev.IsSubmodule(filepath.Join(app, name)); got != want {
			t.Errorf("IsSubmodule(%s) = %v", name, got)
		}
	}
}

func TestARemovedSubmoduleThatWasNeverClonedIsRefused(t *testing.T) {
	top := withSubmodule(t, "git rm -q app/s; commit; git clone -q . ../fresh")
	_, err := gitrev.Export(t.Context(), "HEAD~1", filepath.Join(top, "fresh", "app"))
	testkit.Refused(t, err, "submodule app/s", "git submodule update --init")
}

func TestTheVariablesOfAHookDoNotMisleadIt(t *testing.T) {
	top := withSubmodule(t, "git worktree add -q ../linked; git -C ../linked submodule -q update --init --recursive")
	t.Chdir(filepath.Join(top, "linked"))
	t.Setenv("GIT_DIR", filepath.Join(top, "repo", ".git", "worktrees", "linked"))
	t.Setenv("GIT_INDEX_FILE", filepath.Join(top, "repo", ".git", "worktrees", "linked", "index"))
	for range 2 {
		testkit.Same(t, exported(t, "HEAD", filepath.Join(top, "linked", "app")), "a.yaml s/inner/i.yaml s/s.yaml")
		t.Setenv("GIT_WORK_TREE", ".")
	}
}
