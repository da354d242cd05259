package remotecache

import (
	"archive/zip"
	"cmp"
	"crypto/sha256"
	"errors"
	"fmt"
	"io"
	"io/fs"
	"os"
	"path"
	"strings"

	"github.com/strata-krm/strata/internal/secret"
)

// Store is all that a render takes from elsewhere: a Cache, or a Fetcher.
type Store interface {
	Archives
	Sources
}

// Sources gives remote files. It is safe for concurrent use.
type Sources interface {
	// Files returns those of a source. Where an address may be meant in several ways, the first that exists counts.
	Files(source Source, orElse ...Source) (Tree, error)
}

// Source is remote files, as a bundle asks for them. It has one of Git, OCI and File.
type Source struct {
	// Git is the address of a repository.
	Git string `json:"git"`
	// OCI is an artifact's address, which starts with oci:// and has no tag.
	OCI string `json:"oci"`
	// File is the URL of one file.
	File string `json:"file"`

	// Ref is a branch, a tag, a commit or a full name such as refs/tags/v1; or an artifact's tag or digest.
	// Empty means HEAD, or latest.
	Ref string `json:"ref"`
	// Semver is a range. It takes the highest tag in it, and beats Ref.
	Semver string `json:"semver"`
	// Filter is a regular expression that such a tag must match.
	Filter string `json:"filter"`
	// Layer is the media type of an artifact's layer. Empty means the first.
	Layer string `json:"layer"`
	// Submodules asks for those of a repository too.
	Submodules bool `json:"submodules"`
}

func (s Source) address() string { return cmp.Or(s.Git, s.OCI, s.File) }

// public returns s without passwords, which belong in neither the lock file nor a message.
func (s Source) public() Source {
	for _, address := range []*string{&s.Git, &s.OCI, &s.File} {
		*address = secret.AddressToStore(*address)
	}
	return s
}

func (s Source) String() string {
	text := secret.WithoutLogins(s.address())
	if version := cmp.Or(s.Semver, s.Ref); version != "" {
		text += " at " + version
	}
	return text
}

// noun says what s is, in a message.
func (s Source) noun() string {
	switch {
	case s.Git != "":
		return "the repository " + s.String()
	case s.OCI != "":
		return "the artifact " + s.String()
	default:
		return "the file " + s.String()
	}
}

// Label is what messages put before the paths of the source's files, such as git.example.com/addon@v1.
func (s Source) Label() string {
	address := secret.WithoutLogins(asURL(s.address()))
	if _, rest, found := strings.Cut(address, "://"); found {
		address = rest
	}
	if s.File != "" {
		return path.Dir(address)
	}
	return strings.TrimSuffix(strings.TrimSuffix(address, ".git")+"@"+cmp.Or(s.Semver, s.Ref), "@")
}

// FileName is the name that a File has in its Tree.
func (s Source) FileName() string {
	if name := path.Base(secret.WithoutLogins(s.File)); fs.ValidPath(name) && name != "." {
		return name
	}
	return "file"
}

// Tree is the files of a Source. It is an fs.ReadLinkFS that follows no link itself; a folder.Folder over it does.
type Tree struct {
	fs.FS
	LockedSource
}

// LockedSource is an entry of the lock file.
type LockedSource struct {
	Source
	// Tag is the one that Semver has chosen.
	Tag string `json:"tag"`
	// Resolved is the commit, or the digest of the artifact's manifest or of the file. A later fetch must get the same.
	Resolved string `json:"resolved"`
	// Digest is the SHA-256 of the cache's archive of the files.
	Digest string `json:"digest"`

	Line int `json:"-"`
}

func (l LockedSource) file() string { return strings.Replace(l.Digest, ":", "-", 1) + ".zip" }

// Files returns a source's files from an archive whose digest is the one in the lock file.
func (c *Cache) Files(source Source, orElse ...Source) (Tree, error) {
	entry, known := c.lockedSource(append([]Source{source}, orElse...))
	switch {
	case c.dir == "":
		return Tree{}, c.missing("%s is remote, and rendering is offline", source.noun())
	case !known:
		return Tree{}, c.missing("%s is not in %s", source.noun(), c.dir)
	}
	files, err := c.trees.Get(entry.Digest, func() (fs.FS, error) { return c.openTree(entry) })
	switch {
	case errors.Is(err, fs.ErrNotExist):
		return Tree{}, c.missing("the archive of %s is missing from %s", entry.noun(), c.dir)
	case err != nil:
		return Tree{}, fmt.Errorf("%s: %w", entry.noun(), err)
	}
	return Tree{files, entry}, nil
}

// lockedSource returns the entry of the first of sources that has one.
func (c *Cache) lockedSource(sources []Source) (LockedSource, bool) {
	for _, source := range sources {
		if entry, known := c.sources[source.public()]; known {
			return entry, true
		}
	}
	return LockedSource{}, false
}

// openTree leaves the archive open and unpacks nothing, since a build reads few of a repository's files.
func (c *Cache) openTree(entry LockedSource) (fs.FS, error) {
	file, err := os.OpenInRoot(c.dir, entry.file())
	if err != nil {
		return nil, err
	}
	hash := sha256.New()
	size, err := io.Copy(hash, file)
	if err == nil && fmt.Sprintf("sha256:%x", hash.Sum(nil)) != entry.Digest {
		err = fmt.Errorf("%s does not have the digest that %s records; run `%s`",
			path.Join(c.dir, entry.file()), LockFile, c.fetch)
	}
	var archive *zip.Reader
	if err == nil {
		archive, err = zip.NewReader(file, size)
	}
	if err != nil {
		file.Close()
		return nil, err
	}
	return archive, nil
}

// ReadLink returns the target of a symbolic link.
func (t Tree) ReadLink(name string) (string, error) {
	target, err := fs.ReadFile(t.FS, name) // which is the link's content in a zip archive
	return string(target), err
}

// Lstat describes a file, which may be a symbolic link.
func (t Tree) Lstat(name string) (fs.FileInfo, error) { return fs.Stat(t.FS, name) }
