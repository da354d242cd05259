package fleet

import (
	"crypto/md5"
	"encoding/hex"
	"path"
	"regexp"
	"strings"
)

const maxReleaseName = 53

// ReleaseName returns the name that Fleet gives the release of the bundle at
// dir of a GitRepo, where helm.releaseName does not set one.
func (c Config) ReleaseName(repoName, dir string) string {
	original := c.Name
	if original == "" {
		original = path.Join(repoName, dir)
	}
	name := strings.ReplaceAll(original, "/", "-")
	if regexp.MustCompile(`[^a-z0-9-]`).MatchString(name) {
		name += "-" + md5Hex(name)[:8]
	}
	name = strings.Trim(regexp.MustCompile(`[^a-z0-9]+`).ReplaceAllString(strings.ToLower(name), "-"), "-")
	switch {
	case name == "":
		return md5Hex(original)[:24]
	case len(name) > maxReleaseName:
		return strings.TrimSuffix(name[:maxReleaseName-6], "-") + "-" + md5Hex(name)[:5]
	default:
		return name
	}
}

func md5Hex(text string) string {
	sum := md5.Sum([]byte(text))
	return hex.EncodeToString(sum[:])
}
