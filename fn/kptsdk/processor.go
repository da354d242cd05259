// Package kptsdk lets functions and runtimes that are built on kpt's SDK link Strata.
// It is apart from package fn so that other programs need not link the SDK.
package kptsdk

import (
	"bytes"
	"errors"
	"fmt"
	"io"

	sdk "github.com/kptdev/krm-functions-sdk/go/fn"
	"sigs.k8s.io/kustomize/kyaml/yaml"

	"github.com/strata-krm/strata/fn"
	"github.com/strata-krm/strata/internal/yaml/tree"
	"github.com/strata-krm/strata/internal/yaml/yamlio"
)

// Processor is Strata as a ResourceListProcessor. The zero value is ready to use.
type Processor struct {
	// Function holds the settings.
	Function fn.Function
}

var _ sdk.ResourceListProcessor = Processor{}

// Process replaces the items of list and adds to its results. If Strata refuses
// the input, it returns false, with the faults in the results and the items as they were.
func (p Processor) Process(list *sdk.ResourceList) (bool, error) {
	input, err := encode(list)
	if err != nil {
		return false, fmt.Errorf("writing the ResourceList: %w", err)
	}
	var output bytes.Buffer
	refusal := p.Function.Run(bytes.NewReader(input), &output, io.Discard)
	answer, err := sdk.ParseResourceList(output.Bytes())
	if err != nil {
		return false, errors.Join(refusal, fmt.Errorf("reading the ResourceList: %w", err))
	}
	list.Results = append(list.Results, answer.Results...)
	if refusal == nil {
		list.Items = answer.Items
	}
	return refusal == nil, nil
}

// encode stands in for the SDK's ToYAML, which sorts the items.
func encode(list *sdk.ResourceList) ([]byte, error) {
	root, items := tree.Map(), tree.List()
	tree.Set(root, "apiVersion", tree.String("config.kubernetes.io/v1"))
	tree.Set(root, "kind", tree.String("ResourceList"))
	tree.Set(root, "items", items)
	for _, object := range list.Items {
		documents, err := parse(object)
		if err != nil {
			return nil, err
		}
		items.Content = append(items.Content, documents...)
	}
	config, err := parse(list.FunctionConfig)
	if err != nil {
		return nil, err
	}
	if len(config) > 0 {
		tree.Set(root, "functionConfig", config[0])
	}
	return yamlio.EncodeVerbatim(root)
}

func parse(object *sdk.KubeObject) ([]*yaml.Node, error) {
	if object == nil || object.IsEmpty() {
		return nil, nil
	}
	return yamlio.ParseVerbatim([]byte(object.String()))
}
