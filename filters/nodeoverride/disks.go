package nodeoverride

import (
	"regexp"
	"slices"

	"github.com/strata-krm/strata/internal/finding"
	"github.com/strata-krm/strata/internal/yaml/tree"
)

var diskPath = regexp.MustCompile(`/dev/(sd|vd|xvd|hd|nvme|md|dm-|loop|mapper/|disk/)[\w./:-]+`)

// warnOfDisksThatStay catches an edit that takes a disk out of a file while a variable still names it. A chart
// may write one value into both, as OpenStack-Helm's ceph-osd does, and the pod may wipe the disk of the variable.
func (d *draft) warnOfDisksThatStay(before *content, e edit) {
	spec := tree.Get(d.item.YNode(), "spec", "template", "spec")
	for _, container := range slices.Concat(tree.Items(spec, "initContainers"), tree.Items(spec, "containers")) {
		for _, variable := range tree.Items(container, "env") {
			disk := diskPath.FindString(tree.Text(variable, "value"))
			if disk != "" && before.namesDisk(disk) && !e.content.namesDisk(disk) {
				d.warn(finding.ConfDiskStays, d.base, e.request.errorf(
					"this takes a disk out of %s, but the pod may still use it, or wipe it: "+
						"the variable %s of the container %s names it too; change the variable with a patch",
					e.file, tree.Text(variable, "name"), tree.Text(container, "name")))
				return
			}
		}
	}
}

func (c *content) namesDisk(disk string) bool {
	return c != nil && slices.Contains(diskPath.FindAllString(c.text, -1), disk)
}
