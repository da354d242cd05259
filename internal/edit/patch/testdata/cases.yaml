a merge keeps comments, order and spellings:
  resource: |
    # head
    kind: Pod
    apiVersion: v1
    spec:
      volumes:
      - name: v
        secret: {secretName: s, defaultMode: 0444}
      containers:
      # the application
      - name: app
        image: app:1 # pinned
        env:
        - {name: A, value: 'a'}
  patch: |
    spec:
      containers:
      - name: app
        image: app:2
        env:
        - {name: A}
        - {value: "yes", name: B}
      volumes:
      - name: v
        secret: {optional: true, items: [{path: p, mode: 0400, key: k}]}
  want: |
    # head
    kind: Pod
    apiVersion: v1
    spec:
      volumes:
      - name: v
        secret: {secretName: s, defaultMode: 0444, optional: true, items: [{path: p, mode: 0400, key: k}]}
      containers:
      # the application
      - name: app
        image: app:2 # pinned
        env:
        - {name: A, value: 'a'}
        - {value: "yes", name: B}
  lines: spec.volumes[name=v].secret.optional:10 spec.volumes[name=v].secret.items:10 spec.containers[name=app].image:4 spec.containers[name=app].env[name=B]:7

the protocol tells apart ports that share a number:
  resource: &dns |
    {apiVersion: v1, kind: Service, spec: {ports: [{port: 53, name: t}, {port: 53, protocol: UDP, name: u}]}}
  patch: "spec: {ports: [{port: 53, protocol: UDP, targetPort: 5353}]}"
  want: |
    {apiVersion: v1, kind: Service, spec: {ports: [{port: 53, name: t}, {port: 53, protocol: UDP, name: u, targetPort: 5353}]}}
  warnings: [whatever its protocol]

one of two ports that share a number is deleted:
  resource: *dns
  patch: "spec: {ports: [{port: 53, $patch: delete}]}"
  want: |
    {apiVersion: v1, kind: Service, spec: {ports: [{port: 53, protocol: UDP, name: u}]}}
  warnings: [whatever its protocol]

a changed protocol gets a warning:
  resource: "{apiVersion: v1, kind: Service, spec: {ports: [{port: 53}]}}"
  patch: "spec: {ports: [{port: 53, protocol: UDP}]}"
  want: |
    {apiVersion: v1, kind: Service, spec: {ports: [{port: 53, protocol: UDP}]}}
  warnings: [changes port 53 from TCP to UDP]

an env entry that lands before what it reads gets a warning:
  resource: "{apiVersion: v1, kind: Pod, spec: {containers: [{name: c, env: [{name: HOST}]}]}}"
  patch: "spec: {containers: [{name: c, env: [{name: URL, value: $(HOST)}]}]}"
  want: |
    {apiVersion: v1, kind: Pod, spec: {containers: [{name: c, env: [{name: URL, value: $(HOST)}, {name: HOST}]}]}}
  warnings: [URL now stands before HOST]

replace in a named element replaces that element:
  resource: &pod "{apiVersion: v1, kind: Pod, spec: {containers: [{name: a, image: i, args: [x]}, {name: b}], tolerations: [{key: k}]}}"
  patch: "spec: {containers: [{name: a, image: j, $patch: replace}]}"
  want: |
    {apiVersion: v1, kind: Pod, spec: {containers: [{name: a, image: j}, {name: b}], tolerations: [{key: k}]}}
  warnings: [the whole list]

directives do not leak from new elements or replaced lists:
  resource: *pod
  patch: "spec: {containers: [{name: c, $retainKeys: [name]}], tolerations: [{$patch: replace}, {key: l}]}"
  want: |
    {apiVersion: v1, kind: Pod, spec: {containers: [{name: c}, {name: a, image: i, args: [x]}, {name: b}], tolerations: [{key: l}]}}

a field that Kubernetes does not know yet is merged:
  resource: "{apiVersion: v1, kind: Pod, spec: {future: {a: 1, l: [1]}}}"
  patch: "spec: {future: {b: 2, l: [2]}}"
  want: |
    {apiVersion: v1, kind: Pod, spec: {future: {a: 1, l: [2], b: 2}}}

a custom resource takes a merge patch:
  resource: "{apiVersion: x.io/v1, kind: W, spec: {big: 9007199254740993, day: 2031-05-01, drop: 1, l: [{name: a}], 1: one}}"
  patch: "spec: {drop: null, l: [{name: b}]}"
  want: |
    {apiVersion: x.io/v1, kind: W, spec: {big: 9007199254740993, day: 2031-05-01, l: [{name: b}], 1: one}}

a JSON patch sets an absent field with replace:
  resource: *pod
  patch: |
    - {op: test, path: /spec/containers/1/name, value: b}
    - {op: replace, path: /spec/containers/1/image, value: '1.10'}
    - {op: add, path: /spec/containers/0/args/-, value: "0644"}
    - {op: remove, path: /spec/tolerations}
  want: |
    {apiVersion: v1, kind: Pod, spec: {containers: [{name: a, image: i, args: [x, "0644"]}, {name: b, image: '1.10'}]}}
  lines: spec.containers[name=a].args[1]:3 spec.containers[name=b].image:2 spec.tolerations:4

a failed operation is named without its value:
  resource: "{apiVersion: v1, kind: Secret, stringData: {k: hunter2}}"
  patch: |
    - {op: add, path: /type, value: Opaque}
    - {op: test, path: /stringData/k, value: other}
    - {op: remove, path: /absent}
  error: "line 2: cannot test /stringData/k: the value there is another"

malformed operations are reported together:
  resource: *pod
  patch: "- {op: add, path: /a}\n- {op: remove, path: a}\n- {name: a}"
  error: |-
    line 1: value: is missing from this add operation
    line 2: path: must be a JSON pointer, such as /spec/replicas
    line 3: op: a list is a JSON patch, so each element needs an op: add, remove, replace, move, copy or test

a missing merge key is refused with its line:
  resource: *pod
  patch: "spec:\n  containers:\n  - image: j"
  error: "line 3: spec.containers[0]: lacks name, by which the elements of this list are merged"

a deletion from a list that has no merge key is refused:
  resource: *pod
  patch: "spec: {tolerations: [{key: k, $patch: delete}]}"
  error: "line 1: spec.tolerations[0]: this list is replaced whole, so $patch cannot pick an element; give the whole list, or use a JSON patch"

a patch cannot give metadata another shape:
  resource: *pod
  patch: "metadata: {annotations: [a]}"
  error: "line 1: the patched resource is not valid: metadata.annotations: must be a map, not a list"

a port is added as TCP and as UDP:
  resource: "{apiVersion: v1, kind: Service, spec: {ports: [{port: 80}]}}"
  patch: "spec: {ports: [{port: 443, name: t}, {port: 443, name: u, protocol: UDP}]}"
  want: |
    {apiVersion: v1, kind: Service, spec: {ports: [{port: 443, name: t}, {port: 443, name: u, protocol: UDP}, {port: 80}]}}
  warnings: [match port 443 whatever its protocol]

a patch that lists both protocols keeps the one and adds the other:
  resource: "{apiVersion: v1, kind: Service, spec: {ports: [{port: 53, name: t}]}}"
  patch: "spec: {ports: [{port: 53, name: u, protocol: UDP}, {port: 53}]}"
  want: |
    {apiVersion: v1, kind: Service, spec: {ports: [{port: 53, name: u, protocol: UDP}, {port: 53, name: t}]}}
  warnings: [whatever its protocol]

a deleted port comes back as two:
  resource: "{apiVersion: v1, kind: Service, spec: {ports: [{port: 53, protocol: SCTP}]}}"
  patch: "spec: {ports: [{port: 53, $patch: delete}, {port: 53}, {port: 53, protocol: UDP}]}"
  want: |
    {apiVersion: v1, kind: Service, spec: {ports: [{port: 53}, {port: 53, protocol: UDP}]}}
  warnings: [whatever its protocol, whatever its protocol]

two aliases of one address are both added:
  resource: "{apiVersion: v1, kind: Pod, spec: {hostAliases: [{ip: 10.0.0.1, hostnames: [a]}]}}"
  patch: "spec: {hostAliases: [{ip: 10.0.0.2, hostnames: [b]}, {ip: 10.0.0.2, hostnames: [c]}]}"
  want: |
    {apiVersion: v1, kind: Pod, spec: {hostAliases: [{ip: 10.0.0.2, hostnames: [b]}, {ip: 10.0.0.2, hostnames: [c]}, {ip: 10.0.0.1, hostnames: [a]}]}}
  warnings: [into the earlier one with its ip]

a variable that both list twice is patched twice:
  resource: "{apiVersion: v1, kind: Pod, spec: {containers: [{name: c, env: [{name: A, value: a}, {name: A, value: b}]}]}}"
  patch: "spec: {containers: [{name: c, env: [{name: A, value: c}, {name: A, value: c}]}]}"
  want: |
    {apiVersion: v1, kind: Pod, spec: {containers: [{name: c, env: [{name: A, value: c}, {name: A, value: c}]}]}}
  warnings: [into the earlier one with its name]

constraints on one topology are told apart by what they do when unsatisfiable:
  resource: "{apiVersion: v1, kind: Pod, spec: {topologySpreadConstraints: [{topologyKey: z, whenUnsatisfiable: DoNotSchedule, maxSkew: 3}, {topologyKey: z, whenUnsatisfiable: ScheduleAnyway, maxSkew: 1}]}}"
  patch: "spec: {topologySpreadConstraints: [{topologyKey: z, whenUnsatisfiable: ScheduleAnyway, maxSkew: 2}]}"
  want: |
    {apiVersion: v1, kind: Pod, spec: {topologySpreadConstraints: [{topologyKey: z, whenUnsatisfiable: DoNotSchedule, maxSkew: 3}, {topologyKey: z, whenUnsatisfiable: ScheduleAnyway, maxSkew: 2}]}}
  warnings: [whatever its whenUnsatisfiable]

two mounts at one path are refused:
  resource: "{apiVersion: v1, kind: Pod, spec: {containers: [{name: c, volumeMounts: [{name: a, mountPath: /a}]}]}}"
  patch: "spec: {containers: [{name: c, volumeMounts: [{name: b, mountPath: /b}, {name: c, mountPath: /b}]}]}"
  error: "line 1: spec.containers[0].volumeMounts[1]: has the mountPath of an earlier element of the patch, whose other values would be lost; make one element of the two"

a container that is named twice, with nothing lost, is merged:
  resource: "{apiVersion: v1, kind: Pod, spec: {containers: [{name: c}]}}"
  patch: "spec: {containers: [{name: c, image: i}, {name: c, args: [a]}]}"
  want: |
    {apiVersion: v1, kind: Pod, spec: {containers: [{name: c, image: i, args: [a]}]}}

a pointer may name the empty key:
  resource: '{apiVersion: x.io/v1, kind: W, spec: {"": {a: 1}, b: {"": 2}, "\0": 3}}'
  patch: '[{op: test, path: /spec//a, value: 1}, {op: replace, path: /spec//a, value: {"": 4}}, {op: move, from: /spec/b/, path: /spec/c}, {op: test, path: /spec//a/, value: 4}]'
  want: |
    {apiVersion: x.io/v1, kind: W, spec: {"": {a: {"": 4}}, b: {}, "\0": 3, c: 2}}

a slash too many names a key that is not there:
  resource: "{apiVersion: x.io/v1, kind: W, spec: {a: 1}}"
  patch: "[{op: replace, path: /spec//a, value: 2}]"
  error: "line 1: cannot replace /spec//a: the resource has no such field"
