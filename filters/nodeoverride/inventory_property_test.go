package nodeoverride_test

import (
	"encoding/json"
	"fmt"
	"maps"
	"slices"
	"strings"
	"testing"

	appsv1 "k8s.io/api/apps/v1"
	corev1 "k8s.io/api/core/v1"
	"pgregory.net/rapid"

	"github.com/strata-krm/strata/internal/testkit"
)

const threeStores = `
{apiVersion: v1, kind: ConfigMap, metadata: {name: a}, data: {one: base, two: base}}
---
{apiVersion: v1, kind: ConfigMap, metadata: {name: b}, data: {one: b, four: base}}
---
{apiVersion: v1, kind: Secret, metadata: {name: s}, data: {two: cw==, five: YmFzZQ==}}
`

func keysOfStores() map[string][]string {
	return map[string][]string{"a": {"one", "two"}, "b": {"one", "four"}, "s": {"two", "five"}}
}

// podDraw draws a pod. Its obstacle, if it has one, may keep rows from sharing it.
type podDraw struct {
	*rapid.T
	obstacle string
	used     map[string]bool     // stores
	paths    map[string][]string // in each volume
}

func obstacles() []string {
	return []string{"", "token", "nested", "expression", "envFrom", "variable", "mode"}
}

// has reports whether the obstacle stands at one of the places where it can.
func (d podDraw) has(obstacle string) bool {
	return d.obstacle == obstacle && rapid.IntRange(0, 3).Draw(d.T, obstacle) < 3
}

func (d podDraw) mode() *int32 {
	return rapid.Ptr(rapid.SampledFrom([]int32{0o400, 0o755}), true).Draw(d.T, "mode")
}

func (d podDraw) source(volume string) corev1.VolumeProjection {
	name := rapid.SampledFrom([]string{"a", "b", "s"}).Draw(d.T, "store")
	d.used[name] = true
	var items []corev1.KeyToPath
	for _, key := range rapid.SliceOfN(rapid.SampledFrom(keysOfStores()[name]), 0, 3).Draw(d.T, "items") {
		dir := rapid.SampledFrom([]string{"", "dir/", "$(PART)/"}).Draw(d.T, "dir")
		path := fmt.Sprint(dir, "f", len(d.paths[volume]))
		items = append(items, corev1.KeyToPath{Key: key, Path: path, Mode: d.mode()})
		d.paths[volume] = append(d.paths[volume], path, strings.TrimSuffix(dir, "/"))
	}
	if len(items) == 0 {
		d.paths[volume] = append(d.paths[volume], keysOfStores()[name]...)
	}
	reference := corev1.LocalObjectReference{Name: name}
	if name == "s" {
		return corev1.VolumeProjection{Secret: &corev1.SecretProjection{LocalObjectReference: reference, Items: items}}
	}
	configMap := &corev1.ConfigMapProjection{LocalObjectReference: reference, Items: items}
	return corev1.VolumeProjection{ConfigMap: configMap}
}

func (d podDraw) volume(name string) corev1.Volume {
	v, first := corev1.Volume{Name: name}, d.source(name)
	switch {
	case rapid.Bool().Draw(d.T, "projected"):
		sources := []corev1.VolumeProjection{first, d.source(name)}
		v.Projected = &corev1.ProjectedVolumeSource{DefaultMode: d.mode(), Sources: sources}
		if d.has("token") {
			v.Projected.Sources = append(v.Projected.Sources,
				corev1.VolumeProjection{ServiceAccountToken: &corev1.ServiceAccountTokenProjection{Path: "token"}})
		}
	case first.Secret != nil:
		v.Secret = &corev1.SecretVolumeSource{SecretName: "s", Items: first.Secret.Items, DefaultMode: d.mode()}
	default:
		v.ConfigMap = &corev1.ConfigMapVolumeSource{
			LocalObjectReference: first.ConfigMap.LocalObjectReference, Items: first.ConfigMap.Items,
			DefaultMode: d.mode(),
		}
	}
	return v
}

func (d podDraw) container(name string, volumes []corev1.Volume) corev1.Container {
	c := corev1.Container{Name: name, Env: []corev1.EnvVar{{Name: "PART", Value: "dir"}}}
	for i := range rapid.IntRange(1, 3).Draw(d.T, "mounts") {
		volume := rapid.SampledFrom(volumes).Draw(d.T, "volume")
		mount := corev1.VolumeMount{Name: volume.Name, MountPath: fmt.Sprint("/m", i)}
		switch {
		case d.has("expression"):
			mount.SubPathExpr = "$(PART)"
		case rapid.Bool().Draw(d.T, "part"):
			mount.SubPath = rapid.SampledFrom(d.paths[mount.Name]).Draw(d.T, "subPath")
		}
		if i > 0 && c.VolumeMounts[0].SubPath+c.VolumeMounts[0].SubPathExpr == "" && d.has("nested") {
			mount.MountPath = "/m0" + mount.MountPath
		}
		c.VolumeMounts = append(c.VolumeMounts, mount)
	}
	if d.has("envFrom") {
		from := &corev1.ConfigMapEnvSource{LocalObjectReference: corev1.LocalObjectReference{Name: "b"}}
		c.EnvFrom, d.used["b"] = []corev1.EnvFromSource{{ConfigMapRef: from}}, true
	}
	if d.has("variable") {
		from := &corev1.SecretKeySelector{LocalObjectReference: corev1.LocalObjectReference{Name: "s"}, Key: "five"}
		c.Env = append(c.Env, corev1.EnvVar{Name: "FIVE", ValueFrom: &corev1.EnvVarSource{SecretKeyRef: from}})
		d.used["s"] = true
	}
	return c
}

func (d podDraw) daemonSet() string {
	var base appsv1.DaemonSet
	base.APIVersion, base.Kind, base.Name = "apps/v1", "DaemonSet", "agent"
	pod := &base.Spec.Template.Spec
	for i := range rapid.IntRange(1, 2).Draw(d.T, "volumes") {
		pod.Volumes = append(pod.Volumes, d.volume(fmt.Sprint("v", i)))
	}
	pod.InitContainers = []corev1.Container{d.container("setup", pod.Volumes)}
	pod.Containers = []corev1.Container{d.container("main", pod.Volumes), d.container("side", pod.Volumes)}
	if terms := rapid.SliceOfN(rapid.Custom(drawTerm), 0, 2).Draw(d.T, "terms"); len(terms) > 0 {
		required := &corev1.NodeSelector{NodeSelectorTerms: terms}
		pod.Affinity = &corev1.Affinity{
			NodeAffinity: &corev1.NodeAffinity{RequiredDuringSchedulingIgnoredDuringExecution: required},
		}
	}
	text, err := json.Marshal(base)
	if err != nil {
		d.Fatal(err)
	}
	return string(text)
}

// storeKey is a file that the rows change.
type storeKey struct{ store, key string }

func (f storeKey) String() string {
	if f.store == "s" {
		return "Secret/s/" + f.key
	}
	return "ConfigMap/" + f.store + "/" + f.key
}

func (c cluster) set(f storeKey, text string) {
	if f.store == "s" {
		c.secrets["s"].Data[f.key] = []byte(text)
	} else {
		c.configMaps[f.store].Data[f.key] = text
	}
}

func TestEachNodeOfAnInventorySeesExactlyItsOwnFiles(t *testing.T) {
	nodes := everyNode()
	testkit.Property(t, func(t *rapid.T) {
		obstacle := rapid.SampledFrom(obstacles()).Draw(t, "obstacle")
		d := podDraw{t, obstacle, map[string]bool{}, map[string][]string{}}
		input := threeStores + "---\n" + d.daemonSet()
		var files []storeKey
		for _, store := range slices.Sorted(maps.Keys(d.used)) {
			for _, key := range append(keysOfStores()[store], "new") {
				files = append(files, storeKey{store, key})
			}
		}
		changed := rapid.SliceOfNDistinct(rapid.SampledFrom(files), 1, 3, rapid.ID).Draw(t, "changed")
		ofLabel := files[0]
		setsMode, steady := d.has("mode"), rapid.Bool().Draw(t, "steady")

		each := "conf: {"
		for i, f := range changed {
			change := fmt.Sprintf(`"{{ .Host.c%d }}"`, i)
			if f.key == "new" {
				change = "{$create: " + change + "}"
			}
			each += fmt.Sprintf("%s: %s, ", f, change)
		}
		if each += "}"; setsMode {
			each += `, container: side, env: {MODE: "{{ .Host.c0 }}"}`
		}
		table, rows := "name,extends,c0,c1,c2\n", map[string][]string{}
		for _, name := range rapid.SliceOfNDistinct(rapid.SampledFrom(hostNames), 1, 5, rapid.ID).Draw(t, "rows") {
			rows[name] = slices.Concat([]string{rapid.SampledFrom([]string{"", "pool"}).Draw(t, "extends")},
				rapid.SliceOfN(rapid.SampledFrom([]string{"base", "1", "2"}), 3, 3).Draw(t, "cells"))
			table += name + "," + strings.Join(rows[name], ",") + "\n"
		}
		config := fmt.Sprintf(`nodeOverrides: {agent: {stack: %t, inventory: {from: hosts.csv, each: {%s}},
			labels: [{name: pool, label: {key: rack, values: [a]}, conf: {%s: pool}}],
			hosts: [{name: b, conf: {%[3]s: host}}]}}`,
			rapid.Bool().Draw(t, "stack"), each, ofLabel)
		if steady {
			config = strings.Replace(config, "stack:", "steadyLabel: "+steadyLabel+", stack:", 1)
		}
		items, record := mustRun(t, strings.ReplaceAll(config, "\n\t\t\t", " "), table, input)
		after := clusterOf(t, items)

		for _, node := range rapid.SliceOfN(rapid.SampledFrom(nodes), 25, 25).Draw(t, "nodes") {
			want := clusterOf(t, testkit.Items(t, input))
			pods, got := want.podsOn(node), after.podsOn(node)
			if len(got) != len(pods) {
				t.Fatalf("%s %v has %d pods, want %d:\n%s",
					node.Name, node.Labels, len(got), len(pods), testkit.Text(t, items))
			}
			if len(pods) == 0 {
				continue
			}
			_, isSteady := node.Labels[steadyLabel]
			switch row, heldBack := rows[node.Name], steady && isSteady; {
			case !heldBack && node.Labels[corev1.LabelHostname] == "b":
				want.set(ofLabel, "host")
			case !heldBack && row != nil:
				if row[0] != "" {
					want.set(ofLabel, "pool")
				}
				for i, f := range changed {
					want.set(f, row[1+i])
				}
				if side := &pods[0].Spec.Containers[1]; setsMode {
					side.Env = append(side.Env, corev1.EnvVar{Name: "MODE", Value: row[1]})
				}
			case node.Labels["rack"] == "a":
				want.set(ofLabel, "pool")
			}
			testkit.Same(t, after.view(got[0]), want.view(pods[0]))
		}
		// A warning here is of a file that no container sees.
		if shared := sharedIn(record); obstacle == "" && len(record.Warnings) == 0 && len(shared) != 1 {
			t.Fatalf("rows that differ only in files have the DaemonSets %v:\n%s", shared, testkit.Text(t, items))
		}
	})
}
