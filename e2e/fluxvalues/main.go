// Fluxvalues prints the values that Flux's own library gives a HelmRelease, for a test to compare with.
// It is a module of its own, so that Strata does not depend on a controller's libraries.
//
// It reads a JSON stream of cases, and writes for each the values, or null if Flux refuses them.
package main

import (
	"context"
	"encoding/json"
	"log"
	"os"

	"github.com/fluxcd/pkg/apis/meta"
	"github.com/fluxcd/pkg/chartutil"
	"github.com/go-logr/logr"
	corev1 "k8s.io/api/core/v1"
	"k8s.io/apimachinery/pkg/api/errors"
	"sigs.k8s.io/controller-runtime/pkg/client"
)

type release struct {
	Values     map[string]any
	ValuesFrom []meta.ValuesReference
	// ConfigMaps has the data of each, by its name.
	ConfigMaps map[string]map[string]string
}

// cluster has only the ConfigMaps of a case.
type cluster struct {
	client.Client
	release
}

func (c cluster) Get(_ context.Context, key client.ObjectKey, into client.Object, _ ...client.GetOption) error {
	data, found := c.ConfigMaps[key.Name]
	if !found {
		return errors.NewNotFound(corev1.Resource("configmaps"), key.Name)
	}
	into.(*corev1.ConfigMap).Data = data
	return nil
}

func main() {
	for input, output := json.NewDecoder(os.Stdin), json.NewEncoder(os.Stdout); input.More(); {
		var r release
		if err := input.Decode(&r); err != nil {
			log.Fatal(err)
		}
		// A fault gives no values.
		values, _ := chartutil.ChartValuesFromReferences(
			context.Background(), logr.Discard(), cluster{release: r}, "default", r.Values, r.ValuesFrom...)
		if err := output.Encode(values); err != nil {
			log.Fatal(err)
		}
	}
}
