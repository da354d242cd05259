//go:build e2e

package e2e

import (
	"errors"
	"os"
	"path"
	"testing"
	"time"

	apierrors "k8s.io/apimachinery/pkg/api/errors"
	"k8s.io/apimachinery/pkg/api/meta"
	"k8s.io/apimachinery/pkg/runtime/schema"
	"k8s.io/apimachinery/pkg/types"
	"k8s.io/client-go/discovery"
	"k8s.io/client-go/rest"
	"k8s.io/client-go/restmapper"
	"sigs.k8s.io/kustomize/kyaml/yaml"
	kubectlyaml "sigs.k8s.io/yaml"

	"github.com/strata-krm/strata/internal/kube/manifest"
	"github.com/strata-krm/strata/internal/testkit"
	"github.com/strata-krm/strata/internal/testkit/controlplane"
)

// judgingServer is a real API server, asked with strict field validation.
type judgingServer struct {
	t      *testing.T
	client *discovery.DiscoveryClient
	mapper meta.RESTMapper
}

// startJudgingServer starts a server that has the given resources, and serves the kinds of the CRDs among them.
func startJudgingServer(t *testing.T, installed []*yaml.RNode) *judgingServer {
	return judgingServerOf(t, controlplane.StartAPIServer(t), installed)
}

func judgingServerOf(t *testing.T, plane *controlplane.ControlPlane, installed []*yaml.RNode) *judgingServer {
	config := plane.Config
	config.WarningHandler = rest.NoWarnings{}
	s := &judgingServer{t: t, client: discovery.NewDiscoveryClientForConfigOrDie(config)}
	s.discover()
	for _, item := range installed {
		s.require(s.apply(item, "default").Do(t.Context()).Error())
	}
	for _, item := range installed {
		if manifest.Kind(item) == "CustomResourceDefinition" {
			s.awaitCRD(item)
		}
	}
	return s
}

func (s *judgingServer) require(err error) {
	s.t.Helper()
	if err != nil {
		s.t.Fatal(err)
	}
}

func (s *judgingServer) discover() {
	groups, err := restmapper.GetAPIGroupResources(s.client)
	s.require(err)
	s.mapper = restmapper.NewDiscoveryRESTMapper(groups)
}

func (s *judgingServer) awaitCRD(crd *yaml.RNode) {
	resource := schema.ParseGroupResource(manifest.Name(crd))
	for deadline := time.Now().Add(time.Minute); ; time.Sleep(100 * time.Millisecond) {
		s.discover()
		if _, err := s.mapper.KindFor(resource.WithVersion("")); err == nil || time.Now().After(deadline) {
			s.require(err)
			return
		}
	}
}

// collection returns the URL path of item's kind.
func (s *judgingServer) collection(item *yaml.RNode, namespace string) string {
	gvk := schema.FromAPIVersionAndKind(manifest.APIVersion(item), manifest.Kind(item))
	mapping, err := s.mapper.RESTMapping(gvk.GroupKind(), gvk.Version)
	s.require(err)
	prefix := path.Join("/apis", gvk.Group, gvk.Version)
	if gvk.Group == "" {
		prefix = "/api/v1"
	}
	if mapping.Scope.Name() == meta.RESTScopeNameNamespace {
		prefix = path.Join(prefix, "namespaces", namespace)
	}
	return path.Join(prefix, mapping.Resource.Resource)
}

// body converts item by kubectl's own library, so that the server does not depend on how Strata reads YAML.
func (s *judgingServer) body(item *yaml.RNode) []byte {
	text, err := yaml.Marshal(item.YNode())
	s.require(err)
	data, err := kubectlyaml.YAMLToJSON(text)
	s.require(err)
	return data
}

func (s *judgingServer) create(item *yaml.RNode, namespace string) *rest.Request {
	return s.client.RESTClient().Post().AbsPath(s.collection(item, namespace)).Param("fieldValidation", "Strict").
		SetHeader("Content-Type", "application/json").Body(s.body(item))
}

func (s *judgingServer) apply(item *yaml.RNode, namespace string, subresource ...string) *rest.Request {
	return s.client.RESTClient().Patch(types.ApplyPatchType).
		AbsPath(s.collection(item, namespace), manifest.Name(item), path.Join(subresource...)).
		Param("fieldValidation", "Strict").Param("fieldManager", path.Join("test", path.Join(subresource...))).
		Param("force", "true").Body(s.body(item))
}

// refusal sends a request as a dry run, and returns why the server refuses it, or nil.
func (s *judgingServer) refusal(request *rest.Request) error {
	err := request.Param("dryRun", "All").Do(s.t.Context()).Error()
	if _, answered := errors.AsType[*apierrors.StatusError](err); !answered {
		s.require(err)
	}
	if apierrors.IsAlreadyExists(err) { // which it finds only after validation
		return nil
	}
	return err
}

func serverFixture(t *testing.T, name string) []*yaml.RNode {
	text, err := os.ReadFile("testdata/verdict/" + name)
	if err != nil {
		t.Fatal(err)
	}
	return testkit.Items(t, string(text))
}
