package yamlio

import (
	"bytes"
	"fmt"
	"io"
	"io/fs"
	"slices"
	"sync/atomic"
)

// The limits on input.
const (
	DefaultMaxBytes = 64 << 20
	MaxDepth        = 512
	MaxAliasNodes   = 1_000_000
	// MaxWrittenNodes bounds one document, all of whose events the emitter holds. Kubernetes stores none this large.
	MaxWrittenNodes = 1_000_000
)

// A node takes some 170 bytes however short its text is, so size alone does not bound memory.
const bytesPerElement = 16

// Budget counts one job's input against the limits, over all its files.
// The zero value allows DefaultMaxBytes. It is safe for concurrent use.
type Budget struct {
	MaxBytes   int64
	bytes      atomic.Int64
	elements   atomic.Int64
	inputSpent atomic.Bool
	aliasNodes atomic.Int64
}

// Fresh returns an unspent budget with the same limits.
func (b *Budget) Fresh() *Budget { return &Budget{MaxBytes: b.MaxBytes} }

func (b *Budget) limit() int64 {
	if b.MaxBytes <= 0 {
		return DefaultMaxBytes
	}
	return b.MaxBytes
}

// ReadAll reads r to its end, or until the budget is spent.
func (b *Budget) ReadAll(r io.Reader) ([]byte, error) {
	var data bytes.Buffer
	most := max(0, b.limit()-b.bytes.Load()) + 1
	if file, isFile := r.(fs.File); isFile { // one allocation and one read then do, as in os.ReadFile
		if info, err := file.Stat(); err == nil {
			data.Grow(int(min(info.Size(), most)) + bytes.MinRead)
		}
	}
	_, err := data.ReadFrom(io.LimitReader(r, most))
	if err == nil {
		err = b.Spend(data.Bytes())
	}
	if err != nil {
		return nil, err
	}
	return slices.Clip(data.Bytes()), nil
}

// Spend counts text that is in memory already.
func (b *Budget) Spend(text []byte) error {
	var passed string
	switch maxElements := max(b.limit(), DefaultMaxBytes) / bytesPerElement; {
	case b.bytes.Add(int64(len(text))) > b.limit():
		passed = SpellSize(b.limit())
	case b.elements.Add(CountElements(text)) > maxElements:
		passed = fmt.Sprintf("%d lines and elements", maxElements)
	default:
		return nil
	}
	b.inputSpent.Store(true)
	return fmt.Errorf("the input is past the limit of %s; STRATA_MAX_INPUT raises it", passed)
}

// CountElements estimates, before any is made, how many fields and list elements a text holds.
func CountElements(text []byte) (count int64) {
	for _, start := range []string{"\n", ",", "[", "{"} {
		count += int64(bytes.Count(text, []byte(start)))
	}
	return count
}

// InputSpent reports whether ReadAll has refused input.
func (b *Budget) InputSpent() bool { return b.inputSpent.Load() }

// AliasesSpent reports whether aliases have expanded past their limit.
func (b *Budget) AliasesSpent() bool { return b.aliasNodes.Load() > MaxAliasNodes }

// SpellSize writes a limit for a message.
func SpellSize[N int | int64](size N) string {
	if size%(1<<20) == 0 {
		return fmt.Sprintf("%d MiB", size>>20)
	}
	return fmt.Sprintf("%d bytes", size)
}
