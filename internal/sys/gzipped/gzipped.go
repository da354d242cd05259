// Package gzipped tells whether data would fit a limit once it is compressed.
package gzipped

import (
	"compress/gzip"
	"io"
	"sync"

	quick "github.com/klauspost/compress/gzip"
)

// Effort is how hard a Size tries.
type Effort int

const (
	// Quick gives an upper bound, which settles most questions in a sixth of the time.
	Quick Effort = iota
	// Thorough compresses as Fleet does. Helm takes many times as long again, and gains a few percent.
	Thorough
)

type writer interface {
	io.WriteCloser
	Reset(io.Writer)
}

// writers has idle writers for each Effort, since a new one clears a megabyte of tables.
var writers = [...]sync.Pool{
	Quick: {New: func() any {
		w, _ := quick.NewWriterLevel(nil, quick.BestSpeed) // it fails only for an unknown level
		return w
	}},
	Thorough: {New: func() any { return gzip.NewWriter(nil) }},
}

// Size returns the compressed length of as much as can be read from data.
func Size(data io.Reader, effort Effort) int64 {
	var size byteCount
	w := writers[effort].Get().(writer)
	defer writers[effort].Put(w)
	w.Reset(&size)
	_, _ = io.Copy(w, data)
	_ = w.Close() // a byteCount cannot fail
	return int64(size)
}

type byteCount int64

func (c *byteCount) Write(data []byte) (int, error) {
	*c += byteCount(len(data))
	return len(data), nil
}
