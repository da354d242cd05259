// Package memo keeps values that are costly to make, for the length of a run.
package memo

import "sync"

// Table makes the value of each key once, and those of several keys at a time. The zero value is ready to use, and
// it is safe for concurrent use.
type Table[K comparable, V any] struct{ values sync.Map }

// Get returns the value of a key. If there is none yet it calls create, and other callers with that key wait.
func (t *Table[K, V]) Get(key K, create func() V) V {
	value, known := t.values.Load(key)
	if !known {
		value, _ = t.values.LoadOrStore(key, sync.OnceValue(create))
	}
	return value.(func() V)()
}

// Fallible is a Table that keeps errors too.
type Fallible[K comparable, V any] struct{ results Table[K, result[V]] }

type result[V any] struct {
	value V
	err   error
}

// Get is Table.Get for a create that may fail. It is not tried again.
func (f *Fallible[K, V]) Get(key K, create func() (V, error)) (V, error) {
	made := f.results.Get(key, func() result[V] {
		value, err := create()
		return result[V]{value, err}
	})
	return made.value, made.err
}
