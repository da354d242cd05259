package nodeoverride_test

import (
	"cmp"
	"encoding/json"
	"fmt"
	"io/fs"
	"maps"
	"os"
	"path"
	"slices"
	"strings"

	appsv1 "k8s.io/api/apps/v1"
	corev1 "k8s.io/api/core/v1"
	"k8s.io/component-helpers/scheduling/corev1/nodeaffinity"
	kubecontainer "k8s.io/kubernetes/pkg/kubelet/container"
	"k8s.io/kubernetes/pkg/volume/configmap"
	"k8s.io/kubernetes/pkg/volume/secret"
	volumeutil "k8s.io/kubernetes/pkg/volume/util"
	"sigs.k8s.io/kustomize/kyaml/yaml"

	"github.com/strata-krm/strata/internal/kube/manifest"
	"github.com/strata-krm/strata/internal/testkit"
	"github.com/strata-krm/strata/internal/yaml/tree"
)

// cluster holds resources, and tells with the scheduler's and the kubelet's code what a node's pod sees.
type cluster struct {
	t          testkit.Fataler
	daemonSets []appsv1.DaemonSet
	configMaps map[string]*corev1.ConfigMap
	secrets    map[string]*corev1.Secret
}

func clusterOf(t testkit.Fataler, items []*yaml.RNode) cluster {
	c := cluster{t: t, configMaps: map[string]*corev1.ConfigMap{}, secrets: map[string]*corev1.Secret{}}
	for _, item := range testkit.Items(t, testkit.Text(t, items)) {
		text, name := []byte(tree.JSON(item.YNode())), manifest.Name(item)
		switch manifest.Kind(item) {
		case "DaemonSet":
			c.daemonSets = append(c.daemonSets, appsv1.DaemonSet{})
			c.must(json.Unmarshal(text, &c.daemonSets[len(c.daemonSets)-1]))
		case "ConfigMap":
			c.configMaps[name] = &corev1.ConfigMap{}
			c.must(json.Unmarshal(text, c.configMaps[name]))
		case "Secret":
			c.secrets[name] = &corev1.Secret{}
			c.must(json.Unmarshal(text, c.secrets[name]))
		}
	}
	return c
}

func (c cluster) must(err error) {
	c.t.Helper()
	if err != nil {
		c.t.Fatalf("%v", err)
	}
}

func (c cluster) podsOn(node *corev1.Node) []corev1.Pod {
	var pods []corev1.Pod
	for _, daemonSet := range c.daemonSets {
		pod := corev1.Pod{Spec: daemonSet.Spec.Template.Spec}
		matches, err := nodeaffinity.GetRequiredNodeAffinity(&pod).Match(node)
		if c.must(err); matches {
			pod.Spec.NodeName = node.Name
			pods = append(pods, pod)
		}
	}
	return pods
}

type payload = map[string]volumeutil.FileProjection

func (c cluster) payloadOf(source corev1.VolumeProjection, mode *int32) (files payload) {
	var err error
	mode = cmp.Or(mode, new(corev1.ProjectedVolumeSourceDefaultMode))
	switch {
	case source.ConfigMap != nil:
		files, err = configmap.MakePayload(
			source.ConfigMap.Items, c.configMaps[source.ConfigMap.Name], mode, nil, false)
	case source.Secret != nil:
		files, err = secret.MakePayload(source.Secret.Items, c.secrets[source.Secret.Name], mode, nil, false)
	default:
		files = payload{source.ServiceAccountToken.Path: {Data: []byte(token)}}
	}
	c.must(err)
	return files
}

// token stands for what the kubelet keeps fresh, which it cannot below a subPath.
const token = "<token>"

func (c cluster) filesOf(v corev1.Volume) payload {
	switch {
	case v.ConfigMap != nil:
		source := corev1.ConfigMapProjection{Items: v.ConfigMap.Items}
		source.Name = v.ConfigMap.Name
		return c.payloadOf(corev1.VolumeProjection{ConfigMap: &source}, v.ConfigMap.DefaultMode)
	case v.Secret != nil:
		source := corev1.SecretProjection{Items: v.Secret.Items}
		source.Name = v.Secret.SecretName
		return c.payloadOf(corev1.VolumeProjection{Secret: &source}, v.Secret.DefaultMode)
	}
	files := payload{}
	for _, source := range v.Projected.Sources {
		maps.Copy(files, c.payloadOf(source, v.Projected.DefaultMode))
	}
	return files
}

func (c cluster) variablesOf(pod corev1.Pod, container corev1.Container) map[string]string {
	variables := map[string]string{}
	for _, from := range container.EnvFrom {
		maps.Copy(variables, c.configMaps[from.ConfigMapRef.Name].Data)
	}
	for _, variable := range container.Env {
		switch from := variable.ValueFrom; {
		case from == nil:
			variables[variable.Name] = variable.Value
		case from.SecretKeyRef != nil:
			variables[variable.Name] = string(c.secrets[from.SecretKeyRef.Name].Data[from.SecretKeyRef.Key])
		case from.FieldRef.FieldPath == "spec.nodeName":
			variables[variable.Name] = pod.Spec.NodeName
		}
	}
	return variables
}

// mountPointsOf returns the directories that the kubelet makes in a volume for the mounts inside its own.
func (c cluster) mountPointsOf(pod corev1.Pod, volume string) []string {
	dir, err := os.MkdirTemp("", "volume")
	c.must(err)
	defer os.RemoveAll(dir)
	c.must(volumeutil.MakeNestedMountpoints(volume, dir, pod))
	var made []string
	c.must(fs.WalkDir(os.DirFS(dir), ".", func(name string, _ fs.DirEntry, err error) error {
		made = append(made, name)
		return err
	}))
	return made
}

// view returns the variables and the files of each container of a pod, a line each.
func (c cluster) view(pod corev1.Pod) string {
	var lines []string
	for _, container := range slices.Concat(pod.Spec.InitContainers, pod.Spec.Containers) {
		say := func(format string, args ...any) {
			lines = append(lines, container.Name+" "+fmt.Sprintf(format, args...))
		}
		var env []kubecontainer.EnvVar
		for name, value := range c.variablesOf(pod, container) {
			if env = append(env, kubecontainer.EnvVar{Name: name, Value: value}); name != "STRATA_NODE_NAME" {
				say("%s=%s", name, value)
			}
		}
		for _, mount := range container.VolumeMounts {
			subPath, err := kubecontainer.ExpandContainerVolumeMounts(mount, env)
			c.must(err)
			subPath = path.Clean(mount.SubPath + subPath)
			at := slices.IndexFunc(pod.Spec.Volumes, func(v corev1.Volume) bool { return v.Name == mount.Name })
			for name, file := range c.filesOf(pod.Spec.Volumes[at]) {
				if inside, below := strings.CutPrefix(name+"/", subPath+"/"); below || subPath == "." {
					say("%s %o %q fresh=%t", path.Join(mount.MountPath, inside), file.Mode, file.Data,
						string(file.Data) == token && subPath == ".")
				}
			}
			for _, other := range container.VolumeMounts {
				if inside, nested := strings.CutPrefix(other.MountPath, mount.MountPath+"/"); nested {
					say("%s has a mount point: %t", other.MountPath,
						slices.Contains(c.mountPointsOf(pod, mount.Name), path.Join(subPath, inside)))
				}
			}
		}
	}
	slices.Sort(lines)
	return strings.Join(lines, "\n")
}
