package remotecache

import (
	"bytes"
	"cmp"
	"errors"
	"fmt"
	"net/http"
	"os"
	"strings"

	"github.com/strata-krm/strata/internal/sys/outdir"
)

// Files returns a source's files from the cache, after downloading them if need be.
func (f *Fetcher) Files(source Source, orElse ...Source) (Tree, error) {
	meanings := append([]Source{source}, orElse...)
	return f.trees.Get(source, func() (Tree, error) {
		tree, err := f.fetchFiles(meanings)
		f.mutex.Lock()
		defer f.mutex.Unlock()
		if err != nil {
			return tree, failure(source.noun(), err)
		}
		f.usedSources[tree.Source] = true
		return tree, nil
	})
}

func (f *Fetcher) fetchFiles(meanings []Source) (Tree, error) {
	locked, isLocked := f.cache.lockedSource(meanings)
	if isLocked && !f.options.Update {
		if files, err := f.cache.openTree(locked); err == nil {
			return Tree{files, locked}, nil
		}
	}
	var faults []string
	for i, source := range meanings {
		entry := LockedSource{Source: source}
		switch {
		case isLocked && source.public() != locked.Source:
			continue
		case isLocked && !f.options.Update:
			entry.Tag, entry.Resolved = locked.Tag, locked.Resolved
		}
		ended := f.started(source.String())
		tree, err := f.download(entry, i > 0)
		if err == nil {
			ended(strings.TrimSuffix(source.String()+", which is "+tree.Tag, ", which is "))
			return tree, nil
		}
		ended("")
		faults = append(faults, f.downloader.explain(err).Error())
	}
	return Tree{}, errors.New(strings.Join(faults, "; nor is it a file: "))
}

// download puts a source into the cache. A guess is what an address may mean, after its likelier meaning has failed.
func (f *Fetcher) download(entry LockedSource, isGuess bool) (tree Tree, err error) {
	pinned, into := entry.Resolved, newPacker()
	switch {
	case entry.Git != "":
		err = f.downloader.fromGit(&entry, into, ".", 0)
	case entry.OCI != "":
		err = f.downloader.fromArtifact(&entry, into)
	default:
		err = f.downloader.fromFile(&entry, into, isGuess)
	}
	packed, packErr := into.finish()
	if err = cmp.Or(err, packErr); err != nil {
		return tree, err
	}
	entry.Source, entry.Digest = entry.public(), digestOf(packed)
	if entry.Resolved = cmp.Or(entry.Resolved, entry.Digest); pinned != "" && entry.Resolved != pinned {
		return tree, fmt.Errorf("it has changed: %s records %s, and it is now %s; %s",
			LockFile, pinned, entry.Resolved, ifExpected)
	}
	if err := outdir.Replace(f.cache.dir, entry.file(), func() ([]byte, error) { return packed, nil }); err != nil {
		return tree, err
	}
	f.mutex.Lock()
	f.downloadedSources[entry.Source] = entry
	f.mutex.Unlock()
	files, err := f.cache.openTree(entry)
	return Tree{files, entry}, err
}

func (d *downloader) fromFile(entry *LockedSource, into *packer, isGuess bool) error {
	text, err := d.file(entry.File)
	if err != nil {
		return err
	}
	if isGuess && strings.HasPrefix(http.DetectContentType(text), "text/html") {
		return errors.New("the server sends a web page")
	}
	entry.Resolved = digestOf(text)
	return into.add(entry.FileName(), 0, bytes.NewReader(text))
}

// file downloads a URL from its mirror, or else from its own address.
func (d *downloader) file(address string) ([]byte, error) {
	if m, found := d.options.Mirrors.of(Reference{Chart: address}); found {
		rest, _ := m.below(Reference{Chart: address})
		if address = strings.TrimSuffix(m.to, "/") + rest; m.isLocal() {
			name, err := m.pathOf(rest)
			if err != nil {
				return nil, err
			}
			return os.ReadFile(name)
		}
	}
	l, err := d.loginAt(address)
	if err != nil {
		return nil, err
	}
	return l.get(address)
}
