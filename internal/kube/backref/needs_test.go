package backref_test

import (
	"fmt"
	"strings"
	"testing"

	"github.com/strata-krm/strata/internal/testkit"
)

func TestNeeds(t *testing.T) {
	items := testkit.Items(t, `apiVersion: v1
kind: Pod
spec:
  containers:
  - env:
    - valueFrom: {secretKeyRef: {name: login, key: password}}
    - valueFrom: {configMapKeyRef: {name: flags, key: beta, optional: true}}
  volumes:
  - configMap:
      name: etc
      items:
      - {key: app.conf, path: a}
  imagePullSecrets: [{name: registry}]
---
apiVersion: rbac.authorization.k8s.io/v1
kind: RoleBinding
subjects: [{kind: User, name: someone}, {kind: ServiceAccount, name: robot}]
---
apiVersion: networking.k8s.io/v1
kind: Ingress
metadata: {annotations: {cert-manager.io/cluster-issuer: public}}
spec: {tls: [{secretName: site}]}
---
apiVersion: cert-manager.io/v1
kind: ClusterIssuer
spec: {acme: {privateKeySecretRef: {name: account}}}
---
apiVersion: widgets.example/v1
kind: Widget
spec: {secretRef: {name: only-learned}}
`)
	f := finder(t, "[{kind: SealedSecret, fieldSpecs: [{path: spec/imagePullSecrets}]}]")
	var got strings.Builder
	for _, item := range items {
		for _, need := range f.Needs(item) {
			for _, gvk := range need.Kinds {
				got.WriteString(gvk.Kind + " ")
			}
			fmt.Fprintf(&got, "%s optional=%v makes=%v anywhere=%v %v\n", need.Name, need.Optional, need.Makes,
				need.AnyNamespace, need.Keys)
		}
	}
	testkit.Same(t, got.String(), `Secret login optional=false makes=false anywhere=false [{password spec.containers[0].env[0].valueFrom.secretKeyRef.key 6}]
ConfigMap flags optional=true makes=false anywhere=false [{beta spec.containers[0].env[1].valueFrom.configMapKeyRef.key 7}]
ConfigMap etc optional=false makes=false anywhere=false [{app.conf spec.volumes[0].configMap.items[0].key 12}]
Secret SealedSecret registry optional=true makes=false anywhere=false []
ServiceAccount robot optional=false makes=false anywhere=false []
ClusterIssuer public optional=false makes=false anywhere=false []
Secret site optional=true makes=true anywhere=false []
Secret account optional=true makes=true anywhere=true []
`)
}
