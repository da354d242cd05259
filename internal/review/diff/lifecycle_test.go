package diff

import (
	"fmt"
	"slices"
	"strings"
	"testing"

	"github.com/strata-krm/strata/internal/review/check"
	"github.com/strata-krm/strata/internal/testkit"
)

// changeCase is a change in testdata/changes.yaml.
type changeCase struct {
	// Both has the files of both sides, and Old and New those of one. $NAME stands for one of specs.
	Both files `json:"both"`
	Old  files `json:"old"`
	New  files `json:"new"`
	// DataKinds is Options.DataKinds.
	DataKinds []string `json:"dataKinds"`
	// Want has all that needs a person, as "kind: name".
	Want []string `json:"want"`
}

func specs() *strings.Replacer {
	const claim = "{accessModes: [ReadWriteOnce], resources: {requests: {storage: 1Gi}}}"
	return strings.NewReplacer(
		"$CHART", "{apiVersion: v2, name: app, version: 1.0.0}",
		"$CLAIM", "apiVersion: v1, kind: PersistentVolumeClaim, spec: "+claim,
		"$CRD", "apiVersion: apiextensions.k8s.io/v1, kind: CustomResourceDefinition, spec: {group: example.com, "+
			"scope: Namespaced, names: {plural: ws, kind: W}, versions: [{name: v1, served: true, storage: true, "+
			"schema: {openAPIV3Schema: {type: object}}}]}",
		"$DEPLOYMENT", "apiVersion: apps/v1, kind: Deployment, metadata: {name: web}",
		"$SET", "apiVersion: apps/v1, kind: StatefulSet, metadata: {name: db}",
		"$VOLUMES", "volumeClaimTemplates: [{metadata: {name: data}, spec: "+claim+"}]",
		"$SELECTOR", "selector: {matchLabels: {a: b}}",
		"$LABELS", "metadata: {labels: {a: b}}",
		"$POD", "selector: {matchLabels: {a: b}}, template: {metadata: {labels: {a: b}}, "+
			"spec: {containers: [{name: a, image: 'a:1'}]}}",
		"$JOB", "apiVersion: batch/v1, kind: Job, spec: {template: {spec: {restartPolicy: Never, containers: [{name: a, image:",
		"$STORE", "apiVersion: v1, kind: ConfigMap, metadata: {name: store}",
	)
}

func TestWhatNeedsAPerson(t *testing.T) {
	testkit.Cases(t, "testdata/changes.yaml", func(t *testing.T, c changeCase) {
		side := func(own files) files {
			all := files{"keep.yaml": configMap("keep", "")}.with(c.Both).with(own)
			for name, text := range all {
				all[name] = specs().Replace(text)
			}
			return all
		}
		current := side(c.New).side(t, nil)
		old := side(c.Old).side(t, current.Repository)
		report, err := Compare(old, current, Options{Checker: check.New(check.Options{}), DataKinds: c.DataKinds})
		if err != nil {
			t.Fatal(err)
		}
		if got := attentionOf(report); !slices.Equal(got, slices.Sorted(slices.Values(c.Want))) {
			t.Errorf("got %q, want %q\n%s", got, c.Want, textOf(report))
		}
	})
}

func attentionOf(report Report) (found []string) {
	add := func(kind any, name string) { found = append(found, fmt.Sprint(kind, ": ", name)) }
	for _, group := range report.Groups {
		for _, b := range group.Bundles {
			for _, note := range b.Notes {
				add(note.Kind, "bundle "+b.Bundle)
			}
		}
		for _, change := range group.Changes {
			for _, note := range change.Notes {
				add(note.Kind, change.Resource.Name)
			}
			if change.Rolls {
				add(onRolls, change.Resource.Name)
			}
			if change.Action == "changed" && len(change.Fields) > 0 && len(change.Notes) == 0 && !change.Rolls {
				add("changes", change.Resource.Name)
			}
		}
	}
	for _, gap := range report.NotCompared {
		add(gap.Code, gap.Bundle)
	}
	for _, failure := range report.Failures {
		add(map[bool]string{true: "passes", false: "fails"}[failure.Passes], failure.Bundle)
	}
	slices.Sort(found)
	return slices.Compact(found)
}
