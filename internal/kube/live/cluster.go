// Package live reads Namespaces and templates' data from a cluster, and watches them. It never writes to one.
package live

import (
	"context"
	"errors"
	"fmt"
	"net/http"
	"path"
	"strings"
	"time"

	apierrors "k8s.io/apimachinery/pkg/api/errors"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
	"k8s.io/apimachinery/pkg/runtime/schema"
	"k8s.io/client-go/discovery"
	"k8s.io/client-go/dynamic"
	"k8s.io/client-go/metadata"
	_ "k8s.io/client-go/plugin/pkg/client/auth/oidc" // the one auth-provider that kubectl still has
	"k8s.io/client-go/rest"
	"k8s.io/client-go/tools/clientcmd"
	"k8s.io/klog/v2"

	"github.com/strata-krm/strata/filters"
	"github.com/strata-krm/strata/filters/managed"
)

const requestTimeout = 30 * time.Second

// Cluster is a connection that can only read.
type Cluster struct {
	host      string
	objects   dynamic.Interface
	metadata  metadata.Interface
	discovery rest.Interface
}

// Connect finds a cluster as kubectl does. Either argument may be empty. It sends no request yet.
func Connect(kubeconfig, contextName string) (*Cluster, error) {
	config, err := loadConfig(kubeconfig, contextName)
	if clientcmd.IsEmptyConfig(err) {
		return nil, errors.New("--live needs a cluster, and the kubeconfig names none; " +
			"give --kubeconfig or --context, or set KUBECONFIG")
	} else if err != nil {
		return nil, fmt.Errorf("reading the kubeconfig: %w", err)
	}
	config.UserAgent, config.WarningHandler = "strata", rest.NoWarnings{}
	config.QPS, config.Burst = 100, 200
	config.Wrap(func(next http.RoundTripper) http.RoundTripper { return readOnly{next} })

	client, err := rest.HTTPClientFor(config)
	if err != nil {
		return nil, fmt.Errorf("reading the kubeconfig: %w", err)
	}
	objects, objectsErr := dynamic.NewForConfigAndClient(config, client)
	partial, metadataErr := metadata.NewForConfigAndClient(config, client)
	kinds, discoveryErr := discovery.NewDiscoveryClientForConfigAndClient(config, client)
	if err := errors.Join(objectsErr, metadataErr, discoveryErr); err != nil {
		return nil, fmt.Errorf("reading the kubeconfig: %w", err)
	}
	return &Cluster{host: config.Host, objects: objects, metadata: partial, discovery: kinds.RESTClient()}, nil
}

func loadConfig(kubeconfig, contextName string) (*rest.Config, error) {
	rules := clientcmd.NewDefaultClientConfigLoadingRules()
	rules.ExplicitPath, rules.WarnIfAllMissing = kubeconfig, false
	rules.MigrationRules = nil // they copy files in the home directory
	if kubeconfig == "" && contextName == "" {
		config := clientcmd.NewNonInteractiveDeferredLoadingClientConfig(rules, &clientcmd.ConfigOverrides{})
		return config.ClientConfig()
	}
	// Whoever names a cluster must not get the one that this program happens to run in.
	file, err := rules.Load()
	if err != nil {
		return nil, err
	}
	if contextName != "" && file.Contexts[contextName] == nil {
		return nil, fmt.Errorf("it has no context %q", contextName)
	}
	// With the rules, oidc saves a token that it has refreshed: the old one may work only once.
	config := clientcmd.NewNonInteractiveClientConfig(*file, contextName, &clientcmd.ConfigOverrides{}, rules)
	return config.ClientConfig()
}

type readOnly struct{ next http.RoundTripper }

func (r readOnly) RoundTrip(request *http.Request) (*http.Response, error) {
	if request.Method != http.MethodGet {
		return nil, fmt.Errorf("strata only reads from a cluster, and will not send a %s", request.Method)
	}
	return r.next.RoundTrip(request)
}

// WrappedRoundTripper lets client-go reach the transport to close its connections.
func (r readOnly) WrappedRoundTripper() http.RoundTripper { return r.next }

// quiet keeps client-go's own log off stderr.
func quiet(ctx context.Context) context.Context { return klog.NewContext(ctx, klog.Logger{}) }

// allNamespaces stands for the list of Namespaces, where other refs name one resource.
func allNamespaces() managed.Ref { return managed.Ref{APIVersion: "v1", Kind: "Namespace"} }

func describe(ref managed.Ref) string {
	if ref == allNamespaces() {
		return "Namespaces"
	}
	return filters.ID{Kind: ref.Kind, Namespace: ref.Namespace, Name: ref.Name}.String()
}

// address is where the API server keeps a resource.
type address struct {
	resource  schema.GroupVersionResource
	namespace string
}

var errNotServed = errors.New("the cluster has no such kind")

// locate asks about one API group only, so that a broken aggregated API elsewhere does no harm.
func (c *Cluster) locate(ctx context.Context, ref managed.Ref) (address, error) {
	versions := []string{"v1"}
	if ref.Group != "" {
		var group metav1.APIGroup
		if err := c.discovery.Get().AbsPath("/apis", ref.Group).Do(ctx).Into(&group); apierrors.IsNotFound(err) {
			return address{}, errNotServed
		} else if err != nil {
			return address{}, err
		}
		versions = nil
		for _, version := range group.Versions { // the preferred one is first
			versions = append(versions, version.Version)
		}
	}
	var others []string
	for _, version := range versions {
		served, err := c.served(ctx, schema.GroupVersion{Group: ref.Group, Version: version}, ref.Kind)
		switch {
		case err != nil:
			return address{}, err
		case served == nil:
			continue
		case ref.APIVersion != "" && ref.APIVersion != version:
			others = append(others, version)
			continue
		case served.Namespaced && ref.Namespace == "":
			return address{}, errors.New("ref.namespace is missing, and has no default")
		}
		at := address{resource: schema.GroupVersionResource{Group: ref.Group, Version: version, Resource: served.Name}}
		if served.Namespaced {
			at.namespace = ref.Namespace
		}
		return at, nil
	}
	if len(others) > 0 {
		return address{}, fmt.Errorf("the cluster serves %s as %s, not as %s",
			ref.Kind, strings.Join(others, " and "), ref.APIVersion)
	}
	return address{}, errNotServed
}

func (c *Cluster) served(ctx context.Context, version schema.GroupVersion, kind string) (*metav1.APIResource, error) {
	prefix := "/apis"
	if version.Group == "" {
		prefix = "/api"
		switch kind { // the usual kinds need no request
		case "Namespace":
			return &metav1.APIResource{Name: "namespaces"}, nil
		case "Secret", "ConfigMap":
			return &metav1.APIResource{Name: strings.ToLower(kind) + "s", Namespaced: true}, nil
		}
	}
	var list metav1.APIResourceList
	if err := c.discovery.Get().AbsPath(path.Join(prefix, version.String())).Do(ctx).Into(&list); err != nil {
		return nil, err
	}
	for _, resource := range list.APIResources {
		if resource.Kind == kind && !strings.Contains(resource.Name, "/") {
			return &resource, nil
		}
	}
	return nil, nil
}
