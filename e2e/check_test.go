//go:build e2e

package e2e

import (
	"path/filepath"
	"strings"
	"testing"

	"github.com/strata-krm/strata/internal/testkit"
)

const checkConfig = `apiVersion: strata.krm/v1alpha1
kind: Strata
metadata:
  name: check
  annotations:
    config.kubernetes.io/local-config: "true"
    config.kubernetes.io/function: "exec: {path: strata}"
spec:
  check: true
`

const checkedService = `apiVersion: v1
kind: Service
metadata:
  name: web
spec:
  ports:
  - port: 80
    protokol: TCP
`

func TestSpecCheckInEveryHost(t *testing.T) {
	for host, args := range map[string][]string{
		"kustomize": {"build", "--enable-alpha-plugins", "--enable-exec"},
		"kpt":       {"fn", "eval", "--exec", "strata", "--fn-config", "strata.yaml", "--truncate-output=false"},
		"docker":    {"run", "--pull=never", "--rm", "-i", "--network", "none", "--user", "nobody"},
	} {
		t.Run(host, func(t *testing.T) {
			if host == "kpt" {
				needKpt(t)
			}
			if host == "docker" {
				args = append(args, image(t))
			}
			files := map[string]string{"strata.yaml": checkConfig, "web.yaml": checkedService}
			if host == "kustomize" {
				files["kustomization.yaml"] = "{resources: [web.yaml], transformers: [strata.yaml]}"
			}
			dir := testkit.WriteFiles(t, t.TempDir(), files)
			check := func() error {
				indented := func(name string) string {
					return strings.ReplaceAll("\n"+readFile(t, filepath.Join(dir, name)), "\n", "\n  ")
				}
				list := "apiVersion: config.kubernetes.io/v1\nkind: ResourceList\n" +
					"functionConfig:" + indented("strata.yaml") + "\nitems:\n-" + indented("web.yaml")
				_, _, err := try(t, dir, list, host, args...)
				return err
			}
			testkit.Refused(t, check(), "Service/web", `did you mean "protocol"?`, "unknown-field")
			replaceIn(t, filepath.Join(dir, "web.yaml"), "protokol", "protocol")
			if err := check(); err != nil {
				t.Error(err)
			}
		})
	}
}
