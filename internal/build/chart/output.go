package chart

import (
	"bytes"
	"regexp"
	"slices"
	"strings"
	"unicode"

	"helm.sh/helm/v4/pkg/chart/common"
	releaseutil "helm.sh/helm/v4/pkg/release/v1/util"
	"sigs.k8s.io/kustomize/kyaml/yaml"

	"github.com/strata-krm/strata/internal/finding"
	"github.com/strata-krm/strata/internal/kube/apis"
	"github.com/strata-krm/strata/internal/kube/manifest"
	"github.com/strata-krm/strata/internal/sys/parallel"
	"github.com/strata-krm/strata/internal/yaml/yamlio"
)

// File is a rendered template or a file of crds/, by its path inside the chart.
type File struct {
	Path string
	Text []byte

	// shared parses a file of crds/, once for all renders.
	shared func() documents
}

type documents struct {
	nodes    []*yaml.Node
	items    []*yaml.RNode
	warnings []finding.Finding
	err      error
}

// Documents parses a file as Helm and Kubernetes would. So, unlike in a user's own file, the last of
// two equal keys wins: published charts have those. The documents of crds/ are shared, and must not be changed.
func (f File) Documents(budget *yamlio.Budget) (nodes []*yaml.Node, warnings []finding.Finding, err error) {
	if f.shared != nil {
		parsed := f.shared()
		return parsed.nodes, parsed.warnings, parsed.err
	}
	text, err := f.Text, budget.Spend(f.Text)
	if err == nil && !bytes.HasSuffix(text, []byte("\n")) {
		text, err = yamlio.Text(text)
		text = append(bytes.TrimSuffix(text, []byte("\n")), '\n')
	}
	if err != nil {
		return nil, nil, err
	}
	nodes, warnings, err = budget.ParseLastWins(text)
	for i := range warnings {
		warnings[i].Code, warnings[i].Text = finding.RepeatedKey, warnings[i].Text+", as in Helm"
	}
	for _, node := range nodes {
		warnings = append(warnings, yamlio.TakeMerged(node)...)
	}
	return nodes, warnings, err
}

func (p *parts) sharedDocuments(file *common.File) func() documents {
	return func() documents {
		return p.crds.Get(file, func() (parsed documents) {
			parsed.nodes, parsed.warnings, parsed.err = File{Text: file.Data}.Documents(p.budget.Fresh())
			if parsed.err == nil { // this fills in the items of a typed list, which later calls then only read
				parsed.items, parsed.err = manifest.Unpack(parsed.nodes)
			}
			return parsed
		})
	}
}

// apisOf parses the files of crds/, on all cores.
func apisOf(crds []File) []string {
	items := make([][]*yaml.RNode, len(crds))
	parallel.Each(len(crds), func(i int) {
		items[i] = crds[i].shared().items // a fault is reported where the file is used
	})
	return apis.OfCRDs(slices.Concat(items...))
}

// unindented matches a line that starts at the margin, and is no comment.
var unindented = regexp.MustCompile(`\n[^\s#]`)

// asHelmSplits mends what Helm forgives in a template's output: "---apiVersion: v1", which trimming too much
// leaves, and white space before a document, which an indented action leaves. Other lines keep their numbers.
func asHelmSplits(text string) []byte {
	mended := make([]byte, 0, len(text)+1)
	for i, document := range strings.Split("\n"+text, "\n---") {
		body := strings.TrimLeftFunc(document, unicode.IsSpace)
		space := document[:len(document)-len(body)]
		lineEnds := strings.Repeat("\n", strings.Count(space, "\n"))
		if i > 0 {
			mended = append(mended, "\n---"...)
		}
		indent := space[strings.LastIndexByte(space, '\n')+1:]
		switch {
		case body == "":
			space = lineEnds
		case lineEnds == "" && body[0] == '#':
			space = " "
		case lineEnds == "":
			space = "\n"
		case indent == "" || strings.Contains(indent, "\t") || unindented.MatchString(body):
			space = lineEnds
		default: // the whole document is indented
			space = lineEnds + indent
		}
		mended = append(append(mended, space...), body...)
	}
	return bytes.TrimPrefix(mended, []byte("\n"))
}

// SortForInstall puts items in the order of kinds in which Helm installs them.
func SortForInstall(items []*yaml.RNode) {
	rank := map[string]int{}
	for i, kind := range releaseutil.InstallOrder {
		rank[kind] = i - len(releaseutil.InstallOrder)
	}
	slices.SortStableFunc(items, func(a, b *yaml.RNode) int { return rank[manifest.Kind(a)] - rank[manifest.Kind(b)] })
}
