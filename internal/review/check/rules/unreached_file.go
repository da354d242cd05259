package rules

import (
	"path"
	"slices"
	"strings"
	"unicode"

	"sigs.k8s.io/kustomize/kyaml/yaml"

	"github.com/strata-krm/strata/internal/build/kustomize"
	"github.com/strata-krm/strata/internal/finding"
	"github.com/strata-krm/strata/internal/krm/host"
	"github.com/strata-krm/strata/internal/kube/manifest"
	"github.com/strata-krm/strata/internal/render"
	"github.com/strata-krm/strata/internal/sys/folder"
	"github.com/strata-krm/strata/internal/yaml/yamlio"
)

// unreachedFile looks beside kustomizations. The source for Fleet finds the files that no overlay has.
func unreachedFile() Rule {
	return Rule{
		Code: finding.UnreachedFile, Severity: finding.Warning,
		Doc: "A manifest reaches no cluster: it lies beside a kustomization that does not list it, directly in " +
			"`overlays/`, or in an overlay that no customization names",
		Remedy: "List it, move it or remove it. To keep it unlisted, name it in a comment in the kustomization",
		Run: func(p *Pass) {
			used := map[string]bool{}
			for _, r := range p.Deployed {
				used[p.Result.Record.Origin(r.Item).Source.File] = true
			}
			for i := range p.Result.Bundles {
				b := &p.Result.Bundles[i]
				for _, name := range b.Kustomized().Files {
					used[p.Result.Folder.Source(name).File] = true
				}
				if !b.Hidden && b.Err == nil && b.Lifecycle.Release == "" { // of a release, left-out says it
					claimUnlisted(p, b)
				}
			}
			for file := range used {
				p.Claim(Claim{Key: file})
			}
		},
		Settle: unlessUsed,
	}
}

func claimUnlisted(p *Pass, b *render.Bundle) {
	files, read, dirs := p.Result.Folder, map[string]bool{}, map[string]bool{}
	for _, name := range b.Kustomized().Files {
		read[name], dirs[path.Dir(name)] = true, true
	}
	for name := range dirs {
		dir := files.Find(name)
		if dir == nil {
			continue
		}
		above := kustomizationsAbove(files, name)
		if len(above) == 0 || !read[above[0].Path] {
			continue
		}
		children, _ := files.Children(dir)
		for _, file := range children {
			if !read[file.Path] && remembered(p.Checker, file, func() bool { return isUnlisted(files, file, above) }) {
				at := files.Source(file.Path)
				found := at.Messagef(finding.ID{}, "", "no kustomization lists this file, so it reaches no cluster")
				found.Bundle = b.ID
				p.Claim(Claim{Key: at.File, Finding: found, Certain: !p.Options.Partial}) // another cluster may list it
			}
		}
	}
}

// kustomizationsAbove returns those that could list a file of a directory, the nearest first.
func kustomizationsAbove(files *folder.Folder, dir string) (found []*folder.Entry) {
	for ; ; dir = path.Dir(dir) {
		if file := files.FirstFile(files.Find(dir), kustomize.FileNames()...); file != nil {
			found = append(found, file)
		}
		if dir == "." {
			return found
		}
	}
}

// isUnlisted reports whether a file holds resources, and none of some kustomizations so much as mentions it.
func isUnlisted(files *folder.Folder, file *folder.Entry, kustomizations []*folder.Entry) bool {
	if extension := path.Ext(file.Path); file.IsDir || file.IsHidden() || extension != ".yaml" && extension != ".yml" {
		return false
	}
	for _, kustomization := range kustomizations {
		name, _ := folder.Inside(path.Dir(kustomization.Path), file.Path)
		words := strings.FieldsFunc(string(textOf(files, kustomization)), func(r rune) bool {
			return unicode.IsSpace(r) || strings.ContainsRune("\"'`,=[]{}#:", r)
		})
		if slices.ContainsFunc(words, func(word string) bool { return path.Clean(strings.Trim(word, "-")) == name }) {
			return false
		}
	}
	documents, err := new(yamlio.Budget).Parse(textOf(files, file))
	resources, _ := manifest.Resources(documents)
	return err == nil && slices.ContainsFunc(resources, func(item *yaml.RNode) bool {
		return host.IsResource(item) && !host.IsConfig(item) && manifest.IDOf(item).Group != "kustomize.config.k8s.io"
	})
}

// textOf reads a file outside the budget of the render. It returns nothing for one that cannot be read.
func textOf(files *folder.Folder, file *folder.Entry) []byte {
	reader, err := files.Stream(file)
	if err != nil {
		return nil
	}
	defer reader.Close()
	text, _ := new(yamlio.Budget).ReadAll(reader)
	text, _ = yamlio.Text(text)
	return text
}
