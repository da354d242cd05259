package kptsdk_test

import (
	"fmt"
	"log"
	"strings"
	"testing"

	sdk "github.com/kptdev/krm-functions-sdk/go/fn"

	"github.com/strata-krm/strata/fn/kptsdk"
	"github.com/strata-krm/strata/internal/testkit"
)

const input = `apiVersion: config.kubernetes.io/v1
kind: ResourceList
items:
- apiVersion: v1
  kind: ServiceAccount
  metadata:
    name: web
- apiVersion: v1
  kind: Pod
  metadata:
    name: web
  spec:
    serviceAccountName: web
functionConfig:
  apiVersion: strata.krm/v1alpha1
  kind: Strata
  metadata:
    name: example
  spec:
    renames:
    - {kind: ServiceAccount, name: web, to: frontend}
`

// A function's main would be sdk.AsMain(sdk.ResourceListProcessorFunc(kptsdk.Processor{}.Process)).
func ExampleProcessor() {
	list, err := sdk.ParseResourceList([]byte(input))
	if err != nil {
		log.Fatal(err)
	}
	passed, err := kptsdk.Processor{}.Process(list)
	if err != nil {
		log.Fatal(err)
	}
	account, _, _ := list.Items[1].NestedString("spec", "serviceAccountName")
	fmt.Println(passed, list.Items[0].GetName(), account)
	// Output: true frontend frontend
}

func TestARefusalLeavesTheItems(t *testing.T) {
	output, err := sdk.Run(sdk.ResourceListProcessorFunc(kptsdk.Processor{}.Process), []byte(strings.Replace(input, "name: web, to", "name: wbe, to", 1)))
	if err == nil {
		t.Fatal("the run passed")
	}
	list, err := sdk.ParseResourceList(output)
	if err != nil || len(list.Results) != 1 || list.Results[0].Severity != sdk.Error {
		t.Fatalf("want one error result (%v):\n%s", err, output)
	}
	testkit.Refused(t, list.Results[0], "wbe")
	testkit.Same(t, list.Items[0].GetName()+list.Items[1].GetName(), "webweb")
}
