package nodeoverride

import (
	"path"
	"slices"
	"strings"

	"sigs.k8s.io/kustomize/kyaml/yaml"

	"github.com/strata-krm/strata/internal/yaml/tree"
)

// Admission gives nearly every container a mount here.
const tokenMountPath = "/var/run/secrets/kubernetes.io/serviceaccount"

// volume is the files that the kubelet writes into one volume. A later one replaces an earlier one of its path.
type volume struct {
	name  string
	files []placedFile
	// open is set if it has more than those, such as a token, or a store whose content is not known.
	open bool
}

// mount is one of a container's volumeMounts.
type mount struct {
	*volume
	// subPath is "." for the whole volume, and also where only the kubelet can tell the part.
	subPath string
	// canDiffer is set if a directory of the node's own can stand in for the volume.
	canDiffer bool
}

func (m mount) sees(inVolume string) bool {
	return m.subPath == "." || inVolume == m.subPath || strings.HasPrefix(inVolume, m.subPath+"/")
}

// containersOf returns the containers of a DaemonSet. A pod's mounts are in their order.
func containersOf(daemonSet *yaml.Node) []*yaml.Node {
	spec := tree.Get(daemonSet, "spec", "template", "spec")
	return slices.Concat(tree.Items(spec, "containers"), tree.Items(spec, "initContainers"))
}

// mountOf reads n, one of the mounts of a container.
func mountOf(n, container *yaml.Node, v *volume) mount {
	m := mount{volume: v, subPath: path.Clean(tree.Text(n, "subPath"))}
	if tree.Text(n, "subPathExpr") != "" || strings.HasPrefix(m.subPath, "..") { // the kubelet's own ..data
		return mount{volume: v, subPath: "."}
	}
	isFile := slices.ContainsFunc(v.files, func(f placedFile) bool { return f.path == m.subPath })
	// The kubelet makes the mount point of a nested mount at the top of a volume, which is
	// read-only. It would be missing in the node's directory, and the container would not start.
	paths := []string{tokenMountPath}
	for _, other := range tree.Items(container, "volumeMounts") {
		paths = append(paths, path.Join("/", tree.Text(other, "mountPath")))
	}
	hasNested := slices.ContainsFunc(paths, func(other string) bool {
		return strings.HasPrefix(other, path.Join("/", tree.Text(n, "mountPath"))+"/")
	})
	m.canDiffer = isFile || !v.open && !hasNested
	return m
}

// canDifferByNode reports whether the pods of one DaemonSet can each get a text of their own for a file.
func (p *pod) canDifferByNode(f *file) bool {
	if len(p.paths[f]) == 0 || len(p.env[f]) > 0 || p.usedOtherwise[f.store.item] {
		return false
	}
	for _, m := range p.mounts {
		for _, placed := range m.files {
			// A volume that lists a new key would lack it, and other mounts may still use that volume.
			if placed.file == f && (m.sees(placed.path) && !m.canDiffer || f.original == nil && placed.item != nil) {
				return false
			}
		}
	}
	return true
}

// nodeFile is one file in a node's directory of a volume.
type nodeFile struct {
	placedFile
	volume, text string
}

// movedMounts reports, for each mount of a group's pod, whether it sees a file that differs by node.
func movedMounts(members []*member) []bool {
	var moved []bool
	for _, m := range members {
		if len(m.own) == 0 {
			continue
		}
		if moved == nil {
			moved = make([]bool, len(m.pod().mounts))
		}
		for i, mount := range m.pod().mounts {
			moved[i] = moved[i] || slices.ContainsFunc(mount.files, func(f placedFile) bool {
				return m.own[f.file] && mount.sees(f.path)
			})
		}
	}
	return moved
}

// filesSeenBy returns all that the moved mounts see on the member's node, changed or not.
func (m *member) filesSeenBy(moved []bool) []nodeFile {
	type place struct{ volume, path string }
	var files []nodeFile
	at := map[place]int{}
	for i, isMoved := range moved {
		mount := m.pod().mounts[i]
		for _, placed := range mount.files {
			now := placed.original
			if edited := slices.IndexFunc(m.edits, func(e edit) bool { return e.file == placed.file }); edited >= 0 {
				now = m.edits[edited].content
			}
			if !isMoved || now == nil || !mount.sees(placed.path) {
				continue
			}
			key := place{mount.name, placed.path}
			if _, known := at[key]; !known {
				at[key], files = len(files), append(files, nodeFile{})
			}
			files[at[key]] = nodeFile{placed, mount.name, now.text}
		}
	}
	return files
}
