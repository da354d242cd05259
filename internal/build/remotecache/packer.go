package remotecache

import (
	"archive/tar"
	"archive/zip"
	"bytes"
	"errors"
	"fmt"
	"io"
	"io/fs"
	"path"
	"strings"

	"github.com/strata-krm/strata/internal/yaml/yamlio"
)

// The limits on one source, unpacked.
const (
	maxSourceBytes = 1 << 30
	maxSourceFiles = 1_000_000
)

var errTooLarge = errors.New("it is past the limit of " + yamlio.SpellSize(maxSourceBytes))

// packer writes the cache's archive of a source. It has no times, so the same files give the same bytes.
type packer struct {
	packed  bytes.Buffer
	archive *zip.Writer
	names   map[string]bool
	size    int64
}

func newPacker() *packer {
	p := &packer{names: map[string]bool{".": true}}
	p.archive = zip.NewWriter(&p.packed)
	return p
}

// add takes a file, a directory or a symbolic link, whose content is its target.
func (p *packer) add(name string, kind fs.FileMode, content io.Reader) error {
	switch name = path.Clean(name); {
	case !fs.ValidPath(name):
		return fmt.Errorf("it holds %q, which is no path inside it", name)
	case p.names[name] && kind.IsDir():
		return nil
	case p.names[name]:
		return fmt.Errorf("it holds %q twice", name)
	case len(p.names) > maxSourceFiles:
		return fmt.Errorf("it is past the limit of %d files", maxSourceFiles)
	}
	p.names[name] = true
	header := &zip.FileHeader{Name: name, Method: zip.Deflate}
	if header.SetMode(kind | 0o644); kind.IsDir() {
		header.Name += "/"
	}
	file, err := p.archive.CreateHeader(header)
	if err != nil || kind.IsDir() {
		return err
	}
	written, err := io.Copy(file, io.LimitReader(content, maxSourceBytes-p.size+1))
	if p.size += written; p.size > maxSourceBytes {
		return errTooLarge
	}
	return err
}

// addTar takes the entries of a tar archive, below dir.
func (p *packer) addTar(dir string, text io.Reader) error {
	for archive := tar.NewReader(text); ; {
		header, err := archive.Next()
		if errors.Is(err, io.EOF) {
			return nil
		} else if err != nil {
			return err
		}
		switch name := path.Join(dir, header.Name); header.Typeflag {
		case tar.TypeReg:
			err = p.add(name, 0, archive)
		case tar.TypeDir:
			err = p.add(name, fs.ModeDir, nil)
		case tar.TypeSymlink:
			err = p.add(name, fs.ModeSymlink, strings.NewReader(header.Linkname))
		case tar.TypeXGlobalHeader: // git's note of the commit
		default:
			err = fmt.Errorf("%q is no file, directory or symbolic link", header.Name)
		}
		if err != nil {
			return err
		}
	}
}

// addDir takes the regular files of a directory, less git's own.
func (p *packer) addDir(fsys fs.FS) error {
	return fs.WalkDir(fsys, ".", func(name string, entry fs.DirEntry, err error) error {
		switch {
		case err == nil && entry.IsDir() && entry.Name() == ".git":
			return fs.SkipDir
		case err != nil || !entry.Type().IsRegular() || entry.Name() == ".git":
			return err
		}
		file, err := fsys.Open(name)
		if err != nil {
			return err
		}
		defer file.Close()
		return p.add(name, 0, file)
	})
}

func (p *packer) finish() ([]byte, error) {
	err := p.archive.Close()
	return p.packed.Bytes(), err
}
