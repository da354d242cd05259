package remotecache_test

import (
	"archive/tar"
	"bytes"
	"compress/gzip"
	"crypto/sha256"
	"errors"
	"fmt"
	"io/fs"
	"net/http"
	"net/http/httptest"
	"os"
	"os/exec"
	"path/filepath"
	"strings"
	"testing"
	"time"

	"github.com/strata-krm/strata/internal/build/remotecache"
	"github.com/strata-krm/strata/internal/sys/folder"
	"github.com/strata-krm/strata/internal/testkit"
	"github.com/strata-krm/strata/internal/yaml/yamlio"
)

const addon = "https://git.example.com/team/addon.git"

// inEmptyHome runs a test in an empty directory, without the user's settings of git and Helm.
func inEmptyHome(t *testing.T) {
	t.Chdir(t.TempDir())
	for _, name := range []string{"HOME", "XDG_CONFIG_HOME", "DOCKER_CONFIG", "HELM_CONFIG_HOME"} {
		t.Setenv(name, t.TempDir())
	}
	t.Setenv("GIT_ALLOW_PROTOCOL", "file")
}

func git(t *testing.T, dir string, args ...string) string {
	t.Helper()
	options := []string{"-C", dir, "-c", "user.name=test", "-c", "user.email=test@example.com"}
	output, err := exec.Command("git", append(options, args...)...).CombinedOutput()
	if err != nil {
		t.Fatalf("git %v: %v\n%s", args, err, output)
	}
	return strings.TrimSpace(string(output))
}

// release commits a file named version to a repository, tags that, and returns the commit.
func release(t *testing.T, dir, version string) string {
	testkit.WriteFiles(t, dir, map[string]string{"version": version})
	git(t, dir, "init", "-q", "-b", "main")
	git(t, dir, "add", "version")
	git(t, dir, "commit", "-qm", version)
	git(t, dir, "tag", "-fam", version, version)
	return git(t, dir, "rev-parse", "HEAD")
}

func mirrored(t *testing.T, mirrors ...string) remotecache.FetchOptions {
	parsed, err := remotecache.ParseMirrors(append(mirrors, "https://git.example.com/team=team"))
	if err != nil {
		t.Fatal(err)
	}
	return remotecache.FetchOptions{Mirrors: parsed, PlainHTTP: true}
}

// fetch downloads a source, and returns one of its files as a later render reads it.
func fetch(t *testing.T, options remotecache.FetchOptions, file string, meanings ...remotecache.Source) (string, error) {
	t.Helper()
	fetcher, err := remotecache.NewFetcher("cache", options)
	if err != nil {
		t.Fatal(err)
	}
	if _, err := fetcher.Files(meanings[0], meanings[1:]...); errors.Join(err, fetcher.Save()) != nil {
		return "", err
	}
	return read(file, meanings...)
}

func read(file string, meanings ...remotecache.Source) (string, error) {
	cache, err := remotecache.Open("cache", "strata fetch", &yamlio.Budget{})
	if err != nil {
		return "", err
	}
	tree, err := cache.Files(meanings[0], meanings[1:]...)
	if err != nil {
		return "", err
	}
	files := folder.Open(tree, tree.Label(), &yamlio.Budget{}, nil)
	if files.Find(file) == nil {
		return "", fs.ErrNotExist
	}
	text, err := files.Read(files.Find(file))
	return string(text), err
}

func expect(t *testing.T, want string) func(string, error) {
	return func(got string, err error) {
		t.Helper()
		if got != want || err != nil {
			t.Errorf("got %q and %v, want %q", got, err, want)
		}
	}
}

func archives(t *testing.T) []string {
	names, err := filepath.Glob("cache/*.zip")
	if err != nil || len(names) == 0 {
		t.Fatal("the cache has no archive", err)
	}
	return names
}

func keepOnlyTheLock(t *testing.T) {
	for _, name := range archives(t) {
		if err := os.Remove(name); err != nil {
			t.Fatal(err)
		}
	}
}

func TestEveryKindOfRef(t *testing.T) {
	inEmptyHome(t)
	first := release(t, "team/addon", "v1.2.0")
	git(t, "team/addon", "branch", "old")
	for _, version := range []string{"v1.10.0", "v1.11.0-rc.1", "v1.12", "v2.0.0"} {
		release(t, "team/addon", version)
	}
	for source, want := range map[remotecache.Source]string{
		{}: "v2.0.0", {Ref: "old"}: "v1.2.0", {Ref: "refs/tags/v1.10.0"}: "v1.10.0", {Ref: first}: "v1.2.0",
		{Ref: first[:8]}: "v1.2.0", {Semver: "1.x"}: "v1.10.0", {Semver: ">=1.0.0-0", Filter: "rc"}: "v1.11.0-rc.1",
	} {
		source.Git = addon
		expect(t, want)(fetch(t, mirrored(t), "version", source))
	}
	scp := remotecache.Source{Git: "git@git.example.com:team/addon"}
	expect(t, "v2.0.0")(fetch(t, mirrored(t, "git@git.example.com:=."), "version", scp))
	_, err := fetch(t, mirrored(t), "version", remotecache.Source{Git: addon, Semver: "3.x"})
	testkit.Refused(t, err, addon+" at 3.x", "no tag is in that range")
}

func TestARefIsPinnedToItsCommit(t *testing.T) {
	inEmptyHome(t)
	source, options := remotecache.Source{Git: "https://me:hunter2@git.example.com/team/addon.git", Ref: "main"}, mirrored(t)
	first := release(t, "team/addon", "v1")
	expect(t, "v1")(fetch(t, options, "version", source))
	if lock, _ := os.ReadFile("cache/charts.lock"); !bytes.Contains(lock, []byte(first)) || bytes.Contains(lock, []byte("hunter2")) {
		t.Errorf("the lock file is\n%s", lock)
	}
	release(t, "team/addon", "v2")
	keepOnlyTheLock(t)
	_, err := read("version", source)
	testkit.Refused(t, err, "is missing from cache", "strata fetch")
	expect(t, "v1")(fetch(t, options, "version", source))

	testkit.WriteFiles(t, ".", map[string]string{archives(t)[0]: "damaged"})
	_, err = read("version", source)
	testkit.Refused(t, err, "does not have the digest")

	release(t, "rewritten", "v3")
	options = mirrored(t, addon+"=rewritten")
	_, err = fetch(t, options, "version", source)
	testkit.Refused(t, err, "it has changed", first, "--update")
	options.Update = true
	expect(t, "v3")(fetch(t, options, "version", source))
}

func TestARepositoryComesWhole(t *testing.T) {
	inEmptyHome(t)
	inner := release(t, "team/inner.git", "inner")
	testkit.WriteFiles(t, "team/addon", map[string]string{
		".gitattributes": "version export-ignore", ".gitmodules": "[submodule \"m\"]\npath = lib/m\nurl = ../inner.git",
	})
	if err := os.Symlink("version", "team/addon/link"); err != nil {
		t.Skip(err)
	}
	release(t, "team/addon", "outer")
	git(t, "team/addon", "add", ".")
	git(t, "team/addon", "update-index", "--add", "--cacheinfo", "160000,"+inner+",lib/m")
	git(t, "team/addon", "commit", "-qm", "more")
	source := remotecache.Source{Git: addon, Submodules: true}
	expect(t, "outer")(fetch(t, mirrored(t), "link", source))
	expect(t, "inner")(read("lib/m/version", source))
}

func TestAnAddressAndARefStayArguments(t *testing.T) {
	inEmptyHome(t)
	release(t, "team/addon", "v1")
	local, _ := filepath.Abs("team/addon")
	for _, address := range []string{
		local, "team/addon", "file://" + local, "ext::true", "--upload-pack=true", "ssh://-oProxyCommand=true/a",
		"-o@host:a", "me@host/team/addon",
	} {
		_, err := fetch(t, mirrored(t), "version", remotecache.Source{Git: address})
		testkit.Refused(t, err, "a repository's address must")
	}
	for _, ref := range []string{"--upload-pack=true", "main:other", "+main", "^main", "refs/*", "main\nv1"} {
		_, err := fetch(t, mirrored(t), "version", remotecache.Source{Git: addon, Ref: ref})
		testkit.Refused(t, err, "is not the name of a branch")
	}
	_, err := fetch(t, mirrored(t), "version", remotecache.Source{Git: "https://git.example.com/team/../team/addon"})
	testkit.Refused(t, err, "leads out of the mirror")
}

func serve(t *testing.T, files map[string]string) *httptest.Server {
	server := httptest.NewServer(http.HandlerFunc(func(response http.ResponseWriter, request *http.Request) {
		text, found := files[request.URL.Path]
		if !found {
			response.WriteHeader(http.StatusNotFound)
		}
		response.Header().Set("Content-Type", "application/vnd.oci.image.manifest.v1+json")
		fmt.Fprint(response, text)
	}))
	t.Cleanup(server.Close)
	return server
}

func TestAFileIsPinnedToItsContent(t *testing.T) {
	inEmptyHome(t)
	files := map[string]string{"/install": "one", "/page": "<!DOCTYPE html>"}
	server := serve(t, files)
	repository, file := remotecache.Source{Git: addon}, remotecache.Source{File: server.URL + "/install"}
	expect(t, "one")(fetch(t, mirrored(t), "install", repository, file))
	files["/install"] = "two"
	keepOnlyTheLock(t)
	_, err := fetch(t, mirrored(t), "install", repository, file)
	testkit.Refused(t, err, "it has changed", "--update")
	_, err = fetch(t, mirrored(t), "page", repository, remotecache.Source{File: server.URL + "/page"})
	testkit.Refused(t, err, "the mirror has no repository", "a web page")
}

// push adds to a registry's files an artifact of one file, and returns its digest.
func push(t *testing.T, files map[string]string, tag, name string) string {
	var layer bytes.Buffer
	zipper := gzip.NewWriter(&layer)
	archive := tar.NewWriter(zipper)
	headerErr := archive.WriteHeader(&tar.Header{Name: name, Size: int64(len(tag))})
	if _, err := archive.Write([]byte(tag)); errors.Join(headerErr, err, archive.Close(), zipper.Close()) != nil {
		t.Fatal("no archive", err)
	}
	digestOf := func(text string) string { return fmt.Sprintf("sha256:%x", sha256.Sum256([]byte(text))) }
	manifest := fmt.Sprintf(`{"schemaVersion": 2, "layers": [{"mediaType": "files", "digest": %q, "size": %d}]}`,
		digestOf(layer.String()), layer.Len())
	files["/v2/app/blobs/"+digestOf(layer.String())] = layer.String()
	files["/v2/app/manifests/"+tag], files["/v2/app/manifests/"+digestOf(manifest)] = manifest, manifest
	return digestOf(manifest)
}

func TestAnArtifactByTagRangeAndDigest(t *testing.T) {
	inEmptyHome(t)
	files := map[string]string{"/v2/app/tags/list": `{"tags": ["1.0.0", "latest", "1.1.0_up1", "2.0.0"]}`}
	first := push(t, files, "1.0.0", "./version")
	push(t, files, "1.1.0_up1", "version")
	push(t, files, "latest", "version")
	push(t, files, "2.0.0", "../version")
	const address = "oci://registry.example.com/app"
	options := mirrored(t, "oci://registry.example.com=oci://"+serve(t, files).Listener.Addr().String())
	for source, want := range map[remotecache.Source]string{
		{}: "latest", {Ref: "1.0.0", Layer: "files"}: "1.0.0", {Ref: first}: "1.0.0", {Semver: "1.x"}: "1.1.0_up1",
	} {
		source.OCI = address
		expect(t, want)(fetch(t, options, "version", source))
	}
	files["/v2/app/manifests/latest"] = files["/v2/app/manifests/1.0.0"]
	keepOnlyTheLock(t)
	expect(t, "latest")(fetch(t, options, "version", remotecache.Source{OCI: address}))
	_, err := fetch(t, options, "version", remotecache.Source{OCI: address, Ref: "2.0.0"})
	testkit.Refused(t, err, "no path inside it")

	testkit.WriteFiles(t, "copy", map[string]string{"version": "copied"})
	expect(t, "copied")(fetch(t, mirrored(t, address+"=copy"), "version", remotecache.Source{OCI: address, Ref: "3.0.0"}))
}

func TestAStalledDownloadEndsAndIsNamed(t *testing.T) {
	inEmptyHome(t)
	server := httptest.NewServer(http.HandlerFunc(func(response http.ResponseWriter, request *http.Request) {
		if request.URL.Path == "/half.tgz" {
			fmt.Fprint(response, "a start")
			_ = http.NewResponseController(response).Flush()
		}
		<-request.Context().Done()
	}))
	defer server.Close()
	fetcher, err := remotecache.NewFetcher("cache", remotecache.FetchOptions{Patience: 50 * time.Millisecond})
	if err != nil {
		t.Fatal(err)
	}
	_, err = fetcher.Archive(remotecache.NewReference(server.URL, "shop", "1.x"))
	testkit.Refused(t, err, "the chart shop 1.x", "timed out")
	_, err = fetcher.Archive(remotecache.NewReference("", server.URL+"/half.tgz", ""))
	testkit.Refused(t, err, "half.tgz", "timed out")
}
