package argocd

import (
	"cmp"
	"fmt"
	"regexp"
	"slices"
	"strings"

	"sigs.k8s.io/kustomize/kyaml/yaml"

	"github.com/strata-krm/strata/internal/secret"
	"github.com/strata-krm/strata/internal/source"
	"github.com/strata-krm/strata/internal/source/argocd/appset"
	"github.com/strata-krm/strata/internal/sys/folder"
	"github.com/strata-krm/strata/internal/yaml/tree"
)

const (
	starterNote = "git has no cluster Secret that can be read, so those in .strata-clusters/ are made from the " +
		"Applications' destinations; take out any that is a mistake"
	secretsNote = "if Argo CD's cluster Secrets are not in git, write them to a file without their credentials, " +
		"and list it under clusters"
)

// addClusters gives a guess a cluster Secret for each destination of its holders, or else says that it may need some.
// It guesses none where a generator would read them, so that no guess reaches a manifest.
func addClusters(guess *source.Guess, holders []holder, mayHaveSecrets func() bool) {
	var remote []destination
	for _, h := range holders {
		remote = append(remote, h.destinations...)
	}
	remote = slices.DeleteFunc(remote, func(d destination) bool { return isLocal(d.Server) || d.Name == appset.InClusterName })
	stated := slices.DeleteFunc(slices.Clone(remote), func(d destination) bool { return strings.Contains(d.Name+d.Server, "{{") })
	switch {
	case len(remote) == 0:
	case len(stated) == 0 || mayHaveSecrets() ||
		slices.ContainsFunc(holders, func(h holder) bool { return h.readsClusters }):
		guess.Notes = append(guess.Notes, secretsNote)
	default:
		guess.Starter, guess.Notes = starterFor(stated), append(guess.Notes, starterNote)
	}
}

// destinationsOf returns those of an Application, or of what a set generates from the files at hand.
// For a set that generates nothing, it returns the destination of the template.
func destinationsOf(document *yaml.Node, files *folder.Folder) (destinations []destination) {
	var applications []*yaml.Node
	template := tree.Get(document, "spec", "template")
	if template != nil {
		world := appset.World{Repository: func(string, string) (*folder.Folder, error) { return files, nil }}
		result, _ := appset.Expand(document, world) // a run reports the fault
		for _, generated := range result.Applications {
			applications = append(applications, generated.Document)
		}
	}
	if len(applications) == 0 {
		applications = []*yaml.Node{cmp.Or(template, document)}
	}
	for _, application := range applications {
		if to := destinationIn(application); to != (destination{}) {
			destinations = append(destinations, to)
		}
	}
	return destinations
}

var notInClusterName = regexp.MustCompile(`^\w+://|[^\w.]+`)

func starterFor(remote []destination) string {
	var secrets []string
	for _, d := range remote {
		name, server := d.Name, strings.TrimRight(secret.WithoutLogins(d.Server), "/")
		asName := func(text string) string { return strings.Trim(notInClusterName.ReplaceAllString(text, "-"), "-") }
		if name == "" {
			name = asName(server)
		} else if server == "" {
			server = "https://" + asName(name) + ".invalid"
		}
		secrets = append(secrets, fmt.Sprintf(`---
apiVersion: v1
kind: Secret
metadata:
  name: %[1]q
  labels: {%[3]s: cluster}
stringData: {name: %[1]q, server: %[2]q}
`, name, server, secretTypeLabel))
	}
	slices.Sort(secrets)
	return "# Guessed from the Applications' destinations. Replace them with Argo CD's own, without their credentials.\n" +
		strings.Join(slices.Compact(secrets), "")
}

var clusterLabelInText = regexp.MustCompile(regexp.QuoteMeta(secretTypeLabel) + `["']?: *["']?cluster`)

// mayHaveClusterSecrets reports whether a file holds one that can be read, or may build to one. A resource of
// another kind that has the label, such as an ExternalSecret, makes its Secret only in the cluster.
func mayHaveClusterSecrets(scan *source.Scan, labelled []source.Found) bool {
	makesItLater := map[string]bool{}
	for _, found := range labelled {
		if _, isCluster := registrationOf(source.Object{Item: found.Item, ID: found.ID}); isCluster {
			return true
		}
		makesItLater[found.Path] = !strings.Contains(found.Path, "/templates/")
	}
	return slices.ContainsFunc(scan.Matching(clusterLabelInText), func(name string) bool { return !makesItLater[name] })
}
