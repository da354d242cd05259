package diff

import (
	"cmp"
	"fmt"
	"maps"
	"slices"
	"strings"
	"testing"

	"pgregory.net/rapid"

	"github.com/strata-krm/strata/internal/finding"
	"github.com/strata-krm/strata/internal/review/check"
	"github.com/strata-krm/strata/internal/testkit"
)

// drawnFaults returns a repository in which each part is right or wrong. With like, most parts are as they are there.
func drawnFaults(t *rapid.T, like files) files {
	pick := func(choices ...string) string { return rapid.SampledFrom(choices).Draw(t, "part") }
	repo := files{
		"clusters.yaml": cluster("eu", "") + cluster("us", ""),
		"web/fleet.yaml": fmt.Sprintf("targetCustomizations: [{clusterName: us, yaml: {overlays: [%s]}}]\n%s\n%s\n",
			pick("us", "other"), pick("", "dependsOn: [{name: repo-db}]"), pick("", "pause: true")),
		"web/pod.yaml": fmt.Sprintf(`{apiVersion: v1, kind: Pod, metadata: {name: web, labels: {app: %s}}, spec: {
  containers: [{name: web, image: %s, ports: [{name: %s, containerPort: %s}],
    env: [{name: A, valueFrom: {configMapKeyRef: {name: %s, key: %s, optional: %s}}}]}]}}`,
			pick("shop", "shpo"), pick("web", "Web"), pick("http", "web"), pick("80", "80000"),
			pick("settings", "gone"), pick("key", "other"), pick("true", "false")),
		"web/service.yaml": `{apiVersion: v1, kind: Service, metadata: {name: web},
  spec: {selector: {app: shop}, ports: [{port: 80, targetPort: http}]}}`,
		"web/ingress.yaml": fmt.Sprintf(`{apiVersion: networking.k8s.io/v1, kind: Ingress, metadata: {name: web},
  spec: {rules: [{host: %s}]}}`, pick("web.eu.example.com", "web.example.com")),
		"web/overlays/us/ingress_patch.yaml":    "spec: {rules: [{host: web.us.example.com}]}",
		"web/overlays/other/service_patch.yaml": "spec: {type: " + pick("NodePort", "Nodeport") + "}",
		"web/strata.yaml": "{apiVersion: strata.krm/v1alpha1, kind: Strata, metadata: {name: a}, spec: {accept: [" +
			pick("", "{code: invalid-image}", "{code: missing-target, target: ConfigMap/gone}") + "]}}",
		"chart/Chart.yaml":              "{apiVersion: v2, name: chart, version: 1.0.0}",
		"chart/fleet.yaml":              "helm: {values: {" + pick("size", "szie") + ": 1}}",
		"chart/templates/settings.yaml": configMap(pick("settings", "renamed"), "{{ .Values.size }}"),
	}
	for _, name := range slices.Sorted(maps.Keys(like)) {
		if rapid.Bool().Draw(t, "unchanged") {
			repo[name] = like[name]
		}
	}
	return repo
}

// eachFinding spells each finding once for each of its clusters and resources.
func eachFinding(findings []finding.Folded) (lines []string) {
	for _, found := range findings {
		for _, cluster := range found.Clusters {
			for _, id := range append(found.Others, found.Resource) {
				subject := cmp.Or(id.String(), found.Source.File)
				lines = append(lines,
					fmt.Sprintln(cluster, found.Severity, found.Code, subject, found.Field, found.Target, found.Cause))
			}
		}
	}
	return slices.Sorted(slices.Values(lines))
}

func checked(t *rapid.T, repo files) []string {
	side, survey := repo.side(t, nil), check.New(check.Options{}).NewSurvey(nil)
	side.Repository.RenderAll(side.Clusters, survey.Add)
	return eachFinding(survey.Report().Findings)
}

func TestFindingsAreThoseOfTheNewSideLessThoseOfTheOld(t *testing.T) {
	testkit.Property(t, func(t *rapid.T) {
		old := drawnFaults(t, nil)
		current := drawnFaults(t, old)
		before := checked(t, old)
		want := slices.DeleteFunc(checked(t, current), func(line string) bool { return slices.Contains(before, line) })
		testkit.Same(t, strings.Join(eachFinding(reportOf(t, old, current).Findings), ""), strings.Join(want, ""))
	})
}

func TestAReferenceThatStopsBeingOptionalIsANewFinding(t *testing.T) {
	const deployment = `{apiVersion: apps/v1, kind: Deployment, metadata: {name: web}, spec: {
  selector: {matchLabels: {app: web}}, template: {metadata: {labels: {app: web}},
  spec: {containers: [{name: web, image: web, envFrom: [{secretRef: {name: login, optional: %v}}]}]}}}}`
	report := reportOf(t, files{"web.yaml": fmt.Sprintf(deployment, true)}, files{"web.yaml": fmt.Sprintf(deployment, false)})
	if len(report.Findings) != 1 || report.Findings[0].Code != "missing-target" {
		t.Errorf("got %v, want one missing-target", report.Findings)
	}
}
