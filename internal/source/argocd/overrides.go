package argocd

import (
	"cmp"
	"os"
	"strings"

	jsonpatch "github.com/evanphx/json-patch/v5"
	"sigs.k8s.io/kustomize/kyaml/yaml"

	"github.com/strata-krm/strata/internal/finding"
	"github.com/strata-krm/strata/internal/sys/folder"
	"github.com/strata-krm/strata/internal/yaml/structs"
	"github.com/strata-krm/strata/internal/yaml/tree"
	"github.com/strata-krm/strata/internal/yaml/yamlio"
)

// override applies the merge patches that lie in the source's directory, as Argo CD Image Updater writes them.
func (p *part) override() error {
	for _, name := range []string{".argocd-source.yaml", ".argocd-source-" + p.app.id.Name + ".yaml"} {
		if file := p.files.FirstFile(p.dir, name); file != nil {
			p.overriddenAt = p.files.Source(file.Path)
			if err := p.applyOverride(file); err != nil {
				return p.overriddenAt.Locate(finding.ID{}, err)
			}
		}
	}
	return nil
}

func (p *part) applyOverride(file *folder.Entry) error {
	text, err := p.files.Read(file)
	if err != nil {
		return err
	}
	patches, _, err := new(yamlio.Budget).ParseLastWins(text)
	if err != nil || len(patches) == 0 {
		return err
	}
	unknown, err := structs.DecodeLoosely(patches[0], "", new(appSource))
	if err != nil {
		return err
	}
	for _, field := range unknown {
		*p.warnings = append(*p.warnings, p.overriddenAt.Place(field).WithCode(finding.UnknownArgoField))
	}
	dropNulls(patches[0])
	merged, err := jsonpatch.MergePatch([]byte(tree.JSON(p.Node)), []byte(tree.JSON(patches[0])))
	if err != nil {
		return err
	}
	documents, err := yamlio.Parse(merged)
	if err != nil {
		return err
	}
	tree.Walk(documents[0], func(n *yaml.Node) { n.Line, n.Style = 0, n.Style&^yaml.FlowStyle })
	var s appSource
	_, err = structs.DecodeLoosely(documents[0], "", &s)
	s.RepoURL, s.TargetRevision, s.Path, s.Chart = p.RepoURL, p.TargetRevision, p.Path, p.Chart
	p.appSource = s
	return err
}

// dropNulls is there since Argo CD decodes the result over the old source, where a field that is gone stays as it was.
func dropNulls(patch *yaml.Node) {
	for key, value := range tree.Fields(patch) {
		if tree.IsNull(value) {
			tree.Delete(patch, key)
		} else if key != "valuesObject" {
			dropNulls(value)
		}
	}
}

// optionsAt returns the text that the lines of a block of options count in.
func (p *part) optionsAt(key string) finding.Position {
	if p.overriddenAt.File != "" {
		return p.overriddenAt
	}
	return p.app.lineOf(p.field.Key(key))
}

// environment has the variables of a build.
type environment map[string]string

func (p *part) environment() environment {
	// The real commit would make every resource that names it differ in every diff.
	revision := strings.Repeat("0", 40)
	if p.Chart != "" {
		revision = p.TargetRevision
	}
	return environment{
		"$": "$", "ARGOCD_APP_NAME": p.app.id.Name, "ARGOCD_APP_NAMESPACE": p.app.Destination.Namespace,
		"ARGOCD_APP_PROJECT_NAME": cmp.Or(p.app.Project, "default"), "ARGOCD_APP_REVISION": revision,
		"ARGOCD_APP_REVISION_SHORT":   revision[:min(len(revision), 7)],
		"ARGOCD_APP_REVISION_SHORT_8": revision[:min(len(revision), 8)],
		"ARGOCD_APP_SOURCE_REPO_URL":  p.RepoURL, "ARGOCD_APP_SOURCE_PATH": p.Path,
		"ARGOCD_APP_SOURCE_TARGET_REVISION": p.TargetRevision,
	}
}

// expand fills in the variables. As in Argo CD, any other $name becomes empty.
func (e environment) expand(text string) string {
	return os.Expand(text, func(name string) string { return e[name] })
}
