//go:build unix

// Bench generates workloads, runs Strata and a peer on each in turn, checks that
// their results agree, and prints the ratios of time and peak memory.
package main

import (
	"flag"
	"fmt"
	"log"
	"os"
	"path/filepath"
	"regexp"
	"slices"
	"text/tabwriter"
)

// bench holds the programs under test and a scratch directory.
type bench struct {
	strata, noop, library, nova, dir string
}

func main() {
	log.SetFlags(0)
	if len(os.Args) > 1 && os.Args[1] == observeFlag {
		must(observe(os.Args[2:]))
		return
	}
	var b bench
	flag.StringVar(&b.strata, "strata", "bin/strata", "the strata binary")
	flag.StringVar(&b.noop, "noop", "bin/noop", "the no-op function")
	flag.StringVar(&b.library, "library", "bin/library", "the function that uses the Go API")
	flag.StringVar(&b.nova, "nova", "",
		"a render of OpenStack-Helm's nova chart, in place of a generated one of its shape")
	only := flag.String("only", "", "run the comparisons whose names match this regular expression")
	list := flag.Bool("list", false, "print the names of the comparisons, and run none")
	keep := flag.String("keep", "", "write the workloads to this directory and leave them, for profiling")
	flag.Parse()

	wanted := get(regexp.Compile(*only))
	b.strata, b.noop, b.library = get(filepath.Abs(b.strata)), get(filepath.Abs(b.noop)), get(filepath.Abs(b.library))
	if b.dir = *keep; b.dir == "" {
		b.dir = get(os.MkdirTemp("", "strata-bench"))
		defer os.RemoveAll(b.dir)
	}
	table := tabwriter.NewWriter(os.Stdout, 0, 0, 2, ' ', 0)
	fmt.Fprintln(table, "WORK\tSTRATA\tBESIDE\t\tRESULT\tMUST REACH\t")
	chosen := slices.DeleteFunc(b.comparisons(), func(c comparison) bool { return !wanted.MatchString(c.name) })
	for _, c := range chosen {
		if *list {
			fmt.Fprintf(table, "%s\t\t%s\t\t\t%s\t\n", c.name, c.peer, c.target.text)
			continue
		}
		log.Printf("%s ...", c.name)
		ours, theirs, check := c.prepare()
		a, z := inTurn(ours, theirs)
		must(check())
		result, verdict := c.target.judge(a, z)
		log.Printf("  %s beside %s: %s %s", a, z, result, verdict)
		fmt.Fprintf(table, "%s\t%s\t%s\t%s\t%s\t%s\t%s\n", c.name, a, c.peer, z, result, c.target.text, verdict)
	}
	must(table.Flush())
}

// must ends the run on an error: no figure is worth anything after one.
func must(err error) {
	if err != nil {
		log.Fatal(err)
	}
}

func get[T any](value T, err error) T {
	must(err)
	return value
}
