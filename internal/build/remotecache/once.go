package remotecache

import "sync"

// once makes each value once, and several at a time. It is safe for concurrent use.
type once[K comparable, V any] struct{ values sync.Map }

func (o *once[K, V]) Get(key K, build func() (V, error)) (V, error) {
	value, _ := o.values.LoadOrStore(key, sync.OnceValues(build))
	return value.(func() (V, error))()
}
