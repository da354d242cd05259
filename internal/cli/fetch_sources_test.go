package cli

import (
	"fmt"
	"net/http"
	"net/http/httptest"
	"os"
	"regexp"
	"slices"
	"strings"
	"sync"
	"testing"
	"time"

	"github.com/strata-krm/strata/internal/testkit"
)

func (s *chartServer) registry() string { return "oci://" + s.Listener.Addr().String() + "/team" }

func (s *chartServer) beBusy(statuses ...int) {
	s.mutex.Lock()
	defer s.mutex.Unlock()
	s.busy = statuses
}

// startStranger serves what must never be sent a password.
func startStranger(t *testing.T, handle http.HandlerFunc) *httptest.Server {
	stranger := httptest.NewServer(http.HandlerFunc(func(response http.ResponseWriter, request *http.Request) {
		if request.Header.Get("Authorization") != "" || request.URL.RawQuery != "" {
			t.Errorf("%s was sent a password", request.URL)
		}
		handle(response, request)
	}))
	t.Cleanup(stranger.Close)
	return stranger
}

func writeBundle(t *testing.T, dir, helm string, args ...any) {
	testkit.WriteFiles(t, dir, map[string]string{"fleet.yaml": "helm: " + fmt.Sprintf(helm, args...)})
}

func readLock(t *testing.T) string {
	lock, err := os.ReadFile("cache/charts.lock")
	if err != nil {
		t.Fatal(err)
	}
	return string(lock)
}

func TestAVersionWithBuildMetadataInARegistry(t *testing.T) {
	server := startChartServer(t)
	server.publish(t, "shop", "1.2.0+up3", "")
	for i, helm := range []string{
		"{repo: '%s/shop', version: 1.2.0+up3}", "{repo: '%s/shop', version: 1.2.0_up3}", "{repo: '%s/shop', version: 1.x}",
		"{chart: '%s/shop:1.2.0+up3'}", "{chart: '%s/shop:1.2.0_up3', version: 1.2.0+up3}",
	} {
		writeBundle(t, fmt.Sprint("in/", i), helm, server.registry())
	}
	expectRun(t, "fetch in --charts cache --plain-http", exitDone, "5 downloaded")
	// From the lock file alone.
	lock := readLock(t)
	testkit.WriteFiles(t, "again", map[string]string{"charts.lock": lock})
	expectRun(t, "fetch in --charts again --plain-http", exitDone, "5 charts")
}

// Messages leave out an address's query, so what they print cannot tell these two charts apart.
func TestArchivesThatDifferOnlyInTheirQuery(t *testing.T) {
	server := startChartServer(t)
	server.publish(t, "shop", "1.0.0", "")
	server.publish(t, "shop", "2.0.0", "")
	byQuery := httptest.NewServer(http.HandlerFunc(func(response http.ResponseWriter, request *http.Request) {
		_, _ = response.Write(server.files["/charts/shop-"+request.URL.Query().Get("version")+".tgz"])
	}))
	t.Cleanup(byQuery.Close)
	testkit.WriteFiles(t, ".", map[string]string{
		"in/fleet.yaml": fmt.Sprintf(`
helm: {releaseName: app, chart: '%[1]s/shop.tgz?version=1.0.0'}
targetCustomizations: [{clusterName: new, helm: {chart: '%[1]s/shop.tgz?version=2.0.0'}}]`, byQuery.URL),
		"clusters.yaml": `
{apiVersion: fleet.cattle.io/v1alpha1, kind: Cluster, metadata: {name: old}}
---
{apiVersion: fleet.cattle.io/v1alpha1, kind: Cluster, metadata: {name: new}}`,
	})
	expectRun(t, "fetch in --clusters clusters.yaml --charts cache", exitDone, "2 downloaded")
	expectRun(t, "render in --clusters clusters.yaml --charts cache --out out", exitDone)
	for cluster, want := range map[string]string{"old": "app-shop-1.0.0", "new": "app-shop-2.0.0"} {
		got, err := os.ReadFile("out/" + cluster + "/manifests.yaml")
		if !strings.Contains(string(got), want) {
			t.Errorf("the cluster %s got %s (%v), want %s", cluster, got, err, want)
		}
	}
}

func TestABusyServerIsTriedAgain(t *testing.T) {
	server := startChartServer(t)
	server.publish(t, "shop", "1.0.0", "")
	for _, repo := range []string{server.URL + "/charts", server.registry() + "/shop"} {
		writeBundle(t, "in", "{repo: '%s', chart: shop}", repo)
		server.beBusy(slices.Repeat([]int{http.StatusTooManyRequests}, 5)...)
		expectRun(t, "fetch in --charts cache --plain-http", exitRefused, "429")
		server.beBusy(http.StatusBadGateway, http.StatusTooManyRequests, http.StatusServiceUnavailable)
		expectRun(t, "fetch in --charts cache --plain-http", exitDone, "1 downloaded")
	}
}

func TestARedirectDoesNotCarryThePassword(t *testing.T) {
	server := startChartServer(t)
	server.publish(t, "shop", "1.0.0", "")
	archive := server.files["/charts/shop-1.0.0.tgz"]
	stranger := startStranger(t, func(response http.ResponseWriter, _ *http.Request) { _, _ = response.Write(archive) })
	front := httptest.NewServer(http.RedirectHandler(stranger.URL+"/shop.tgz", http.StatusFound))
	defer front.Close()
	testkit.WriteFiles(t, os.Getenv("HOME"), map[string]string{
		"repositories.yaml": fmt.Sprintf("repositories: [{name: a, url: '%s', username: me, password: %s}]", front.URL, chartPassword),
	})
	writeBundle(t, "in", "{chart: '%s/shop.tgz'}", front.URL)
	expectRun(t, "fetch in --charts cache", exitDone, "1 downloaded")

	// A registry keeps its blobs elsewhere.
	registry := httptest.NewServer(http.HandlerFunc(func(response http.ResponseWriter, request *http.Request) {
		if strings.HasSuffix(request.URL.Path, sha256Of(archive)) && request.Header.Get("Authorization") != "" {
			http.Redirect(response, request, stranger.URL, http.StatusTemporaryRedirect)
			return
		}
		server.ServeHTTP(response, request)
	}))
	defer registry.Close()
	address := fmt.Sprintf("oci://%s/team/shop", registry.Listener.Addr())
	testkit.WriteFiles(t, os.Getenv("HOME"), map[string]string{
		"repositories.yaml": fmt.Sprintf("repositories: [{name: a, url: '%s', username: me, password: %s}]", address, chartPassword),
	})
	writeBundle(t, "in", "{repo: '%s', version: 1.0.0}", address)
	expectRun(t, "fetch in --charts cache --plain-http", exitDone, "1 downloaded")
}

func TestFetchesAtOnceKeepEachOthersEntries(t *testing.T) {
	server := startChartServer(t)
	server.publish(t, "shop", "1.0.0", "")
	const count = 4
	var asked, fetches sync.WaitGroup
	asked.Add(count)
	slow := startStranger(t, func(response http.ResponseWriter, _ *http.Request) {
		asked.Done()
		asked.Wait() // every fetch has read the lock file by now
		_, _ = response.Write(server.files["/charts/shop-1.0.0.tgz"])
	})
	for i := range count {
		dir := fmt.Sprint("in", i)
		writeBundle(t, dir, "{chart: '%s/%d.tgz'}", slow.URL, i)
		fetches.Go(func() {
			if _, stderr, code := runStrata("", "fetch", dir, "--charts", "cache"); code != exitDone {
				t.Error(stderr)
			}
		})
	}
	fetches.Wait()
	if files, _ := os.ReadDir("cache"); strings.Count(readLock(t), "digest:") != count || len(files) != 2 {
		t.Fatalf("the cache has %v and\n%s", files, readLock(t))
	}
}

func TestAMirrorThatIsAnAddress(t *testing.T) {
	server := startChartServer(t)
	server.publish(t, "shop", "1.0.0", "")
	origin := startStranger(t, func(http.ResponseWriter, *http.Request) { t.Error("the original was asked") })
	host := origin.Listener.Addr().String()
	writeBundle(t, "in/index", "{repo: 'http://me:other@%s/a', chart: shop, version: 1.x}", host)
	writeBundle(t, "in/oci", "{repo: 'oci://%s/a/shop', version: 1.x}", host)
	writeBundle(t, "in/tagged", "{chart: 'oci://%s/a/shop:1.0.0'}", host)
	writeBundle(t, "in/archive", "{chart: 'http://%s/files/shop-1.0.0.tgz'}", host)
	for _, to := range []string{server.URL + "/charts", server.registry()} {
		expectRun(t, fmt.Sprintf("fetch in --charts cache --update --plain-http --chart-mirror http://%[1]s=nowhere"+
			" --chart-mirror http://%[1]s/a=%[2]s --chart-mirror oci://%[1]s/a/=%[2]s/ --chart-mirror http://%[1]s/files=%[3]s/charts",
			host, to, server.URL), exitDone, "4 downloaded")
		if lock := readLock(t); strings.Count(lock, host+"/") != 4 || strings.Contains(lock, server.Listener.Addr().String()+"/") {
			t.Fatalf("the lock file must keep the original addresses:\n%s", lock)
		}
	}
	expectRun(t, "render in --charts cache", exitDone, "in-index-shop-1.0.0", "in-oci-shop-1.0.0", "in-archive-shop-1.0.0")
	expectRun(t, "fetch in --charts cache --chart-mirror mirror", exitUsage, "FROM=TO")
}

func TestAMirrorGetsNoPasswordOfTheOriginal(t *testing.T) {
	server := startChartServer(t)
	server.publish(t, "shop", "1.0.0", "")
	// The copied index points at the original.
	index := strings.ReplaceAll(string(server.files["/charts/index.yaml"]), "urls: [", "urls: ["+server.URL+"/charts/")
	mirror := startStranger(t, func(response http.ResponseWriter, request *http.Request) {
		if request.URL.Path == "/index.yaml" {
			fmt.Fprint(response, index)
			return
		}
		_, _ = response.Write(server.files["/charts"+request.URL.Path])
	})
	writeBundle(t, "in/a", "{repo: 'http://me:%s@%s/charts', chart: shop}", chartPassword, server.Listener.Addr())
	writeBundle(t, "in/b", "{chart: '%s/charts/shop-1.0.0.tgz?token=t'}", server.URL)
	expectRun(t, "fetch in --charts cache --chart-mirror "+server.URL+"/charts="+mirror.URL, exitDone, "2 downloaded")
	if server.requestCount() > 0 {
		t.Error("the original was asked")
	}
	lock, err := os.ReadFile("cache/charts.lock")
	if err != nil || strings.Contains(string(lock), "token") {
		t.Errorf("the lock has the token: %s, %v", lock, err)
	}
	// Earlier releases wrote the query.
	earlier := regexp.MustCompile(`query-sha256=\w+`).ReplaceAllString(string(lock), "token=t")
	testkit.WriteFiles(t, "cache", map[string]string{"charts.lock": earlier})
	expectRun(t, "render in --charts cache --bundle b", exitDone, "kind: ConfigMap")
}

func TestAMirrorThatIsADirectory(t *testing.T) {
	server := startChartServer(t)
	files := map[string]string{
		"mirror/web/Chart.yaml":          "{apiVersion: v2, name: web, version: 3.0.0}",
		"mirror/web/.helmignore":         "left.yaml",
		"mirror/web/templates/a.yaml":    "{apiVersion: v1, kind: ConfigMap, metadata: {name: '{{ .Release.Name }}-source'}}",
		"mirror/web/templates/left.yaml": "{{ fail `packed` }}",
	}
	for _, chart := range [][2]string{{"shop", "1.0.0"}, {"shop", "1.1.0"}, {"shop", "2.0.0"}, {"shop-db", "1.9.0"}} {
		server.publish(t, chart[0], chart[1], "")
		name := chart[0] + "-" + chart[1] + ".tgz"
		files["mirror/"+name] = string(server.files["/charts/"+name])
	}
	testkit.WriteFiles(t, ".", files)
	host := server.Listener.Addr().String()
	writeBundle(t, "in/a", "{repo: 'http://%s/charts', chart: shop, version: 1.x}", host)
	writeBundle(t, "in/b", "{chart: 'oci://%s/team/shop:2.0.0'}", host)
	writeBundle(t, "in/c", "{chart: 'http://%s/charts/shop-1.0.0.tgz'}", host)
	writeBundle(t, "in/d", "{repo: 'http://%s/charts', chart: web}", host)
	writeBundle(t, "in/e", "{repo: 'oci://%s/other/web', version: 3.0.0}", host)
	fetch := fmt.Sprintf("fetch in --charts cache --chart-mirror http://%[1]s/charts=mirror --chart-mirror oci://%[1]s/team=mirror"+
		" --chart-mirror oci://%[1]s/other/web=mirror/web", host)
	expectRun(t, fetch, exitDone, "5 downloaded")
	expectRun(t, "render in --charts cache", exitDone, "in-a-shop-1.1.0", "in-b-shop-2.0.0", "in-c-shop-1.0.0", "in-d-source", "in-e-source")

	lock := readLock(t)
	if err := os.Chtimes("mirror/web/Chart.yaml", time.Time{}, time.Unix(1e9, 0)); err != nil {
		t.Fatal(err)
	}
	expectRun(t, fetch+" --update", exitDone, "5 downloaded")
	testkit.Same(t, readLock(t), lock)

	writeBundle(t, "in/f", "{repo: 'http://%s/charts', chart: web, version: 4.0.0}", host)
	writeBundle(t, "in/g", "{repo: 'http://%s/charts', chart: gone}", host)
	writeBundle(t, "in/h", "{chart: 'http://%s/charts/../in/h/fleet.yaml'}", host)
	expectRun(t, fetch, exitRefused, "its newest is 3.0.0", "gone-VERSION.tgz", "leads out of the mirror")
	if server.requestCount() > 0 {
		t.Error("the original was asked")
	}
}
