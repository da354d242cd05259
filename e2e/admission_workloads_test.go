//go:build e2e

package e2e

import (
	"fmt"
	"maps"
	"math/rand/v2"
	"strings"
)

// trial is a namespace with its own settings, and one workload in it.
type trial struct {
	namespace string
	settings  []object
	workload  object
	// pods is how many the workload has if nothing is refused.
	pods int
}

// dice makes the choices of the trials.
type dice struct{ *rand.Rand }

func (d dice) chance(percent int) bool { return d.IntN(100) < percent }

// maybe sets a field in so many of a hundred cases.
func (d dice) maybe(percent int, in object, key string, choices ...any) {
	if d.chance(percent) {
		in[key] = oneOf(d.Rand, choices...)
	}
}

func withSpec(apiVersion, kind, namespace, name string, spec object) object {
	metadata := object{"name": name, "namespace": namespace}
	return object{"apiVersion": apiVersion, "kind": kind, "metadata": metadata, "spec": spec}
}

func (d dice) trial(namespace string, policies []string) trial {
	labels := object{"team": "shop"}
	d.maybe(45, labels, "pod-security.kubernetes.io/enforce", "baseline", "restricted", "restricted", "privileged")
	d.maybe(20, labels, "pod-security.kubernetes.io/enforce-version", "latest", "v1.24", "v1.30", "v1.36")
	for _, policy := range policies {
		d.maybe(12, labels, policy, "on")
	}
	tr := trial{namespace: namespace, settings: []object{
		{"apiVersion": "v1", "kind": "Namespace", "metadata": object{"name": namespace, "labels": labels}},
	}}
	if d.chance(40) {
		tr.settings = append(tr.settings, withSpec("v1", "LimitRange", namespace, "bounds", d.limitRange()))
	}
	if d.chance(35) {
		tr.settings = append(tr.settings, withSpec("v1", "ResourceQuota", namespace, "cap", d.quota()))
	}
	tr.workload, tr.pods = d.workload(namespace)
	return tr
}

func (d dice) limitRange() object {
	container := object{"type": "Container"}
	d.maybe(50, container, "max", object{"memory": "1Gi"}, object{"cpu": "1", "memory": "2Gi"})
	d.maybe(30, container, "min", object{"cpu": "20m"}, object{"memory": "100Mi"})
	d.maybe(50, container, "default", object{"memory": "256Mi"}, object{"cpu": "500m", "memory": "512Mi"})
	d.maybe(25, container, "defaultRequest", object{"cpu": "100m", "memory": "128Mi"})
	d.maybe(10, container, "maxLimitRequestRatio", object{"memory": "4"})
	limits := []any{container}
	if d.chance(20) {
		limits = append(limits, object{"type": "Pod", "max": object{"memory": "2Gi"}})
	}
	if d.chance(30) {
		limits = append(limits, object{"type": "PersistentVolumeClaim", "max": object{"storage": "10Gi"}})
	}
	return object{"limits": limits}
}

func (d dice) quota() object {
	hard := object{"pods": oneOf(d.Rand, "2", "10", "10", "10")}
	d.maybe(40, hard, oneOf(d.Rand, "limits.memory", "requests.memory", "memory"), "1Gi", "4Gi", "16Gi")
	d.maybe(25, hard, oneOf(d.Rand, "limits.cpu", "requests.cpu"), "1", "8")
	if d.chance(20) {
		return object{"hard": hard, "scopes": []any{oneOf(d.Rand, "Terminating", "NotTerminating", "NotBestEffort")}}
	}
	d.maybe(25, hard, "requests.storage", "4Gi", "100Gi")
	d.maybe(10, hard, oneOf(d.Rand, "count/replicasets.apps", "count/jobs.batch", "persistentvolumeclaims"), "0", "5")
	return object{"hard": hard}
}

func (d dice) workload(namespace string) (workload object, pods int) {
	labels, pod, replicas := object{"app": "web"}, d.podSpec(), oneOf(d.Rand, 1, 1, 2, 3)
	team := oneOf(d.Rand, "shop", "shop", "other")
	template := object{"metadata": object{"labels": object{"app": "web", "team": team}}, "spec": pod}
	spec := object{"selector": object{"matchLabels": labels}, "template": template, "replicas": replicas}
	kind := oneOf(d.Rand, "Deployment", "Deployment", "StatefulSet", "DaemonSet", "Job", "CronJob", "Pod")
	switch kind {
	case "StatefulSet":
		spec["podManagementPolicy"], spec["serviceName"] = "Parallel", "web" // no pod becomes ready
		if d.chance(60) {
			claim := object{
				"accessModes": []any{"ReadWriteOnce"},
				"resources":   object{"requests": object{"storage": oneOf(d.Rand, "2Gi", "20Gi")}},
			}
			spec["volumeClaimTemplates"] = []any{object{"metadata": object{"name": "data"}, "spec": claim}}
		}
		name := strings.Repeat("s", oneOf(d.Rand, 5, 5, 5, 52, 56, 63))
		return withSpec("apps/v1", kind, namespace, name, spec), replicas
	case "DaemonSet":
		delete(spec, "replicas")
		return withSpec("apps/v1", kind, namespace, "web", spec), 1
	case "Job", "CronJob":
		pod["restartPolicy"], spec = "Never", object{"template": template}
		d.maybe(30, pod, "activeDeadlineSeconds", 6000)
		if kind == "CronJob" {
			spec = object{"schedule": "* * * * *", "concurrencyPolicy": "Forbid", "jobTemplate": object{"spec": spec}}
		}
		return withSpec("batch/v1", kind, namespace, "web", spec), 1
	case "Pod":
		return withSpec("v1", kind, namespace, "web", pod), 1
	default:
		return withSpec("apps/v1", kind, namespace, "web", spec), replicas
	}
}

// podSpec is hardened in most cases, and then has a few settings that some level forbids.
func (d dice) podSpec() object {
	hardened, security := d.chance(75), object{}
	if hardened {
		security = object{"runAsNonRoot": true, "seccompProfile": object{"type": "RuntimeDefault"}}
	}
	d.maybe(20, security, "runAsUser", 1000, 1000, 0)
	d.maybe(6, security, "sysctls",
		[]any{object{"name": "net.ipv4.tcp_rmem", "value": "1 2 3"}},
		[]any{object{"name": "net.ipv4.tcp_keepalive_time", "value": "60"}})
	pod := object{"securityContext": security}
	d.maybe(3, pod, oneOf(d.Rand, "hostNetwork", "hostPID", "hostIPC"), true)
	d.maybe(10, pod, "automountServiceAccountToken", false)
	d.maybe(5, pod, "resources", object{"limits": object{"cpu": "4", "memory": "4Gi"}})
	d.maybe(15, pod, "volumes", []any{object{"name": "v", "hostPath": object{"path": "/v"}}},
		[]any{object{"name": "v", "emptyDir": object{}}},
		[]any{object{"name": "v", "nfs": object{"server": "s", "path": "/"}}})
	var containers []any
	for i := range oneOf(d.Rand, 1, 1, 2) {
		containers = append(containers, d.container(fmt.Sprint("c", i), hardened, true))
	}
	pod["containers"] = containers
	if d.chance(25) {
		first := d.container("first", hardened, false)
		d.maybe(30, first, "restartPolicy", "Always")
		pod["initContainers"] = []any{first}
	}
	return pod
}

func (d dice) container(name string, hardened, mayProbe bool) object {
	security, resources := object{}, object{}
	if hardened {
		security = object{"allowPrivilegeEscalation": false, "capabilities": object{"drop": []any{"ALL"}}}
	}
	if d.chance(8) {
		maps.Copy(security, oneOf(d.Rand, object{"privileged": true, "allowPrivilegeEscalation": true},
			object{"capabilities": object{
				"drop": []any{"ALL"}, "add": []any{oneOf(d.Rand, "NET_BIND_SERVICE", "CHOWN", "SYS_ADMIN")},
			}},
			object{"appArmorProfile": object{"type": "Unconfined"}}, object{"procMount": "Unmasked"}))
	}
	d.maybe(75, resources, "limits", object{"memory": "512Mi"}, object{"cpu": "500m", "memory": "512Mi"},
		object{"cpu": "500m", "memory": "512Mi"}, object{"cpu": "2", "memory": "1536Mi"})
	d.maybe(50, resources, "requests", object{"memory": "384Mi"}, object{"cpu": "100m", "memory": "128Mi"},
		object{"cpu": "10m", "memory": "64Mi"})
	container := object{
		"name": name, "image": oneOf(d.Rand, "web:1", "web:1", "web:latest"),
		"securityContext": security, "resources": resources,
	}
	if mayProbe {
		d.maybe(5, container, "livenessProbe", object{"tcpSocket": object{"port": 80, "host": "example.com"}})
	}
	return container
}
