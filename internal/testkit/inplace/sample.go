package inplace

import (
	"fmt"
	"maps"
	"regexp"
	"slices"
	"strings"
)

// The package of the property test. Each <<slot>> in its text stands for a value that edits change, and a line that
// starts with ?feature| is there while that feature is on. A feature with = cannot be taken back, and never changes.

func sampleBase() map[string]string {
	return map[string]string{
		"agent.yaml": `# The agent.

apiVersion: apps/v1
kind: DaemonSet
metadata:
  name: agent
spec:
  minReadySeconds: <<ready>>
  selector:
    matchLabels: {app: agent}
  template:
    metadata:
      labels: {app: agent}
    spec:
      serviceAccountName: agent
      priorityClassName: p<<priority>>
?affinity|      affinity:
?affinity|        nodeAffinity:
?affinity|          requiredDuringSchedulingIgnoredDuringExecution:
?affinity|            nodeSelectorTerms:
?affinity|            - matchExpressions:
?affinity|              - {key: zone, operator: In, values: [z<<zone>>]}
      containers:
      - name: agent
        image: example.com/agent:<<image>>
        args: [--level=<<arg>>]
        env:
        - {name: MODE, value: m<<mode>>}
?env|        - {name: EXTRA, value: e<<extra>>}
        envFrom:
        - configMapRef: {name: vars}
        volumeMounts:
        - {name: etc, mountPath: /etc/agent}
        - {name: keys, mountPath: /etc/keys}
      volumes:
      - name: etc
        configMap: {name: etc}
      - name: keys
        secret: {secretName: keys}
?volume|      - name: more
?volume|        configMap: {name: vars}
`,
		"etc.yaml": `apiVersion: v1
kind: ConfigMap
metadata:
  name: etc
data:
  agent.conf: |
    [main]
    workers = <<workers>>
    queue = <<queue>>
    port = <<port>>
  net.json: '{"mtu":<<mtu>>,"pools":["a<<pool>>"],"vni":<<vni>>}'
  run.sh: |
    start <<start>>
    sleep <<sleep>>
`,
		"vars.yaml": `apiVersion: v1
kind: ConfigMap
metadata:
  name: vars
data:
  NIC: eth<<nic>>
  OPTS: -x<<opts>>
`,
		"keys.yaml": `apiVersion: v1
kind: Secret
metadata:
  name: keys
stringData:
  db.ini: |
    [db]
    host = h<<host>>
    user = u<<user>>
  login.sh: |
    login <<login>>
    retry <<retry>>
`,
		"accounts.yaml": `apiVersion: v1
kind: ServiceAccount
metadata:
  name: agent
  labels: {team: t<<team>>}
---
apiVersion: v1
kind: ServiceAccount
metadata:
  name: debug
  labels: {team: t<<debugTeam>>}
?account|---
?account|apiVersion: v1
?account|kind: ServiceAccount
?account|metadata:
?account|  name: backup
`,
		"tenants.yaml": `apiVersion: v1
kind: Namespace
metadata:
  name: shop
---
apiVersion: v1
kind: ConfigMap
metadata:
  name: tenant
  namespace: shop
data:
  quota: q<<quota>>
`,
	}
}

func sampleConfig() map[string]string {
	return map[string]string{
		"Kptfile": `apiVersion: kpt.dev/v1
kind: Kptfile
metadata:
  name: package
pipeline:
  mutators:
  - {exec: strata, configPath: strata.yaml}
`,
		"template.yaml": `apiVersion: automation.kubensync.com/v1alpha1
kind: ManagedResource
metadata:
  name: tenants
spec:
  template:
    literal: |
      apiVersion: v1
      kind: ConfigMap
      metadata:
?template|        name: tenant
?!template|        name: other
        namespace: {{ .Namespace.Name }}
      data: {quota: r<<templateQuota>>}
`,
		"strata.yaml": `apiVersion: strata.krm/v1alpha1
kind: Strata
metadata:
  name: site
spec:
  overlays: [site]
  files:
    overlays/site/new.yaml: "{apiVersion: v1, kind: ServiceAccount, metadata: {name: site}}"
?=merge|    overlays/site/agent_patch.yaml: |
?=merge|      spec:
?=merge|        minReadySeconds: 7
?=merge|        template:
?=merge|          spec:
?=merge|            priorityClassName: null
?=merge|            containers: [{name: agent, args: [--site], env: [{name: MODE, value: site}]}]
?=json|    overlays/site/agent_patch.yaml: |
?=json|      - {op: replace, path: /spec/minReadySeconds, value: 7}
?=json|      - {op: replace, path: /spec/template/spec/containers/0/image, value: "example.com/site:1"}
?=append|    overlays/site/agent_patch.yaml: |
?=append|      - {op: add, path: /spec/template/spec/containers/0/args/-, value: --site}
?=append|      - {op: add, path: /spec/template/spec/containers/0/env/-, value: {name: SITE, value: eu}}
?=replace|    overlays/site/accounts.yaml: "{apiVersion: v1, kind: ServiceAccount, metadata: {name: agent}}"
?=delete|    overlays/site/accounts_patch.yaml: |
?=delete|      {kind: ServiceAccount, metadata: {name: debug}, $patch: delete}
?=delete|      ---
?=delete|      {kind: ServiceAccount, metadata: {name: agent, labels: {team: site}}}
?=stores|    overlays/site/vars_patch.yaml: "{data: {NIC: ens1}}"
?=stores|    overlays/site/keys_patch.yaml: '{stringData: {login.sh: "login site\nretry 0\n"}}'
  conf:
?settings|    ConfigMap/etc/agent.conf: {main: {workers: <<setWorkers>>, queue: <<setQueue>>}}
?compact|    ConfigMap/etc/net.json: {mtu: <<setMTU>>, pools: {$append: [b]}}
?script|    ConfigMap/etc/run.sh: {$edit: [{find: sleep, with: pause}], $append: "stop <<setStop>>\n"}
?create|    ConfigMap/etc/new.txt: {$create: n<<setNew>>}
?scalar|    ConfigMap/vars/NIC: bond<<setNIC>>
?line|    ConfigMap/vars/OPTS: {$append: " -y"}
?=secret|    Secret/keys/db.ini: {db: {host: site}}
?=secret|    Secret/keys/login.sh: {$append: "logout\n"}
  nodeOverrides:
?nodes|    agent: {hosts: [{name: n<<node>>, conf: {agent.conf: {main: {port: 1}}}}]}
  renames:
?hash|  - {kind: ConfigMap, name: etc, hash: true}
?prefix|  - {kind: DaemonSet, prefix: x<<prefix>>-}
?vars|  - {kind: ConfigMap, name: vars, to: settings}
`,
	}
}

var (
	slot    = regexp.MustCompile(`<<\w+>>`)
	feature = regexp.MustCompile(`(?m)^\?(!?)(=?[a-z]+)\|(.*\n)`)
)

// sample is the state of the package's source.
type sample struct {
	values map[string]int
	on     map[string]bool
	// last is the last value that a slot was given. No value comes twice, so that each edit shows.
	last int
}

func (s *sample) change(name string) {
	s.last++
	s.values[name] = 1000 + s.last
}

func (s *sample) fill(files map[string]string) map[string]string {
	for name, text := range files {
		text = feature.ReplaceAllStringFunc(text, func(line string) string {
			if parts := feature.FindStringSubmatch(line); s.on[parts[2]] == (parts[1] == "") {
				return parts[3]
			}
			return ""
		})
		files[name] = slot.ReplaceAllStringFunc(text, func(name string) string { return fmt.Sprint(s.values[name]) })
	}
	return files
}

// namesIn returns the slots and the features of files.
func namesIn(files map[string]string) (slots, features []string) {
	text := strings.Join(slices.Sorted(maps.Values(files)), "")
	for _, parts := range feature.FindAllStringSubmatch(text, -1) {
		features = append(features, parts[2])
	}
	slices.Sort(features)
	return slot.FindAllString(text, -1), slices.Compact(features)
}
