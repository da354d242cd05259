package validate

import (
	"encoding/json"
	"math/rand"
	"reflect"
	"testing"

	apiextensionsv1 "k8s.io/apiextensions-apiserver/pkg/apis/apiextensions/v1"
	"k8s.io/apimachinery/pkg/api/resource"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
	"k8s.io/apimachinery/pkg/runtime"
	"k8s.io/kubernetes/pkg/api/legacyscheme"
	kjson "sigs.k8s.io/json"
	"sigs.k8s.io/randfill"

	"github.com/strata-krm/strata/internal/kube/apis"
	"github.com/strata-krm/strata/internal/testkit"
	"github.com/strata-krm/strata/internal/yaml/tree"
)

// TestDecodingIsTheServers fills the fields of every version of every kind at random.
func TestDecodingIsTheServers(t *testing.T) {
	const someJSON = `{"a":[1,"b"]}`
	filler := randfill.New().NilChance(0.1).NumElements(1, 1).MaxDepth(14).Funcs(
		func(s *string, c randfill.Continue) { *s = []string{"", "a", "yes", "1.30", "null"}[c.Intn(5)] },
		func(q *resource.Quantity, c randfill.Continue) { q.SetMilli(c.Int63n(5000)) },
		func(f *metav1.FieldsV1, _ randfill.Continue) { check(f.UnmarshalJSON([]byte(someJSON))) },
		func(r *runtime.RawExtension, _ randfill.Continue) { r.Raw = []byte(someJSON) },
		func(j *apiextensionsv1.JSON, _ randfill.Continue) { j.Raw = []byte(someJSON) },
	)
	registerTypes()
	for gvk, goType := range legacyscheme.Scheme.AllKnownTypes() {
		if _, judged := builtinKind(gvk); !judged {
			continue
		}
		for seed := range int64(3) {
			fresh := func() any { return reflect.New(goType).Interface() }
			random, want, got := fresh(), fresh(), fresh()
			filler.RandSource(rand.NewSource(seed)).Fill(random)
			doc := newDocument(testkit.Node(t, string(must(json.Marshal(random)))), apis.Newest)
			check(kjson.UnmarshalCaseSensitivePreserveInts([]byte(tree.JSON(doc.root.node)), want))
			if problems := doc.decode(doc.root, got); len(problems) > 0 || !reflect.DeepEqual(got, want) {
				t.Errorf("%s, seed %d, is decoded in another way: %v", gvk, seed, problems)
			}
		}
	}
}
