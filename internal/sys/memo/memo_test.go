package memo

import (
	"errors"
	"sync"
	"sync/atomic"
	"testing"
)

func TestEachKeyIsMadeOnceEvenIfThatFails(t *testing.T) {
	var table Fallible[int, int]
	var calls atomic.Int64
	errOdd := errors.New("odd")
	var callers sync.WaitGroup
	for i := range 100 {
		key := i % 4
		callers.Go(func() {
			got, err := table.Get(key, func() (int, error) {
				if calls.Add(1); key%2 == 1 {
					return key, errOdd
				}
				return key, nil
			})
			if got != key || errors.Is(err, errOdd) != (key%2 == 1) {
				t.Errorf("key %d gives %d, %v", key, got, err)
			}
		})
	}
	if callers.Wait(); calls.Load() != 4 {
		t.Errorf("four keys took %d calls", calls.Load())
	}
}
