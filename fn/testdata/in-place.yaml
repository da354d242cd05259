# Each package is rendered in place twice, and the second render must change no file.
# Then `edits` are made to it and to a fresh copy, and both must render to the same files, or `error` must be the refusal.
# A Kptfile is written as its list of configs.

node overrides, one edited and one removed:
  files:
    Kptfile: strata.yaml
    agent.yaml: &agent |
      # The node agent.
      apiVersion: apps/v1
      kind: DaemonSet
      metadata:
        name: agent
      spec:
        selector:
          matchLabels: {app: agent}
        template:
          metadata:
            labels: {app: agent}
          spec:
            containers:
            - name: agent
              image: example.com/agent:1.0 # pinned
            volumes:
            - name: etc
              configMap:
                name: etc
    etc.yaml: &etc |
      apiVersion: v1
      kind: ConfigMap
      metadata:
        name: etc
      data:
        agent.conf: |
          [main]
          workers = 2
    strata.yaml: &overrides |
      apiVersion: strata.krm/v1alpha1
      kind: Strata
      metadata:
        name: nodes
      spec:
        nodeOverrides:
          agent:
            exclusive: true
            labels:
            - {name: big, label: {key: pool, values: [big]}, conf: {agent: {main: {workers: 16}}}}
            hosts:
            - {name: edge-1, conf: {agent: {main: {workers: 1}}}}
  edits:
  - {file: strata.yaml, old: "workers: 16", new: "workers: 32"}
  - {file: strata.yaml, old: "      - {name: edge-1, conf: {agent: {main: {workers: 1}}}}\n", new: ""}

all overrides removed:
  files: {Kptfile: strata.yaml, agent.yaml: *agent, etc.yaml: *etc, strata.yaml: *overrides}
  edits:
  - {file: strata.yaml, new: "apiVersion: strata.krm/v1alpha1\nkind: Strata\nmetadata:\n  name: nodes\n"}

a config that gets another name:
  files: {Kptfile: strata.yaml, agent.yaml: *agent, etc.yaml: *etc, strata.yaml: *overrides}
  edits:
  - {file: strata.yaml, old: "name: nodes", new: "name: other"}

a swap, with a reference that the user adds afterwards:
  files:
    Kptfile: strata.yaml
    agent.yaml: *agent
    etc.yaml: *etc
    spare.yaml: "apiVersion: v1\nkind: ConfigMap\nmetadata:\n  name: spare\n"
    strata.yaml: |
      apiVersion: strata.krm/v1alpha1
      kind: Strata
      metadata:
        name: swap
      spec:
        renames:
        - {kind: ConfigMap, name: etc, to: spare}
        - {kind: ConfigMap, name: spare, to: etc}
  edits:
  - {file: agent.yaml, old: "      volumes:\n", new: "      volumes:\n      - name: tmp\n        emptyDir: {}\n"}

a hash follows the content through two functions:
  files:
    Kptfile: strata.yaml names.yaml
    agent.yaml: *agent
    etc.yaml: *etc
    strata.yaml: *overrides
    names.yaml: &names |
      apiVersion: strata.krm/v1alpha1
      kind: Strata
      metadata:
        name: names
      spec:
        renames:
        - {kind: ConfigMap, hash: true}
        - {kind: DaemonSet, prefix: eu-}
  edits:
  - {file: etc.yaml, old: "workers = 2", new: "workers = 2\n    debug = true"}

a subpackage and its parent with configs of one name:
  files:
    Kptfile: strata.yaml
    strata.yaml: |
      apiVersion: strata.krm/v1alpha1
      kind: Strata
      metadata:
        name: nodes
      spec:
        renames:
        - {kind: ConfigMap, prefix: eu-}
    sub/Kptfile: strata.yaml
    sub/agent.yaml: *agent
    sub/etc.yaml: *etc
    sub/strata.yaml: *overrides
  edits:
  - {file: strata.yaml, old: eu-, new: us-}
  - {file: sub/strata.yaml, old: edge-1, new: edge-2}

a template that is edited, beside two functions:
  files:
    Kptfile: strata.yaml names.yaml
    agent.yaml: *agent
    etc.yaml: *etc
    strata.yaml: *overrides
    names.yaml: *names
    namespaces.yaml: &namespaces "apiVersion: v1\nkind: Namespace\nmetadata:\n  name: shop\n---\napiVersion: v1\nkind: Namespace\nmetadata:\n  name: blog\n"
    teams.yaml: &teams |
      apiVersion: automation.kubensync.com/v1alpha1
      kind: ManagedResource
      metadata:
        name: teams
      spec:
        namespaceSelector: {regex: shop|blog}
        template:
          literal: |
            apiVersion: v1
            kind: ConfigMap
            metadata:
              name: team
              namespace: {{ .Namespace.Name }}
  edits:
  - {file: teams.yaml, old: shop|blog, new: shop}

a template that is removed gives back what it replaced:
  files:
    Kptfile: strata.yaml
    strata.yaml: &empty "apiVersion: strata.krm/v1alpha1\nkind: Strata\nmetadata:\n  name: s\n"
    namespaces.yaml: *namespaces
    teams.yaml: *teams
    own.yaml: "apiVersion: v1\nkind: ConfigMap\nmetadata:\n  name: team\n  namespace: shop\ndata:\n  k: mine\n"
  edits:
  - {file: teams.yaml}

a Secret that a template replaced cannot be given back:
  files:
    Kptfile: strata.yaml
    strata.yaml: *empty
    namespaces.yaml: *namespaces
    teams.yaml: |
      apiVersion: automation.kubensync.com/v1alpha1
      kind: ManagedResource
      metadata:
        name: teams
      spec:
        template:
          literal: "{apiVersion: v1, kind: Secret, metadata: {name: team, namespace: {{ .Namespace.Name }} }}"
    own.yaml: "apiVersion: v1\nkind: Secret\nmetadata:\n  name: team\n  namespace: shop\nstringData:\n  k: hunter2\n"
  edits:
  - {file: teams.yaml}
  error: what it held was not kept

an overlay that adds, patches and deletes, under node overrides:
  files: &overlaid
    Kptfile: strata.yaml
    agent.yaml: *agent
    etc.yaml: *etc
    old.yaml: "apiVersion: v1\nkind: ServiceAccount\nmetadata:\n  name: old\n"
    overlays/prod/new.yaml: "apiVersion: v1\nkind: ServiceAccount\nmetadata:\n  name: new\n"
    overlays/prod/old_patch.yaml: "apiVersion: v1\nkind: ServiceAccount\nmetadata:\n  name: old\n$patch: delete\n"
    overlays/dev/new.yaml: "apiVersion: v1\nkind: ServiceAccount\nmetadata:\n  name: dev\n"
    strata.yaml: |
      apiVersion: strata.krm/v1alpha1
      kind: Strata
      metadata:
        name: s
      spec:
        overlays: [prod]
        files:
          overlays/prod/agent_patch.yaml: |
            - {op: add, path: /spec/template/spec/volumes/-, value: {name: tmp, emptyDir: {}}}
        nodeOverrides:
          agent:
            hosts:
            - {name: edge-1, conf: {agent: {main: {workers: 1}}}}
  edits:
  - {file: strata.yaml, old: edge-1, new: edge-2}
  - {file: overlays/dev/new.yaml, old: "name: dev", new: "name: lab"}

an edited overlay is refused:
  files: *overlaid
  edits:
  - {file: overlays/prod/new.yaml, old: "name: new", new: "name: newer"}
  error: have changed since they were applied in place

another overlay is refused:
  files: *overlaid
  edits:
  - {file: strata.yaml, old: "[prod]", new: "[dev]"}
  error: and now [dev] are selected

no overlay is refused:
  files: *overlaid
  edits:
  - {file: strata.yaml, old: "[prod]", new: "[]"}
  error: kpt fn render -o

spec.conf on a ConfigMap is taken back:
  files:
    Kptfile: strata.yaml
    etc.yaml: *etc
    strata.yaml: &conf |
      apiVersion: strata.krm/v1alpha1
      kind: Strata
      metadata:
        name: conf
      spec:
        conf:
          ConfigMap/etc/agent.conf: {$append: "debug = true\n"}
          ConfigMap/etc/new.txt: {$create: made}
  edits:
  - {file: strata.yaml, old: "debug = true", new: "quiet = true"}
  - {file: strata.yaml, old: "    ConfigMap/etc/new.txt: {$create: made}\n", new: ""}

a file that was edited after spec.conf cannot take another:
  files: {Kptfile: strata.yaml, etc.yaml: *etc, strata.yaml: *conf}
  edits:
  - {file: etc.yaml, old: "  workers = 2", new: "  workers = 3"}
  - {file: strata.yaml, old: "debug = true", new: "quiet = true"}
  error: "spec.conf was applied to this resource in place, which cannot be undone, and spec.conf has changed since"

spec.conf on a Secret stands while other settings change:
  files: &secretConf
    Kptfile: strata.yaml
    secret.yaml: |
      apiVersion: v1
      kind: Secret
      metadata:
        name: etc
      stringData:
        run.sh: |
          start
    strata.yaml: |
      apiVersion: strata.krm/v1alpha1
      kind: Strata
      metadata:
        name: conf
      spec:
        conf:
          Secret/etc/run.sh: {$append: "wait\n"}
        renames:
        - {kind: Secret, hash: true, prefix: eu-}
  edits:
  - {file: strata.yaml, old: eu-, new: us-}

spec.conf on a Secret cannot be changed:
  files: *secretConf
  edits:
  - {file: strata.yaml, old: wait, new: stop}
  error: "spec.conf was applied to this resource in place, which cannot be undone, and spec.conf has changed since"

spec.conf on a Secret cannot be removed:
  files: *secretConf
  edits:
  - {file: strata.yaml, old: "  conf:\n    Secret/etc/run.sh: {$append: \"wait\\n\"}\n", new: ""}
  error: "spec.conf was applied to this resource in place, which cannot be undone, and it no longer names the resource"

a new base value under spec.conf gets it again:
  files: &scalarConf
    Kptfile: strata.yaml
    vars.yaml: "apiVersion: v1\nkind: ConfigMap\nmetadata:\n  name: vars\ndata:\n  nic: eth0\n  opts: -a\n"
    strata.yaml: |
      apiVersion: strata.krm/v1alpha1
      kind: Strata
      metadata:
        name: conf
      spec:
        conf:
          ConfigMap/vars/nic: bond0
          ConfigMap/vars/opts: {$append: " -z"}
  edits:
  - {file: vars.yaml, old: "  nic: eth0", rendered: "  nic: bond0", new: "  nic: eth9"}
  - {file: vars.yaml, old: "  opts: -a", rendered: "  opts: -a -z", new: "  opts: -b"}
  - {file: strata.yaml, old: bond0, new: bond1}

a value that is edited by hand keeps what spec.conf appended, once:
  files: *scalarConf
  edits:
  - {file: vars.yaml, old: "  opts: -a", new: "  opts: -b"}
  stands: true

a new base text in a Secret gets spec.conf again:
  files: *secretConf
  edits:
  - {file: secret.yaml, old: "    start\n", rendered: "    start\n    wait\n", new: "    begin\n"}

a Secret that is edited by hand keeps what spec.conf appended, once:
  files: *secretConf
  edits:
  - {file: secret.yaml, old: "    start\n", new: "    begin\n"}

a Secret that may or may not have its spec.conf is refused:
  files: *secretConf
  edits:
  - {file: secret.yaml, old: "    wait\n", new: "    wait\n    stop\n"}
  error: 'stringData["run.sh"]: has changed since spec.conf was applied'

a new base value under a patch gets it again:
  files:
    Kptfile: strata.yaml
    agent.yaml: *agent
    etc.yaml: *etc
    overlays/prod/agent_patch.yaml: |
      apiVersion: apps/v1
      kind: DaemonSet
      metadata:
        name: agent
      spec:
        template:
          spec:
            containers:
            - {name: agent, image: example.com/site:1}
    strata.yaml: &prod "apiVersion: strata.krm/v1alpha1\nkind: Strata\nmetadata:\n  name: s\nspec:\n  overlays: [prod]\n"
  edits:
  - {file: agent.yaml, old: "agent:1.0", rendered: "site:1", new: "agent:2.0"}

a new reference follows the name that a patch has changed:
  files:
    Kptfile: strata.yaml
    agent.yaml: *agent
    etc.yaml: *etc
    overlays/prod/etc_patch.yaml: "apiVersion: v1\nkind: ConfigMap\nmetadata:\n  name: site\n"
    strata.yaml: *prod
  edits:
  - {file: agent.yaml, old: "      volumes:\n", new: "      volumes:\n      - name: more\n        configMap: {name: etc}\n"}

a new resource in a replaced file is left out:
  files:
    Kptfile: strata.yaml
    etc.yaml: *etc
    overlays/prod/etc.yaml: "apiVersion: v1\nkind: ConfigMap\nmetadata:\n  name: etc\n"
    strata.yaml: |
      apiVersion: strata.krm/v1alpha1
      kind: Strata
      metadata:
        name: s
      spec:
        cluster: {name: eu}
        targetCustomizations:
        - {clusterName: eu, defaultNamespace: shop, yaml: {overlays: [prod]}}
  edits:
  - {file: etc.yaml, old: "apiVersion", new: "apiVersion: v1\nkind: ServiceAccount\nmetadata:\n  name: new\n---\napiVersion"}

a config that an overlay adds runs each time:
  files:
    Kptfile: strata.yaml
    agent.yaml: *agent
    etc.yaml: *etc
    overlays/prod/names.yaml: *names
    strata.yaml: *prod
  edits:
  - {file: overlays/prod/names.yaml, old: eu-, new: us-}

a list that has lost what a JSON patch added is refused:
  files: *overlaid
  edits:
  - {file: agent.yaml, old: "      - {name: tmp, emptyDir: {}}\n", new: ""}
  error: "spec.template.spec.volumes: has changed where overlays/prod/agent_patch.yaml acts"

a resource that was edited under a template cannot be given back:
  files:
    Kptfile: strata.yaml
    strata.yaml: *empty
    namespaces.yaml: *namespaces
    teams.yaml: *teams
    own.yaml: "apiVersion: v1\nkind: ConfigMap\nmetadata:\n  name: team\n  namespace: shop\ndata:\n  k: mine\n"
  edits:
  - {file: own.yaml, old: "kind: ConfigMap\n", new: "kind: ConfigMap\ndata: {k: newer}\n"}
  - {file: teams.yaml}
  error: is out of date

a selector with a typo does not delete the template's results:
  files: {Kptfile: strata.yaml, strata.yaml: *empty, namespaces.yaml: *namespaces, teams.yaml: *teams}
  edits:
  - {file: teams.yaml, old: shop|blog, new: shpo}
  error: would delete all its earlier results

a variant of a resource below a header and a blank line:
  files:
    Kptfile: strata.yaml
    agent.yaml: *agent
    etc.yaml: "# A header.\n\napiVersion: v1\nkind: ConfigMap\nmetadata:\n  name: etc\ndata:\n  agent.conf: |\n    [main]\n    workers = 2\n"
    strata.yaml: *overrides
  edits:
  - {file: strata.yaml, old: edge-1, new: edge-2}

an inventory, with one row edited and one removed:
  files:
    Kptfile: strata.yaml
    agent.yaml: |
      apiVersion: apps/v1
      kind: DaemonSet
      metadata:
        name: agent
      spec:
        selector:
          matchLabels: {app: agent}
        template:
          metadata:
            labels: {app: agent}
          spec:
            containers:
            - {name: agent, image: "example.com/agent:1.0", volumeMounts: [{name: etc, mountPath: /etc/agent}]}
            volumes:
            - {name: etc, configMap: {name: etc}}
    etc.yaml: *etc
    strata.yaml: |
      apiVersion: strata.krm/v1alpha1
      kind: Strata
      metadata:
        name: nodes
      spec:
        files:
          hosts.csv: |
            name,workers
            n1,4
            n2,8
            n3,16
        nodeOverrides:
          agent:
            inventory: {from: hosts.csv, each: {conf: {agent: {main: {workers: "{{ .Host.workers }}"}}}}}
  edits:
  - {file: strata.yaml, old: "n2,8\n      n3,16", new: "n2,9"}
