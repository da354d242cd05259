package fleetapi

import (
	"crypto/md5"
	"encoding/hex"
	"path"
	"regexp"
	"strings"
)

const maxReleaseName = 53

// BundleName returns the name of the Bundle object that Fleet makes of the directory dir of a GitRepo.
func (c Config) BundleName(repoName, dir string) string {
	if c.Name != "" {
		return c.Name
	}
	return safeName(path.Join(repoName, dir, strings.TrimSuffix(c.optionsFile, path.Ext(c.optionsFile))))
}

// ReleaseName returns the name that Fleet gives the release of the bundle at
// dir of a GitRepo, where helm.releaseName does not set one.
func (c Config) ReleaseName(repoName, dir string) string {
	return safeName(c.BundleName(repoName, dir))
}

var (
	unsafeCharacter = regexp.MustCompile(`[^a-z0-9-]`)
	separators      = regexp.MustCompile(`[^a-z0-9]+`)
)

func safeName(original string) string {
	name := strings.ReplaceAll(original, "/", "-")
	if unsafeCharacter.MatchString(name) {
		name += "-" + md5Hex(name)[:8]
	}
	name = strings.Trim(separators.ReplaceAllString(strings.ToLower(name), "-"), "-")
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
