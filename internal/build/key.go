package build

import (
	"bytes"
	"crypto/sha256"
	"encoding/binary"
	"math"
	"reflect"
	"slices"
)

// Key is the same only for equal values.
type Key [sha256.Size]byte

// Key returns the key of all that the inputs hold.
func (in *Inputs) Key() Key {
	in.once.Do(func() { in.key = keyOf(in) })
	return in.key
}

// keyOf covers every field at any depth, so that none can be forgotten. It passes over those tagged `key:"-"`.
func keyOf[T any](value T) Key { return sha256.Sum256(appendValue(nil, reflect.ValueOf(value))) }

func appendValue(text []byte, v reflect.Value) []byte {
	switch v.Kind() {
	case reflect.Pointer, reflect.Interface:
		if v.IsNil() {
			return append(text, 0)
		}
		if text = append(text, 1); v.Kind() == reflect.Interface {
			text = appendText(text, v.Elem().Type().String())
		}
		return appendValue(text, v.Elem())
	case reflect.Struct:
		for i, t := 0, v.Type(); i < v.NumField(); i++ {
			if t.Field(i).Tag.Get("key") != "-" {
				text = appendValue(text, v.Field(i))
			}
		}
		return text
	case reflect.Slice, reflect.Array:
		text = binary.AppendUvarint(text, uint64(v.Len()))
		if v.Type() == reflect.TypeFor[[]byte]() {
			return append(text, v.Bytes()...)
		}
		for i := range v.Len() {
			text = appendValue(text, v.Index(i))
		}
		return text
	case reflect.Map:
		entries := make([][]byte, 0, v.Len())
		for key, value := range v.Seq2() {
			entries = append(entries, appendValue(appendValue(nil, key), value))
		}
		slices.SortFunc(entries, bytes.Compare)
		return append(binary.AppendUvarint(text, uint64(v.Len())), bytes.Join(entries, nil)...)
	default:
		return appendScalar(text, v)
	}
}

func appendScalar(text []byte, v reflect.Value) []byte {
	switch {
	case v.CanInt():
		return binary.AppendVarint(text, v.Int())
	case v.CanUint():
		return binary.AppendUvarint(text, v.Uint())
	case v.CanFloat():
		return binary.AppendUvarint(text, math.Float64bits(v.Float()))
	case v.Kind() == reflect.String:
		return appendText(text, v.String())
	case v.Bool(): // a function or a channel is no data, and panics here in the first test of its step
		return append(text, 1)
	default:
		return append(text, 0)
	}
}

func appendText(text []byte, more string) []byte {
	return append(binary.AppendUvarint(text, uint64(len(more))), more...)
}
