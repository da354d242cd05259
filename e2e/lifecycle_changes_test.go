//go:build e2e

package e2e

import (
	"cmp"
	"fmt"
	"math/rand/v2"
	"strings"
)

// subject is a resource of a release, before or after a change.
type subject struct {
	// family starts the name of the resource, under each of its names, and those of its claims.
	family, kind, suffix string
	gone, inCRDsDir      bool
	// The rest are spelt into the manifest.
	policy, hook, hookDeletion     string
	whenScaled, whenDeleted        string
	replicas, firstOrdinal         int
	image, cpu, memory, account    string
	podFields, container, strategy string
	label                          string
	randomAnnotation, paused       bool
}

func (s subject) name() string {
	if s.kind == "CustomResourceDefinition" {
		return s.family + s.suffix + "s." + s.family + ".example.com"
	}
	return s.family + s.suffix
}

func (s subject) isWorkload() bool {
	return s.kind == "Deployment" || s.kind == "StatefulSet" || s.kind == "DaemonSet"
}

func (s subject) manifest() string {
	var annotations []string
	for _, pair := range [][2]string{{"resource-policy", s.policy}, {"hook", s.hook}, {"hook-delete-policy", s.hookDeletion}} {
		if pair[1] != "" {
			annotations = append(annotations, fmt.Sprintf("helm.sh/%s: %q", pair[0], pair[1]))
		}
	}
	head := fmt.Sprintf("kind: %s\nmetadata:\n  name: %s\n  labels: {edition: %s}\n  annotations: {%s}\n",
		s.kind, s.name(), cmp.Or(s.label, "first"), strings.Join(annotations, ", "))
	const claim = "{accessModes: [ReadWriteOnce], resources: {requests: {storage: 1Gi}}}"
	switch s.kind {
	case "PersistentVolumeClaim":
		return "apiVersion: v1\n" + head + "spec: " + claim + "\n"
	case "CustomResourceDefinition":
		return "apiVersion: apiextensions.k8s.io/v1\n" + head + fmt.Sprintf(`spec:
  group: %s.example.com
  scope: Namespaced
  names: {plural: %[2]ss, kind: K%[2]s}
  versions: [{name: v1, served: true, storage: true, schema: {openAPIV3Schema: {type: object}}}]
`, s.family, s.family+s.suffix)
	}
	spec := "  selector: {matchLabels: {app: " + s.name() + "}}\n"
	add := func(wanted bool, format string, args ...any) {
		if wanted {
			spec += fmt.Sprintf(format+"\n", args...)
		}
	}
	add(s.kind != "DaemonSet" && s.replicas >= 0, "  replicas: %d", s.replicas)
	add(s.paused, "  paused: true")
	add(s.strategy != "", "  updateStrategy: {type: %s}", s.strategy)
	add(s.kind == "StatefulSet", `  podManagementPolicy: Parallel
  ordinals: {start: %d}
  persistentVolumeClaimRetentionPolicy: {whenScaled: %s, whenDeleted: %s}
  volumeClaimTemplates: [{metadata: {name: data}, spec: %s}]`, s.firstOrdinal, s.whenScaled, s.whenDeleted, claim)
	add(true, "  template:\n    metadata:\n      labels: {app: %s}", s.name())
	add(s.randomAnnotation, "      annotations: {rollme: x{{ randAlphaNum 8 }}}")
	add(true, "    spec:\n      containers:\n      - {name: main, image: %q, %s resources: {requests: {cpu: %q, memory: %q}}}",
		s.image, s.container, s.cpu, s.memory)
	add(s.account != "", "      serviceAccountName: %s", s.account)
	add(s.podFields != "", "      %s", s.podFields)
	return "apiVersion: apps/v1\n" + head + "spec:\n" + spec
}

// releaseChange is a chart before and after a change to each of its subjects.
type releaseChange struct {
	namespace string
	// renamed gives the release another name, and clientSide has it installed with helm.takeOwnership.
	renamed, clientSide bool
	old, current        []subject
	// edits says in words what happens to each subject.
	edits []string
}

func pick[T any](random *rand.Rand, choices ...T) T { return choices[random.IntN(len(choices))] }

func drawReleaseChange(seed uint64) releaseChange {
	random := rand.New(rand.NewPCG(seed, 0))
	c := releaseChange{namespace: fmt.Sprint("release-", seed), renamed: seed%5 == 0}
	c.clientSide = c.renamed || seed%5 == 1
	for i, kind := range []string{
		"PersistentVolumeClaim", "PersistentVolumeClaim", "CustomResourceDefinition",
		"StatefulSet", "StatefulSet", "Deployment", "DaemonSet",
	} {
		old := c.drawSubject(random, kind)
		old.family = fmt.Sprintf("r%dn%dx", seed, i)
		current, edit := old, ""
		for current == old {
			edit = c.edit(random, &current)
		}
		c.old, c.current, c.edits = append(c.old, old), append(c.current, current), append(c.edits, edit)
	}
	return c
}

func drawPolicy(random *rand.Rand) string {
	return pick(random, "", "", "", "keep", "keep", "Keep", " keep", "delete")
}

func (c releaseChange) drawSubject(random *rand.Rand, kind string) subject {
	s := subject{kind: kind, policy: drawPolicy(random)}
	if !s.isWorkload() {
		if random.IntN(3) == 0 {
			c.drawRole(random, &s, "pre-install", "post-install", "pre-install,pre-upgrade", "post-install, Post-Upgrade")
		}
		return s
	}
	s.replicas, s.image, s.cpu, s.memory = 1+random.IntN(3), "example.com/app:1", "1000m", "1Gi"
	s.account, s.randomAnnotation = pick(random, "", "", "app"), random.IntN(8) == 0
	s.whenScaled, s.whenDeleted = pick(random, "Delete", "Retain"), pick(random, "Delete", "Retain")
	s.podFields = pick(random, "", "dnsPolicy: ClusterFirst")
	if kind != "Deployment" && random.IntN(8) == 0 {
		s.strategy = "OnDelete"
	}
	return s
}

// drawRole makes s a hook or, if it is a CRD, may move it to crds/. A hook that Helm does not delete first
// cannot be created again by a client-side install, so such a release gets none.
func (c releaseChange) drawRole(random *rand.Rand, s *subject, events ...string) {
	s.hook, s.hookDeletion, s.inCRDsDir = "", "", false
	if s.kind == "CustomResourceDefinition" && (c.clientSide || random.IntN(2) == 0) {
		s.inCRDsDir = true
		return
	}
	s.hook, s.hookDeletion = pick(random, events...), pick(random, "", "", "before-hook-creation", "hook-succeeded")
	if !c.clientSide && random.IntN(5) == 0 {
		s.hookDeletion = "hook-failed"
	}
}

// edit makes one change to s, which may turn out to be none, and names it.
func (c releaseChange) edit(random *rand.Rand, s *subject) string {
	type edit struct {
		name  string
		apply func()
	}
	edits := []edit{
		{"removal", func() { s.gone = true }},
		{"rename", func() { s.suffix = "new" }},
		{"policy", func() { s.policy = drawPolicy(random) }},
		{"label", func() { s.label = "second" }},
	}
	if s.isWorkload() {
		edits = append(edits,
			edit{"image", func() { s.image = "example.com/app:2" }},
			edit{"account", func() { s.account = pick(random, "", "other") }},
			edit{"quantity", func() { s.cpu, s.memory = pick(random, "1", "1.0", "2"), pick(random, "1024Mi", "1073741824") }},
			edit{"respelling", func() { s.cpu, s.memory = "1", "1024Mi" }},
			edit{"pod default", func() {
				s.podFields = pick(random, "", "restartPolicy: Always", "securityContext: {}", "tolerations: []",
					"terminationGracePeriodSeconds: 30", "terminationGracePeriodSeconds: 31", "enableServiceLinks: true")
			}},
			edit{"container default", func() {
				s.container = pick(random, "imagePullPolicy: IfNotPresent,", "imagePullPolicy: Always,", "env: [],",
					"terminationMessagePolicy: File,", "securityContext: {},")
			}})
	} else {
		role := edit{"role", func() {
			c.drawRole(random, s, "pre-install", "pre-upgrade", "post-upgrade", "pre-install,pre-upgrade", "pre-delete", "test")
		}}
		edits = append(edits, role, role, role,
			edit{"no role", func() { s.hook, s.hookDeletion, s.inCRDsDir = "", "", false }})
	}
	if s.kind == "Deployment" && !c.renamed {
		edits = append(edits, edit{"pause", func() { s.paused, s.image = true, "example.com/app:2" }})
	}
	if s.kind == "StatefulSet" {
		scaling := edit{"scaling", func() {
			s.replicas, s.whenScaled = random.IntN(5)-1, pick(random, s.whenScaled, "Delete", "Retain")
		}}
		edits = append(edits, scaling, scaling, scaling, scaling, edit{"ordinals", func() { s.firstOrdinal = 1 }})
	}
	chosen := pick(random, edits...)
	chosen.apply()
	return chosen.name
}

// files returns a side as a Fleet bundle. With deleteCRDResources, Fleet adds nothing to what Helm does.
func (c releaseChange) files(release string, subjects []subject) map[string]string {
	files := map[string]string{
		"Chart.yaml": "{apiVersion: v2, name: app, version: 1.0.0}",
		"fleet.yaml": fmt.Sprintf("{defaultNamespace: %s, deleteCRDResources: true, helm: {releaseName: %s, takeOwnership: %v}}",
			c.namespace, release, c.clientSide),
	}
	for _, s := range subjects {
		if s.inCRDsDir && !s.gone {
			files["crds/"+s.family+".yaml"] = s.manifest()
		} else if !s.gone {
			files["templates/"+s.family+".yaml"] = s.manifest()
		}
	}
	return files
}
