//go:build unix

package main

import (
	"errors"
	"fmt"
	"strings"
)

func (b bench) diffComparisons() (all []comparison) {
	for _, c := range []struct{ name, file string }{{"charts", "templates/all.yaml"}, {"plain bundles", "all.yaml"}} {
		name := "diff of one line in 30 " + c.name
		all = append(all,
			comparison{name + ", beside render", "render", timeAtMost(1.6), func() (command, command, func() error) {
				diff, render := b.oneLineChanged(c.file)
				return diff.command, render.command, func() error { return errors.Join(diff.check(), render.check()) }
			}},
			comparison{name + ", beside check", "check", timeAtMost(1.3), func() (command, command, func() error) {
				diff, render := b.oneLineChanged(c.file)
				check := checking(render, diffBundles*diffResources)
				return diff.command, check.command, func() error { return errors.Join(diff.check(), check.check()) }
			}})
	}
	return all
}

const diffBundles, diffResources = 30, 100

// oneLineChanged changes one image in one of the bundles, each of which has its resources in a file of this name.
func (b bench) oneLineChanged(file string) (diff, render workload) {
	files := map[string]string{}
	for i := range diffBundles {
		dir := fmt.Sprint("b", i)
		files[dir+"/fleet.yaml"], files[dir+"/"+file] = "defaultNamespace: "+dir+"\n", resources(diffResources, "")
		if strings.HasPrefix(file, "templates/") {
			files[dir+"/Chart.yaml"] = "apiVersion: v2\nname: app\nversion: 1.0.0\n"
		}
	}
	stem := "diff-" + strings.ReplaceAll(file, "/", "-")
	old := b.write(stem+"-old", files)
	files["b7/"+file] = strings.Replace(files["b7/"+file], "app:1.0", "app:1.1", 1)
	current := b.write(stem+"-new", files)
	diff.command = command{args: []string{b.strata, "diff", old, current}, stdout: current + ".diff"}
	diff.check = func() error {
		return errors.Join(
			counts(current+".diff", "1 resource changed, 1 to roll", 1)(),
			counts(current+".diff", "app:1.0 -> example.com/app:1.1", 1)())
	}
	render.command = b.render(current)
	render.check = counts(render.stdout, "\nkind: ", diffBundles*diffResources)
	return diff, render
}
