//go:build unix

package main

import (
	"fmt"
	"net/http"
	"net/http/httptest"
	"os"
	"os/exec"
	"path/filepath"
	"time"
)

// roundTrip is how long the chart server takes to answer, as one across the internet would.
const roundTrip = 50 * time.Millisecond

func (b bench) fetchComparisons() []comparison {
	return []comparison{b.besideHelmPull(1), b.besideHelmPull(40)}
}

func (b bench) besideHelmPull(size int) comparison {
	name := fmt.Sprintf("fetch of %d from a chart repository", size)
	return comparison{name, "helm pull of each", unbounded(), func() (command, command, func() error) {
		url := b.serveCharts(size)
		files := map[string]string{}
		for i := range size {
			files[fmt.Sprintf("c%d/fleet.yaml", i)] = fmt.Sprintf("helm: {repo: %q, chart: c%d, version: 1.0.0}\n", url, i)
		}
		dir := b.write(fmt.Sprint("fetch-", size), files)
		cache, pulled := dir+"-cache", dir+"-pulled"
		ours := command{args: []string{b.strata, "fetch", dir, "--charts", cache}, stdout: dir + ".out"}
		ours.before = func() { must(os.RemoveAll(cache)) }
		helm := onAllCores(dir, "ls", "helm pull {} --version 1.0.0 --repo "+url+" --destination ../"+filepath.Base(pulled),
			dir+".helm")
		must(os.MkdirAll(pulled, 0o755))
		return ours, helm, counts(filepath.Join(cache, "charts.lock"), "digest: ", size)
	}}
}

// serveCharts returns the address of a repository on the loopback interface, which lasts as long as the run.
func (b bench) serveCharts(size int) string {
	files := map[string]string{}
	for i := range size {
		files[fmt.Sprintf("c%d/Chart.yaml", i)] = fmt.Sprintf("{apiVersion: v2, name: c%d, version: 1.0.0}", i)
		files[fmt.Sprintf("c%d/templates/all.yaml", i)] = resources(50, "")
	}
	dir := b.write(fmt.Sprint("chart-repository-", size), files)
	must(exec.Command("sh", "-c", `cd "$0" && helm package c*/ && helm repo index .`, dir).Run())
	return httptest.NewServer(http.HandlerFunc(func(response http.ResponseWriter, request *http.Request) {
		time.Sleep(roundTrip)
		http.FileServer(http.Dir(dir)).ServeHTTP(response, request)
	})).URL
}
