// Package remotecache keeps remote charts, repositories, artifacts and files in a directory, with a lock file of
// their versions and digests. Only its Fetcher uses the network.
package remotecache

import (
	"crypto/sha256"
	"encoding/hex"
	"errors"
	"fmt"
	"io/fs"
	"os"
	"path"
	"path/filepath"
	"strings"
	"sync"

	"github.com/strata-krm/strata/filters"
	"github.com/strata-krm/strata/internal/secret"
	"github.com/strata-krm/strata/internal/sys/memo"
	"github.com/strata-krm/strata/internal/yaml/yamlio"
)

// Archives gives the packaged chart for a reference. It is safe for concurrent use.
type Archives interface {
	Archive(Reference) ([]byte, error)
}

// Reference is a remote chart, as a bundle asks for it.
type Reference struct {
	// Repo is a chart repository, or "" if Chart is a whole address.
	Repo string `json:"repo"`
	// Chart is a name in Repo, an oci:// reference, or the URL of an archive.
	Chart string `json:"chart"`
	// Version is a version or a range. Empty means the newest.
	Version string `json:"version"`
}

// NewReference gives a chart in a registry one form, whether it is a whole address or a name below one.
func NewReference(repo, chart, version string) Reference {
	switch {
	case strings.Contains(chart, "://"):
		repo = ""
	case strings.HasPrefix(repo, "oci://"):
		repo, chart = "", strings.TrimSuffix(repo, "/")+"/"+chart
	}
	return Reference{Repo: strings.TrimSuffix(repo, "/"), Chart: chart, Version: version}
}

// public returns r without passwords, which belong in neither the lock file nor a message.
func (r Reference) public() Reference {
	r.Repo, r.Chart = secret.AddressToStore(r.Repo), secret.AddressToStore(r.Chart)
	return r
}

// address returns where the chart is: in a chart repository, that is its name below the repository's address.
func (r Reference) address() string {
	if r.Repo == "" {
		return r.Chart
	}
	return r.Repo + "/" + r.Chart
}

func (r Reference) String() string {
	r = r.public()
	text := strings.TrimSpace(r.Chart + " " + r.Version)
	if r.Repo != "" {
		text += " from " + r.Repo
	}
	return secret.WithoutLogins(text)
}

// Locked is an entry of the lock file.
type Locked struct {
	Reference
	// Resolved is the version that was downloaded.
	Resolved string `json:"resolved"`
	// Tag is the version under which it is listed, where that is another.
	Tag string `json:"tag"`
	// Digest is the SHA-256 of the archive.
	Digest string `json:"digest"`

	Line int `json:"-"`
}

// file makes the archive's name from the digest, so that no entry can name a file elsewhere.
func (l Locked) file() string { return strings.Replace(l.Digest, ":", "-", 1) + ".tgz" }

func digestOf(data []byte) string {
	sum := sha256.Sum256(data)
	return "sha256:" + hex.EncodeToString(sum[:])
}

// Cache is a directory of downloads, read offline.
type Cache struct {
	dir, fetch string
	budget     *yamlio.Budget
	sources    map[Source]LockedSource
	trees      memo.Fallible[string, fs.FS]

	mutex    sync.Mutex
	locked   map[Reference]Locked
	archives map[string][]byte
}

// None returns a cache with no charts. Fetch is the command that makes one, for messages.
func None(fetch string) *Cache { return &Cache{fetch: fetch} }

// Open reads the lock file in dir, which may be absent. Fetch is the command that fills the cache, for messages.
func Open(dir, fetch string, budget *yamlio.Budget) (*Cache, error) {
	c := &Cache{
		dir: dir, fetch: fetch, budget: budget,
		locked: map[Reference]Locked{}, sources: map[Source]LockedSource{}, archives: map[string][]byte{},
	}
	source := filters.Source{File: path.Join(filepath.ToSlash(dir), LockFile)}
	data, err := c.read(LockFile)
	if errors.Is(err, fs.ErrNotExist) {
		return c, nil
	}
	if err == nil {
		err = c.parseLock(data, source)
	}
	return c, source.Locate(filters.ID{}, err)
}

func (c *Cache) read(name string) ([]byte, error) {
	file, err := os.OpenInRoot(c.dir, name)
	if err != nil {
		return nil, err
	}
	defer file.Close()
	return c.budget.ReadAll(file)
}

func (c *Cache) lockedChart(ref Reference) (Locked, bool) {
	c.mutex.Lock()
	defer c.mutex.Unlock()
	entry, known := c.locked[ref.public()]
	return entry, known
}

func (c *Cache) lockChart(entry Locked) {
	c.mutex.Lock()
	defer c.mutex.Unlock()
	c.locked[entry.Reference] = entry
}

// Archive returns a chart whose digest is the one in the lock file.
func (c *Cache) Archive(ref Reference) ([]byte, error) {
	c.mutex.Lock()
	defer c.mutex.Unlock()
	entry, known := c.locked[ref.public()]
	switch {
	case c.dir == "":
		return nil, c.missing("the chart %s is remote, and rendering is offline", ref)
	case !known:
		return nil, c.missing("the chart %s is not in %s", ref, c.dir)
	case c.archives[entry.Digest] != nil:
		return c.archives[entry.Digest], nil
	}
	data, err := c.read(entry.file())
	switch {
	case errors.Is(err, fs.ErrNotExist):
		return nil, c.missing("the archive of the chart %s is missing from %s", ref, c.dir)
	case err != nil:
		return nil, fmt.Errorf("the chart %s: %w", ref, err)
	case digestOf(data) != entry.Digest:
		return nil, fmt.Errorf("%s does not have the digest that %s records for the chart %s; run `%s`",
			filepath.Join(c.dir, entry.file()), LockFile, ref, c.fetch)
	}
	c.archives[entry.Digest] = data
	return data, nil
}

// MissingError says that a chart or a source has not been fetched.
type MissingError struct {
	// Cause is a clause that names what is missing.
	Cause string
	// Remedy is a clause that names the fetch to run. It is the same for all charts of one cache.
	Remedy string
}

func (e *MissingError) Error() string { return e.Cause + "; " + e.Remedy }

func (c *Cache) missing(format string, args ...any) error {
	err := &MissingError{Cause: fmt.Sprintf(format, args...), Remedy: "run `" + c.fetch + "`"}
	if c.dir == "" {
		err.Remedy += ", then give the same --charts here"
	}
	return err
}
