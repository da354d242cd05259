# The expected values are model-labelled, from Argo CD's source. e2e/appsets_test.go asks its controller.
a list has flat keys, and an unknown one stays:
  spec: {generators: [{list: {elements: [{a: x, values: {b: "y: z"}}], elementsYaml: "- {a: more}"}}]}
  name: "{{a}} {{ values.b }}"
  names: ["x y: z", "more {{ values.b }}"]
a list without goTemplate has only strings:
  spec: {generators: [{list: {elements: [{a: 1}]}}]}
  error: ["spec.generators[0].list.elements[0].a", must be a string]
numbers are floats, and a missing key prints as Go prints it:
  spec: {goTemplate: true, generators: [{list: {elements: [{count: 10000000}]}}]}
  name: "{{ .count }} {{ .none }}"
  names: [1e+07 <no value>]
a missing key can be an error, which names the row and no credential:
  spec: {goTemplate: true, goTemplateOptions: [missingkey=error], generators: [{clusters: {}}]}
  name: "{{ .name }} {{ .server }} {{ .metadata.annotations.token }} {{ .none }}"
  error: [spec.template.metadata.name, 'no entry for key "none"', name=East_1]
an unknown option is refused:
  spec: {goTemplate: true, goTemplateOptions: [missingkey=eror]}
  error: [is not an option]
templates have limits:
  spec: {goTemplate: true, generators: [{clusters: {}}]}
  name: '{{ repeat 9000000000 "x" }}'
  error: [16 MiB]
templates cannot read the environment:
  spec: {goTemplate: true, generators: [{clusters: {}}]}
  name: '{{ env "HOME" }}'
  error: ['"env" not defined']
Argo CD's own functions:
  spec: {goTemplate: true, generators: [{list: {elements: [{s: "_One.two/Three"}]}}]}
  name: '{{ normalize .s }} {{ slugify .s }} {{ slugify 9 .s }} {{ slugify 9 false .s }} {{ (fromYaml "a: b").a | toYaml }}'
  names: [one.two-three one-two-three one-two one-two-t b]
an empty selector adds in-cluster:
  spec: {generators: [{clusters: {values: {at: "{{name}}"}}}]}
  name: "{{nameNormalized}} {{metadata.labels.env}} {{values.at}}"
  names: [east-1 prod East_1, west dev west, "in-cluster {{metadata.labels.env}} in-cluster"]
flatList gives one row:
  spec: {goTemplate: true, generators: [{clusters: {flatList: true, selector: {matchLabels: {env: dev}}}}]}
  name: "{{ range .clusters }}{{ .name }}{{ end }}"
  names: [west]
a selector's values may be any text:
  spec: {generators: [{clusters: {}, selector: {matchLabels: {server: "https://west"}}}]}
  name: "{{name}}"
  names: [west]
directories are one segment each, and neither hidden nor empty:
  spec: {generators: [{git: {directories: [{path: apps/db, exclude: true}, {path: "apps/*"}, {path: "apps/*/*"}]}}]}
  name: "{{path}} {{path.basenameNormalized}} {{path[1]}}"
  names: [apps/Web_UI web-ui Web_UI, apps/db/prod prod db]
in a pattern of files, a star crosses a slash:
  spec: {generators: [{git: {pathParamPrefix: p, files: [{path: "teams/*.json"}, {path: teams/more.yaml}]}}]}
  name: "{{team}} {{size}} {{tags.0}} {{p.path.filename}}"
  names: ["blue {{size}} {{tags.0}} config.json", "one {{size}} {{tags.0}} more.yaml", "two {{size}} {{tags.0}} more.yaml", red 1e+06 a config.json]
a file's fault is in that file:
  spec: {generators: [{git: {files: [{path: broken.yaml}]}}]}
  error: ["repo/broken.yaml:"]
the second generator of a matrix sees the first:
  spec:
    goTemplate: true
    generators:
    - matrix:
        generators:
        - list: {elements: [{env: dev, name: first}]}
        - clusters: {selector: {matchLabels: {env: "{{ .env }}"}}, values: {outer: "{{ .env }}", own: "{{ .server }}"}}
  name: "{{ .name }} {{ .values.outer }} {{ .values.own }}"
  names: ["first dev https://west"]
without goTemplate, the generators of a matrix may not clash:
  spec: {generators: [{matrix: {generators: [{list: {elements: [{server: a}]}}, {clusters: {}}]}}]}
  error: [both generators give server]
a matrix has two generators:
  spec: {generators: [{matrix: {generators: [{clusters: {}}]}}]}
  error: [takes 2 generators]
a merge keeps the rows of its first generator:
  spec:
    goTemplate: true
    generators:
    - merge:
        mergeKeys: [id]
        generators:
        - list: {elements: [{id: a, deep: {one: 1, two: 2}}, {id: b, deep: {one: 1}}]}
        - list: {elements: [{id: a, deep: {two: 3}}, {id: c}]}
  name: "{{ .id }} {{ .deep }}"
  names: ["a map[one:1 two:3]", "b map[one:1]"]
the keys of a merge must tell rows apart:
  spec: {generators: [{merge: {mergeKeys: [project], generators: [{clusters: {}}, {clusters: {}}]}}]}
  error: [two rows have the same mergeKeys]
a misspelt generator:
  spec: {generators: [{cluster: {}}]}
  error: ['did you mean "clusters"']
what needs a service is left out, and the rest is not:
  spec: {generators: [{pullRequest: {}}, {list: {elements: [{a: b}]}}, {matrix: {generators: [{clusters: {}}, {plugin: {}}]}}]}
  name: "{{a}}"
  names: [b]
  notFollowed: the pullRequest generator needs a live service; the plugin generator needs a live service
a repository that cannot be read:
  spec: {generators: [{git: {repoURL: far, files: [{path: a}]}}]}
  error: [far is not fetched]
a generator's template wins, keys are filled in, and a patch cannot change the project:
  spec:
    generators: [{list: {elements: [{a: x}], template: {spec: {project: "", destination: {namespace: own}}}}}]
    template:
      metadata: {name: "{{a}}", namespace: other, labels: {"is-{{a}}": "yes", gone: "no"}}
      spec: {project: default, destination: {name: west, namespace: base}, sources: [{path: a}]}
    templatePatch: "{metadata: {labels: {gone: null}}, spec: {project: other, sources: [{path: '{{a}}'}]}}"
  application:
    apiVersion: argoproj.io/v1alpha1
    kind: Application
    metadata: {name: x, namespace: argocd, labels: {is-x: "yes"}, finalizers: [resources-finalizer.argocd.argoproj.io]}
    spec: {project: default, destination: {name: west, namespace: own}, sources: [{path: x}]}
preserveResourcesOnDeletion adds no finalizer:
  spec: {syncPolicy: {preserveResourcesOnDeletion: true}, generators: [{list: {elements: [{a: x}]}}]}
  name: "{{a}}"
  application: {apiVersion: argoproj.io/v1alpha1, kind: Application, metadata: {name: x, namespace: argocd}}
