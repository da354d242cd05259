package cli

import (
	"archive/tar"
	"bytes"
	"compress/gzip"
	"crypto/sha256"
	"encoding/base64"
	"errors"
	"fmt"
	"net/http"
	"net/http/httptest"
	"os"
	"path/filepath"
	"strings"
	"sync"
	"testing"

	"github.com/strata-krm/strata/internal/testkit"
)

// chartServer is a chart repository at /charts and an OCI registry, both behind one password.
type chartServer struct {
	*httptest.Server
	mutex    sync.Mutex
	files    map[string][]byte
	versions map[string][]string
	requests int
	// busy has the statuses of the next answers.
	busy []int
}

const chartPassword = "hunter2"

func startChartServer(t *testing.T) *chartServer {
	s := &chartServer{files: map[string][]byte{"/v2/": nil}, versions: map[string][]string{}}
	s.Server = httptest.NewServer(s)
	t.Cleanup(s.Close)
	home := t.TempDir()
	for _, name := range []string{"HOME", "USERPROFILE", "DOCKER_CONFIG", "HELM_CONFIG_HOME", "HELM_CACHE_HOME", "HELM_DATA_HOME"} {
		t.Setenv(name, home)
	}
	t.Setenv("HELM_REPOSITORY_CONFIG", filepath.Join(home, "repositories.yaml"))
	t.Setenv("HELM_REGISTRY_CONFIG", filepath.Join(home, "config.json"))
	testkit.WriteFiles(t, home, map[string]string{
		"repositories.yaml": fmt.Sprintf("repositories: [{name: mine, url: '%s/charts/', username: me, password: %s}]", s.URL, chartPassword),
		"config.json":       fmt.Sprintf(`{"auths": {%q: {"auth": %q}}}`, s.Listener.Addr(), base64.StdEncoding.EncodeToString([]byte("me:"+chartPassword))),
	})
	t.Chdir(t.TempDir())
	return s
}

func (s *chartServer) ServeHTTP(response http.ResponseWriter, request *http.Request) {
	s.mutex.Lock()
	defer s.mutex.Unlock()
	s.requests++
	data, found := s.files[request.URL.Path]
	switch _, password, _ := request.BasicAuth(); {
	case len(s.busy) > 0:
		response.Header().Set("Retry-After", "0")
		response.WriteHeader(s.busy[0])
		s.busy = s.busy[1:]
	case password != chartPassword:
		response.Header().Set("WWW-Authenticate", `Basic realm="charts"`)
		response.WriteHeader(http.StatusUnauthorized)
	case !found:
		response.WriteHeader(http.StatusNotFound)
	default:
		if strings.Contains(request.URL.Path, "/manifests/") {
			response.Header().Set("Content-Type", "application/vnd.oci.image.manifest.v1+json")
			response.Header().Set("Docker-Content-Digest", sha256Of(data))
		}
		response.Header().Set("Content-Length", fmt.Sprint(len(data)))
		_, _ = response.Write(data)
	}
}

func sha256Of(data []byte) string { return fmt.Sprintf("sha256:%x", sha256.Sum256(data)) }

// publish offers a chart, which renders one ConfigMap, in the repository and in the registry.
func (s *chartServer) publish(t *testing.T, name, version, build string) {
	metadata := fmt.Sprintf(`{"apiVersion": "v2", "name": %q, "version": %q}`, name, version)
	var packed bytes.Buffer
	zipper := gzip.NewWriter(&packed)
	archive := tar.NewWriter(zipper)
	for _, file := range [][2]string{
		{"Chart.yaml", metadata},
		{"templates/app.yaml", "{apiVersion: v1, kind: ConfigMap, metadata: {name: '{{ .Release.Name }}-{{ .Chart.Name }}-{{ .Chart.Version }}" + build + "'}}"},
	} {
		err := archive.WriteHeader(&tar.Header{Name: name + "/" + file[0], Size: int64(len(file[1])), Mode: 0o644})
		if _, writeErr := archive.Write([]byte(file[1])); errors.Join(err, writeErr) != nil {
			t.Fatal(err, writeErr)
		}
	}
	if err := errors.Join(archive.Close(), zipper.Close()); err != nil {
		t.Fatal(err)
	}

	s.mutex.Lock()
	defer s.mutex.Unlock()
	if build == "" {
		s.versions[name] = append(s.versions[name], version)
	}
	s.files["/charts/"+name+"-"+version+".tgz"] = packed.Bytes()
	index := "apiVersion: v1\nentries:\n"
	for name, versions := range s.versions {
		index += "  " + name + ":\n"
		for _, version := range versions {
			file := name + "-" + version + ".tgz"
			index += fmt.Sprintf("  - {apiVersion: v2, name: %s, version: %s, urls: [%s], digest: %x}\n", name, version, file, sha256.Sum256(s.files["/charts/"+file]))
		}
	}
	s.files["/charts/index.yaml"] = []byte(index)

	base := "/v2/team/" + name
	blob := func(kind string, data []byte) string {
		s.files[base+"/blobs/"+sha256Of(data)] = data
		return fmt.Sprintf(`{"mediaType": "application/vnd.cncf.helm.%s", "digest": %q, "size": %d}`, kind, sha256Of(data), len(data))
	}
	manifest := fmt.Appendf(nil, `{"schemaVersion": 2, "mediaType": "application/vnd.oci.image.manifest.v1+json", "config": %s, "layers": [%s]}`,
		blob("config.v1+json", []byte(metadata)), blob("chart.content.v1.tar+gzip", packed.Bytes()))
	s.files[base+"/manifests/"+strings.ReplaceAll(version, "+", "_")], s.files[base+"/manifests/"+sha256Of(manifest)] = manifest, manifest
	s.files[base+"/tags/list"] = fmt.Appendf(nil, `{"tags": ["%s"]}`, strings.ReplaceAll(strings.Join(s.versions[name], `", "`), "+", "_"))
}

func (s *chartServer) requestCount() int {
	s.mutex.Lock()
	defer s.mutex.Unlock()
	return s.requests
}

// expectRun runs a command line, and fails unless it ends so and prints each of words.
func expectRun(t *testing.T, line string, wantCode int, words ...string) {
	t.Helper()
	stdout, stderr, code := runStrata("", strings.Fields(line)...)
	if code != wantCode || strings.Contains(stdout+stderr, chartPassword) {
		t.Fatalf("strata %s: exit %d, want %d and no password\n%s%s", line, code, wantCode, stdout, stderr)
	}
	testkit.Refused(t, errors.New(stdout+stderr), words...)
}

func TestOneCacheServesBothSidesOfADiff(t *testing.T) {
	server := startChartServer(t)
	bundle := func(version string) map[string]string {
		server.publish(t, "shop", version, "")
		return map[string]string{"fleet.yaml": fmt.Sprintf("helm: {repo: '%s/charts', chart: shop, version: %s, releaseName: r}", server.URL, version)}
	}
	commitAll(t, ".", bundle("1.0.0"))
	testkit.WriteFiles(t, ".", bundle("2.0.0"))
	expectRun(t, "fetch . --charts cache", exitDone, "1 downloaded")
	expectRun(t, "diff . --base HEAD --charts cache", exitRefused, "before the change", "strata fetch . --charts cache --base HEAD")
	expectRun(t, "fetch . --charts cache --base HEAD", exitDone, "2 charts", "1 downloaded")
	expectRun(t, "diff . --base HEAD --charts cache --exit-code", exitDifferent, "+ ConfigMap/r-shop-2.0.0", "- ConfigMap/r-shop-1.0.0")
}

func TestFetchGetsWhatEveryClusterNeeds(t *testing.T) {
	server := startChartServer(t)
	for _, version := range []string{"1.0.0", "1.1.0", "2.0.0"} {
		server.publish(t, "shop", version, "")
		server.publish(t, "db", version, "")
	}
	repository, registry := server.URL+"/charts", "oci://"+server.Listener.Addr().String()+"/team"
	testkit.WriteFiles(t, ".", map[string]string{
		"clusters.yaml": "{apiVersion: fleet.cattle.io/v1alpha1, kind: Cluster, metadata: {name: a}}\n---\n{apiVersion: fleet.cattle.io/v1alpha1, kind: Cluster, metadata: {name: b}}",
		"in/http/fleet.yaml": fmt.Sprintf("helm: {repo: '%s', chart: shop, version: 1.x}\n", repository) +
			"targetCustomizations: [{clusterName: b, helm: {version: 2.0.0}}, {clusterName: absent, helm: {version: 9.0.0}}]",
		"in/oci/fleet.yaml":     fmt.Sprintf("helm: {repo: '%s/shop', version: 1.x}", registry),
		"in/older/fleet.yaml":   fmt.Sprintf("helm: {chart: '%s/shop'}", registry),
		"in/archive/fleet.yaml": fmt.Sprintf("helm: {chart: '%s/db-1.0.0.tgz'}", repository),
		"in/local/fleet.yaml":   "",
		"in/local/Chart.yaml": fmt.Sprintf("{apiVersion: v2, name: local, version: 1.0.0, dependencies: [{name: db, version: 1.x, repository: '%s'}, {name: shop, version: 1.x, repository: '@mine'}]}",
			registry),
		"in/local/Chart.lock": "dependencies: [{name: shop, version: 1.0.0, repository: '@mine'}]",
	})
	const flags = " in --clusters clusters.yaml --charts cache"
	expectRun(t, "render"+flags+" --cluster a", exitRefused, "run `strata fetch"+flags+"`")
	expectRun(t, "fetch"+flags+" --plain-http", exitDone, "7 charts in cache, 7 downloaded")

	before := server.requestCount()
	expectRun(t, "render"+flags+" --cluster a", exitDone, "in-http-shop-1.1.0", "in-oci-shop-1.1.0", "in-older-shop-2.0.0", "in-archive-db-1.0.0", "in-local-db-1.1.0", "in-local-shop-1.0.0")
	expectRun(t, "render"+flags+" --cluster b", exitDone, "in-http-shop-2.0.0")
	expectRun(t, "fetch"+flags+" --plain-http", exitDone, "7 charts in cache, 0 downloaded")
	if after := server.requestCount(); after != before {
		t.Fatalf("%d requests were made with a full cache", after-before)
	}
}

func TestTheLockFileHoldsAChartStill(t *testing.T) {
	for _, helm := range []string{"{repo: 'http://me:" + chartPassword + "@%s/charts', chart: shop, version: 1.x}", "{repo: 'oci://%s/team/shop', chart: shop, version: 1.x}"} {
		server := startChartServer(t)
		server.publish(t, "shop", "1.0.0", "")
		testkit.WriteFiles(t, ".", map[string]string{"in/fleet.yaml": "helm: " + fmt.Sprintf(helm, server.Listener.Addr())})
		const fetch, render = "fetch in --charts cache --plain-http", "render in --charts cache"
		expectRun(t, fetch, exitDone, "shop 1.0.0")
		lock, err := os.ReadFile("cache/charts.lock")
		archives, _ := filepath.Glob("cache/*.tgz")
		if err != nil || len(archives) != 1 || bytes.Contains(lock, []byte(chartPassword)) || !bytes.Contains(lock, []byte("resolved: 1.0.0")) {
			t.Fatalf("got %v, %v and\n%s", err, archives, lock)
		}
		damage := func() { testkit.WriteFiles(t, ".", map[string]string{archives[0]: "damaged"}) }

		server.publish(t, "shop", "1.1.0", "")
		damage()
		expectRun(t, render, exitRefused, "does not have the digest", "strata fetch")
		expectRun(t, fetch, exitDone, "1 downloaded")
		expectRun(t, render, exitDone, "in-shop-1.0.0")

		server.publish(t, "shop", "1.0.0", "-rebuilt")
		damage()
		expectRun(t, fetch, exitRefused, "no longer has the digest", "--update")
		expectRun(t, fetch+" --update", exitDone, "1 downloaded")
		expectRun(t, render, exitDone, "in-shop-1.1.0")
	}
}

func TestFetchReportsEachChartThatFails(t *testing.T) {
	server := startChartServer(t)
	server.publish(t, "shop", "1.0.0", "")
	server.publish(t, "db", "1.0.0", "")
	stranger := httptest.NewServer(http.HandlerFunc(func(response http.ResponseWriter, request *http.Request) {
		if request.Header.Get("Authorization") != "" {
			t.Error("another host was sent the repository's password")
		}
		_, _ = response.Write([]byte("<html>"))
	}))
	defer stranger.Close()
	server.files["/charts/db-1.0.0.tgz"] = server.files["/charts/shop-1.0.0.tgz"]
	server.files["/charts/index.yaml"] = fmt.Appendf(server.files["/charts/index.yaml"], "  moved: [{apiVersion: v2, name: moved, version: 1.0.0, urls: ['%s/moved.tgz']}]\n", stranger.URL)
	files := map[string]string{}
	for _, name := range []string{"shop", "db", "gone", "moved"} {
		files["in/"+name+"/fleet.yaml"] = fmt.Sprintf("helm: {repo: '%s/charts', chart: %s}", server.URL, name)
	}
	testkit.WriteFiles(t, ".", files)
	expectRun(t, "fetch in --charts cache", exitRefused, "1 chart in cache",
		"in/db/fleet.yaml:1", "digest that the repository's index gives", "in/gone/fleet.yaml:1", "no such chart", "in/moved/fleet.yaml:1", "is not a chart")
	expectRun(t, "fetch in --charts cache", exitRefused, "1 chart in cache, 0 downloaded")
}

func TestChartsAreDownloadedSideBySide(t *testing.T) {
	const charts = 4
	server := startChartServer(t)
	var waiting sync.WaitGroup
	waiting.Add(charts)
	// Each archive is held back until all are asked for, so downloads in turn would time out.
	server.Config.Handler = http.HandlerFunc(func(response http.ResponseWriter, request *http.Request) {
		if strings.HasSuffix(request.URL.Path, ".tgz") {
			waiting.Done()
			waiting.Wait()
		}
		server.ServeHTTP(response, request)
	})
	for i := range charts {
		name := fmt.Sprint("app", i)
		server.publish(t, name, "1.0.0", "")
		helm := fmt.Sprintf("helm: {repo: '%s/charts', chart: %s, version: 1.0.0}", server.URL, name)
		testkit.WriteFiles(t, "in", map[string]string{name + "/fleet.yaml": helm, name + "-again/fleet.yaml": helm})
	}
	expectRun(t, "fetch in --charts cache --timeout 20s", exitDone, "4 charts in cache, 4 downloaded")
}
