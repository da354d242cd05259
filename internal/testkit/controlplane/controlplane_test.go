//go:build e2e

package controlplane_test

import (
	"testing"

	apierrors "k8s.io/apimachinery/pkg/api/errors"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
	"k8s.io/client-go/kubernetes"
	"k8s.io/client-go/tools/clientcmd"

	"github.com/strata-krm/strata/internal/testkit/controlplane"
)

func TestOnlyTheAdministratorHasRights(t *testing.T) {
	plane := controlplane.Start(t)
	file, err := clientcmd.LoadFromFile(plane.Kubeconfig)
	if err != nil {
		t.Fatal(err)
	}
	list := func(context string) error {
		config, err := clientcmd.NewNonInteractiveClientConfig(*file, context, &clientcmd.ConfigOverrides{}, nil).ClientConfig()
		if err != nil {
			t.Fatal(err)
		}
		_, err = kubernetes.NewForConfigOrDie(config).CoreV1().Namespaces().List(t.Context(), metav1.ListOptions{})
		return err
	}
	if err := list(file.CurrentContext); err != nil {
		t.Errorf("the administrator: %v", err)
	}
	if err := list(controlplane.User); !apierrors.IsForbidden(err) {
		t.Errorf("the second user got %v, want a refusal", err)
	}
}
