//go:build unix

package main

import (
	"errors"
	"flag"
	"fmt"
	"maps"
	"os"
	"path/filepath"
	"runtime"
	"strconv"
	"strings"
)

const (
	kubeVersion = "1.34.0"
	// fixedPassword gives the one value of kube-prometheus-stack that its templates would make up.
	fixedPassword = "grafana: {adminPassword: fixed}"
)

var (
	stackFlag = flag.String("stack", "",
		"the directory of the chart kube-prometheus-stack with its dependencies, beside a generated one of its shape")
	chartsFlag = flag.String("charts", "", "a directory of charts with their dependencies, each of which gets a row")
	crdsFlag   = flag.String("crds", "", "a directory of CRDs that PyYAML has written, in place of generated ones")
)

func (b bench) chartComparisons() []comparison {
	generated := func() string { return b.write("stack-generated", stackLike()) }
	all := []comparison{
		b.besideHelm("a generated chart with 4 MB of CRDs", 2, generated, "{}"),
		b.besideHelm("a chart of CRDs as PyYAML writes them", 1.5, b.chartOfQuotedCRDs, "{}"),
	}
	if *chartsFlag != "" {
		for _, chart := range get(os.ReadDir(*chartsFlag)) {
			dir := func() string { return filepath.Join(*chartsFlag, chart.Name()) }
			all = append(all, b.besideHelm("the real chart "+chart.Name(), 1, dir, "{}"))
		}
	}
	if *stackFlag == "" {
		return append(all, b.besideHelmForEach("the generated chart for 40 clusters", generated))
	}
	stack := func() string { return *stackFlag }
	return append(all,
		b.besideHelm("the chart kube-prometheus-stack", 1.3, stack, "{"+fixedPassword+"}"),
		b.besideHelmForEach("the chart kube-prometheus-stack for 40 clusters", stack))
}

func (b bench) chartOfQuotedCRDs() string {
	files := map[string]string{"Chart.yaml": "apiVersion: v2\nname: crds\nversion: 1.0.0\n"}
	if *crdsFlag == "" {
		maps.Copy(files, stackCRDs(quotedDescription))
	} else {
		for _, file := range get(os.ReadDir(*crdsFlag)) {
			files["crds/"+file.Name()] = string(get(os.ReadFile(filepath.Join(*crdsFlag, file.Name()))))
		}
	}
	return b.write("crds-quoted", files)
}

// chartBundle writes a bundle that gives a copy of a chart these values.
func (b bench) chartBundle(name, chart, values string) string {
	dir := b.write(strings.ReplaceAll(name, " ", "-"), map[string]string{
		"fleet.yaml": "helm:\n  chart: chart\n  releaseName: stack\n  values: " + values + "\n",
	})
	must(os.RemoveAll(filepath.Join(dir, "chart")))
	must(os.CopyFS(filepath.Join(dir, "chart"), os.DirFS(chart)))
	return dir
}

func helmTemplate(dir string) []string {
	return []string{"helm", "template", "stack", filepath.Join(dir, "chart"), "--namespace", "default",
		"--include-crds", "--kube-version", kubeVersion}
}

func (b bench) besideHelm(name string, factor float64, chart func() string, values string) comparison {
	return comparison{name, "helm template", timeAtMost(factor), func() (command, command, func() error) {
		dir := b.chartBundle(name, chart(), values)
		must(os.WriteFile(dir+".values", []byte(values), 0o644))
		ours := b.render(dir, "--kube-version", kubeVersion)
		helm := command{args: append(helmTemplate(dir), "--values", dir+".values"), stdout: dir + ".helm"}
		return ours, helm, func() error { return agree(ours.stdout, helm.stdout) }
	}}
}

// besideHelmForEach gives each cluster values of its own, and keeps as many runs of helm going as there are cores.
func (b bench) besideHelmForEach(name string, chart func() string) comparison {
	const clusters = 40
	values := func(cluster string) string {
		return fmt.Sprintf("{%s, commonLabels: {cluster: %q}}", fixedPassword, cluster)
	}
	return comparison{name, "40 runs of helm", timeAtMost(0.8), func() (command, command, func() error) {
		dir := b.chartBundle(name, chart(), values("${ .ClusterName }"))
		files := map[string]string{}
		for i := range clusters {
			cluster := fmt.Sprint("c", i)
			files[cluster+".yaml"], files["names"] = values(cluster), files["names"]+cluster+"\n"
			files["clusters.yaml"] += fmt.Sprintf(
				"---\n{apiVersion: fleet.cattle.io/v1alpha1, kind: Cluster, metadata: {name: %s, labels: {a: b}}}\n",
				cluster)
		}
		inputs, out := b.write(filepath.Base(dir)+"-inputs", files), dir+"-rendered"
		ours := b.render(dir, "--kube-version", kubeVersion, "--clusters",
			filepath.Join(inputs, "clusters.yaml"), "--out", out)
		ours.before = func() { must(os.RemoveAll(out)) }
		each := []string{"xargs", "-P", strconv.Itoa(runtime.GOMAXPROCS(0)), "-I", "{}",
			"sh", "-c", `"$@" --values "$0.yaml" > "$0.helm"`, filepath.Join(inputs, "{}")}
		helm := command{args: append(each, helmTemplate(dir)...),
			stdin: filepath.Join(inputs, "names"), stdout: dir + ".helm"}
		return ours, helm, func() error {
			var faults []error
			for _, cluster := range []string{"c0", "c17", "c39"} {
				written := filepath.Join(out, cluster, "manifests.yaml")
				faults = append(faults, agree(written, filepath.Join(inputs, cluster+".helm")))
			}
			return errors.Join(faults...)
		}
	}}
}
