package inplace

import (
	"flag"
	"fmt"
	"maps"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"testing"

	"pgregory.net/rapid"
	"sigs.k8s.io/kustomize/kyaml/kio"
	"sigs.k8s.io/kustomize/kyaml/yaml"
	"sigs.k8s.io/kustomize/kyaml/yaml/merge3"

	"github.com/strata-krm/strata/internal/testkit"
)

// Property checks that after any sequence of edits to a package's resources and configs, a run in place gives what
// a fresh run gives or is refused, and that one more run changes nothing. The view must give the
// package's Resources before and after each run in place, and refuse what that refuses.
func Property(t *testing.T, render Host, view View) {
	if checks := flag.Lookup("rapid.checks").Value; os.Getenv("RAPID_CHECKS") == "" { // a case is 18 renders
		usual := checks.String()
		defer func() { _ = checks.Set(usual) }() // both are numbers
		_ = checks.Set("30")
	}
	var runs, refusals int
	testkit.Property(t, func(rt *rapid.T) {
		p := newPackage(rt, t)
		for range 3 {
			fresh := p.write()
			if err := render(fresh); err != nil {
				rt.Fatalf("a fresh run: %v", err)
			}
			runs++
			if !p.agrees(render, view, Resources(rt, fresh)) {
				refusals, p.dir = refusals+1, fresh
			}
			for range rapid.IntRange(1, 3).Draw(rt, "edits") {
				p.edit()
			}
		}
	})
	if t.Logf("%d of %d runs were refused", refusals, runs); refusals > runs/5 {
		t.Error("so many refusals hide what the other runs would show")
	}
}

// workingCopy is a package that is rendered in place, beside the state of its source.
type workingCopy struct {
	sample
	rt  *rapid.T
	t   *testing.T
	dir string
}

func newPackage(rt *rapid.T, t *testing.T) *workingCopy {
	p := &workingCopy{sample: sample{values: map[string]int{}, on: map[string]bool{}}, rt: rt, t: t}
	files := sampleBase()
	maps.Copy(files, sampleConfig())
	slots, features := namesIn(files)
	for _, name := range slots {
		p.change(name)
	}
	for _, name := range features {
		p.on[name] = rapid.Bool().Draw(rt, name)
	}
	// These patch the same file.
	p.on["=json"] = p.on["=json"] && !p.on["=merge"]
	p.on["=append"] = p.on["=append"] && !p.on["=merge"] && !p.on["=json"]
	p.on["=delete"] = p.on["=delete"] && !p.on["=replace"]
	p.dir = p.write()
	return p
}

func (p *workingCopy) write() string {
	return testkit.WriteFiles(p.t, testkit.WriteFiles(p.t, p.t.TempDir(), p.fill(sampleBase())), p.fill(sampleConfig()))
}

// agrees renders the working copy, and reports false if that is refused.
func (p *workingCopy) agrees(render Host, view View, want string) bool {
	checkView := func(refusal error) {
		got, err := view(p.dir)
		if (err == nil) != (refusal == nil) {
			p.rt.Fatalf("the function says %v, and the view %v", refusal, err)
		} else if err == nil {
			testkit.Same(p.rt, got, want)
		}
	}
	before := Snapshot(p.rt, p.dir)
	trial := p.t.TempDir()
	if err := os.CopyFS(trial, os.DirFS(p.dir)); err != nil {
		p.rt.Fatal(err)
	}
	refusal := render(trial)
	checkView(refusal)
	if p.dir = trial; refusal != nil {
		testkit.Refused(p.rt, refusal, "kpt fn render -o")
		testkit.Same(p.rt, Snapshot(p.rt, p.dir), before)
		return false
	}
	testkit.Same(p.rt, Resources(p.rt, p.dir), want)
	checkView(nil)
	after := Snapshot(p.rt, p.dir)
	if err := render(p.dir); err != nil {
		p.rt.Fatalf("a second run: %v", err)
	}
	testkit.Same(p.rt, Snapshot(p.rt, p.dir), after)
	return true
}

func (p *workingCopy) edit() {
	pick := func(names []string) string {
		names = slices.DeleteFunc(names, func(name string) bool { return name[0] == '=' })
		return rapid.SampledFrom(names).Draw(p.rt, "name")
	}
	baseSlots, baseFeatures := namesIn(sampleBase())
	configSlots, configFeatures := namesIn(sampleConfig())
	old := p.fill(sampleBase())
	kinds := []string{"upstream value", "upstream lines", "by hand", "config value", "config lines"}
	switch rapid.SampledFrom(kinds).Draw(p.rt, "edit") {
	case "upstream value":
		p.change(pick(baseSlots))
	case "upstream lines":
		name := pick(baseFeatures)
		p.on[name] = !p.on[name] || name != "account" // the merge would leave empty maps of a removed field
	case "by hand":
		p.editByHand(pick(baseSlots))
		return
	case "config value":
		p.change(pick(configSlots))
	case "config lines":
		name := pick(configFeatures)
		p.on[name] = !p.on[name]
	}
	testkit.WriteFiles(p.t, p.dir, p.fill(sampleConfig()))
	for name, text := range p.fill(sampleBase()) {
		if text != old[name] {
			p.merge(name, old[name], text)
		}
	}
}

// editByHand changes a value in the working copy and in the source, if it still shows outside the annotation.
func (p *workingCopy) editByHand(slot string) {
	old := fmt.Sprint(p.values[slot])
	for name, source := range sampleBase() {
		lines := strings.SplitAfter(p.read(name), "\n")
		at := slices.IndexFunc(lines, func(line string) bool {
			return strings.Contains(WithoutAnnotation(line), old)
		})
		if strings.Contains(source, slot) && at >= 0 {
			p.change(slot)
			lines[at] = strings.Replace(lines[at], old, fmt.Sprint(p.values[slot]), 1)
			testkit.WriteFiles(p.t, p.dir, map[string]string{name: strings.Join(lines, "")})
		}
	}
}

// merge brings an upstream's change into a file of the working copy, by the merge that `kpt pkg update` uses.
// The upstream adds and removes only the last resource of a file.
func (p *workingCopy) merge(name, original, updated string) {
	local, before, after := p.parse(p.read(name)), p.parse(original), p.parse(updated)
	for i := range min(len(before), len(after)) {
		var err error
		if local[i], err = merge3.Merge(local[i], before[i], after[i]); err != nil {
			p.rt.Fatal(err)
		}
	}
	local = append(local[:min(len(before), len(after))], after[min(len(before), len(after)):]...)
	testkit.WriteFiles(p.t, p.dir, map[string]string{name: testkit.Text(p.rt, local)})
}

func (p *workingCopy) read(name string) string {
	text, err := os.ReadFile(filepath.Join(p.dir, name))
	if err != nil {
		p.rt.Fatal(err)
	}
	return string(text)
}

func (p *workingCopy) parse(text string) []*yaml.RNode {
	items, err := kio.FromBytes([]byte(text))
	if err != nil {
		p.rt.Fatal(err)
	}
	return items
}
