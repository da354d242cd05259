package build

import (
	"maps"
	"reflect"
	"slices"
	"testing"

	"pgregory.net/rapid"

	"github.com/strata-krm/strata/internal/testkit"
)

type keyed struct {
	Names  []string
	Values map[string]string
	Inner  *struct{ A, B string }
	Flag   bool
}

func TestKeysAreEqualJustForEqualValues(t *testing.T) {
	// With so few letters, values that differ only in where a text ends are common.
	text := rapid.StringMatching(`a{0,2}`)
	value := rapid.Custom(func(t *rapid.T) (v keyed) {
		v.Names = append([]string{}, rapid.SliceOfN(text, 0, 2).Draw(t, "names")...)
		v.Values = rapid.MapOfN(text, text, 0, 2).Draw(t, "values")
		if v.Flag = rapid.Bool().Draw(t, "flag"); rapid.Bool().Draw(t, "inner") {
			v.Inner = &struct{ A, B string }{text.Draw(t, "a"), text.Draw(t, "b")}
		}
		return v
	})
	testkit.Property(t, func(t *rapid.T) {
		values := rapid.SliceOfN(value, 40, 40).Draw(t, "values")
		byKey := map[Key]keyed{}
		for _, v := range values {
			if other, isTaken := byKey[keyOf(v)]; isTaken && !reflect.DeepEqual(v, other) {
				t.Fatalf("%+v and %+v have one key", v, other)
			}
			byKey[keyOf(v)] = v
			if copied := (keyed{slices.Clone(v.Names), maps.Clone(v.Values), v.Inner, v.Flag}); keyOf(copied) != keyOf(v) {
				t.Fatalf("a copy of %+v has another key", v)
			}
		}
	})
}

func TestStepsOfOtherTypesHaveOtherKeys(t *testing.T) {
	type otherHooks struct{ HelmHooks }
	if (&Inputs{Steps: []Step{HelmHooks{}}}).Key() == (&Inputs{Steps: []Step{otherHooks{}}}).Key() {
		t.Error("the type of a step is no part of the key")
	}
}
