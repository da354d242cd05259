# Each template is the body of a resource of an unknown kind, unless it has an
# apiVersion of its own. It starts on line 1, and sees `v` as .Data.v and as $v.
# `want` is compared as data. No error may hold the word hunter2.

# Bare values
- {why: a word, template: 'k: {{ $v }}', v: red, want: {k: red}}
- {why: harmless punctuation, template: 'k: {{ $v }}', v: "it's a:b, c#d", want: {k: "it's a:b, c#d"}}
- {why: an empty value is not null, template: "k: {{ $v }}\nl:\n- {{ $v }} # note", v: "", want: {k: "", l: [""]}}
- {why: an empty value beside text, template: "k: run {{ $v }}\nl:{{ $v }}\n  m: 1\n{{ $v }}", v: "", want: {k: run, l: {m: 1}}}
- {why: a comment sign, template: "a: b\nk: {{ $v }}", v: "a #hunter2", error: [line 2, read back whole]}
- {why: the faulty one of several, template: "a: {{ `x y` }}\nb: {{ $v }}\nc: {{ `x y` }}", v: "hunter2: b", error: [line 2]}
- {why: a quote in quotes, template: "k: '{{ $v }}'", v: "hunter2's", error: [line 1]}
- {why: an escape, template: 'k: "{{ $v }}"', v: 'hunter2\new', error: [line 1]}
- {why: an alias, template: 'k: {{ $v }}', v: '*hunter2', error: [line 1]}
- {why: a tag, template: 'k: !{{ $v }} x', v: hunter2, error: [line 1]}
- {why: two elements, template: 'k: [{{ $v }}]', v: 'hunter2, b', error: [read back whole]}
- {why: a value as a line of YAML, template: "a: b\n{{ $v }}\nc: d", v: 'hunter2: b', error: [line 2, read back whole]}
- {why: a newline even in a block, template: "k: |\n  {{ $v }}", v: "hunter2\n  b", error: [line 2, line break]}
- {why: a Unicode line break, template: 'k: {{ $v }}', v: "hunter2\u2028b", error: [line break]}
- {why: anything on one line in a block, template: "k: |\n  x = {{ $v }}", v: "'a': #b", want: {k: "x = 'a': #b\n"}}
- {why: a key, template: '{{ $v }}: 1', v: "yes", want: {"yes": 1}}
- {why: a key that is there, template: "hunter2: 1\n{{ $v }}: 2", v: hunter2, error: [line 2, given twice]}
- {why: a merge key, template: '{{ $v }}: {a: b}', v: '<<', error: [read back whole]}
- {why: through an alias, template: "k: &a {{ $v }}\nl: *a", v: x y, want: {k: x y, l: x y}}
- {why: in a comment, template: 'k: 1 # {{ $v }}', v: 'a: #b', want: {k: 1}}
- {why: constant layout, template: 'k: 1{{ "\n" }}l: "{{ "{{" }}"', want: {k: 1, l: "{{"}}
- {why: a map, template: 'k: {{ $v }}', v: {a: hunter2}, error: [prints a map bare]}
- {why: bytes, template: 'k: {{ base64Decode "/w==" }}', error: [not UTF-8]}
- {why: quoted bytes, template: 'k: {{ base64Decode "/w==" | quote }}', error: [not UTF-8]}

# Types
- {why: a number in an unknown field, template: 'k: {{ $v }}', v: "8080", want: {k: 8080}}
- why: spellings that a number or null would lose
  template: 'k: [{{ "1.10" }}, {{ "007" }}, {{ "no" }}, {{ "null" }}, {{ "1.5" }}, {{ "true" }}, {{ 1e6 }}]'
  want: {k: ["1.10", "007", "no", "null", 1.5, true, 1000000]}
- why: conventional strings
  template: 'k: {labels: {a: {{ $v }}}, namespace: {{ $v }}, secretName: {{ $v }}}'
  v: 1
  want: {k: {labels: {a: "1"}, namespace: "1", secretName: "1"}}
- why: the types of a built-in kind
  v: "0644"
  template: |
    apiVersion: v1
    kind: Pod
    metadata: {name: {{ 123 }}, annotations: {a: {{ true }}}}
    spec:
      hostNetwork: {{ "yes" }}
      containers: [{args: [{{ 1 }}], env: [{value: {{ 8080 }}}], livenessProbe: {tcpSocket: {port: {{ "80" }}}}}]
      volumes: [{secret: {defaultMode: {{ $v }}}}]
  want:
    apiVersion: v1
    kind: Pod
    metadata: {name: "123", annotations: {a: "true"}}
    spec:
      hostNetwork: true
      containers: [{args: ["1"], env: [{value: "8080"}], livenessProbe: {tcpSocket: {port: 80}}}]
      volumes: [{secret: {defaultMode: 420}}]
- why: an item of a list
  template: '{apiVersion: v1, kind: List, items: [{apiVersion: v1, kind: Secret, metadata: {name: a}, data: {k: {{ 1234 }}}}]}'
  want: {apiVersion: v1, kind: Secret, metadata: {name: a}, data: {k: "1234"}}
- why: quotes in JSON
  template: '{"apiVersion": "x/v1", "kind": "X", "metadata": {"name": "a"}, "k": "{{ 1 }}"}'
  want: {apiVersion: x/v1, kind: X, metadata: {name: a}, k: "1"}

# Encoded values
- {why: through a variable and default, template: '{{ $q := quote $v }}k: {{ $q | default "x" }}', v: "a\n'b'", want: {k: "a\n'b'"}}
- {why: printf quotes too, template: 'k: {{ printf "%q" $v }}', v: 'a #b', want: {k: 'a #b'}}
- {why: squote, template: 'k: {{ squote $v }}', v: "it's", want: {k: "it's"}}
- {why: squote of what may be escaped, template: 'k: {{ squote $v }}', v: "hunter2''s", error: [read back whole]}
- {why: quotes inside a plain scalar, template: 'k: x{{ quote $v }}', v: 'hunter2 #b', error: [read back whole]}
- {why: quotes inside a block, template: "k: |\n  x = {{ quote $v }}", v: 'a "b"', want: {k: "x = \"a \\\"b\\\"\"\n"}}
- {why: JSON as structure, template: 'k: {{ toJSON $v }}', v: {a: [1, "x\u0085"]}, want: {k: {a: [1, "x\u0085"]}}}
- {why: JSON as text, template: "k: '{{ toJSON $v }}'", v: {a: b}, want: {k: '{"a":"b"}'}}
- {why: JSON that leaves its quotes, template: "k: '{{ toJSON $v }}'", v: {a: "hunter2'"}, error: [read back whole]}
- {why: pretty JSON in a block, template: "k: |\n  {{- toPrettyJSON $v | nindent 2 }}", v: {a: b}, want: {k: "{\n  \"a\": \"b\"\n}\n"}}
- {why: YAML as structure, template: 'k: {{ toYAML $v | nindent 2 }}', v: {a: [1], b: "x\ny\n"}, want: {k: {a: [1], b: "x\ny\n"}}}
- {why: YAML after a dash, template: "k:\n- {{ toYAML $v | indent 2 | trim }}", v: {a: 1, b: 2}, want: {k: [{a: 1, b: 2}]}}
- {why: YAML as text, template: "k: |\n{{ toYAML $v | indent 2 }}", v: {a: 1, b: 2}, want: {k: "a: 1\nb: 2\n"}}
- {why: JSON of an unset map, template: 'k: {{ toJSON .Namespace.Annotations }}', want: {k: null}}
- {why: empty YAML, template: 'k: {{ toYAML $v }}', v: [], want: {k: []}}
- {why: YAML that is not indented, template: "k:\n  {{ toYAML $v }}", v: {a: 1, b: hunter2}, error: [line 2, line up]}
- {why: indented text as structure, template: "k:\n{{ indent 2 $v }}", v: "hunter2: 1\nb: 2", error: [line 2]}
- {why: indented text outside a block, template: 'k: {{ nindent 2 $v }}', v: "hunter2\nb", error: [one block scalar]}
- {why: structure on request, template: 'k: {{ fromYAML $v | toYAML | nindent 2 }}', v: "a: 1\nb: 2", want: {k: {a: 1, b: 2}}}
- {why: a folded block, template: "k: >\n{{ indent 2 $v }}", v: "a\nb", want: {k: "a b\n"}}

# Missing keys
- {why: by field, template: "\nk: {{ $v.x }}", v: {}, error: [line 2, missing key]}
- {why: by index, template: 'k: {{ index $v "x" }}', v: {}, error: [missing key]}
- {why: a label, template: 'k: {{ .Namespace.Labels.x }}', error: [missing key]}
- {why: quoted, template: 'k: {{ $v.x | quote }}', v: {}, error: [quote is given a missing key]}
- {why: formatted, template: 'k: {{ printf "%v" $v.x }}', v: {}, error: [missing key]}
- {why: as YAML, template: 'k: {{ toYAML $v.x }}', v: {}, error: [missing key]}
- {why: tested, template: 'k: [{{ $v.x | default "a" }}{{ if $v.x }}b{{ end }}, {{ eq $v.x "a" }}, {{ hasKey "x" .Namespace.Labels }}]', v: {}, want: {k: [a, false, false]}}
- {why: an absent label by index is empty, template: 'k: {{ index .Namespace.Labels "x" }}', want: {k: ""}}

# Functions
- {why: keys and values are sorted, template: 'k: {{ list (keys $v) (values $v) | toJSON }}', v: {d: 4, c: 3, b: 2, a: 1}, want: {k: [[a, b, c, d], [1, 2, 3, 4]]}}
- {why: old names and signatures, template: 'k: {{ toJson (hasKey $v "a") }}', v: {a: 1}, want: {k: true}}
- {why: set changes its map, template: '{{ $_ := set "b" 2 $v }}k: {{ toJSON $v }}', v: {a: 1}, want: {k: {a: 1, b: 2}}}
- {why: merge, template: 'k: {{ merge (dict "a" 0 "b" 2) $v | toJSON }}', v: {c: 1}, want: {k: {a: 0, b: 2, c: 1}}}
- {why: named templates, template: '{{ define "x" }}{{ . | toUpper }}{{ end }}k: {{ template "x" $v }}', v: a, want: {k: A}}
- {why: a large network, template: 'k: [{{ cidrSize "10.0.0.0/24" }}, {{ cidrSize "::/0" | quote }}]', want: {k: [256, "340282366920938463463374607431768211456"]}}
- {why: division by zero, template: '{{ div 1 $v }}', v: "0", error: [divides by zero]}
- {why: the environment, template: '{{ if false }}{{ env "HOME" }}{{ end }}', error: [line 1, '"env" does not exist here']}
- {why: the clock, template: '{{ now }}', error: ['"now" does not exist here']}
- {why: randomness, template: '{{ shuffle "ab" }}{{ uuidv4 }}', error: ['"shuffle"', '"uuidv4"']}
- {why: the time zone, template: '{{ .Namespace.CreationTimestamp.Local }}', error: [time zone]}
- {why: an address, template: '{{ printf "%p" $v }}', v: {}, error: [address]}
- {why: a name from Helm, template: '{{ b64enc "a" }}', error: ['did you mean "base64Encode"']}
- {why: a hook, template: '{{ _leave }}', error: [unknown function]}

# Errors hold no value
- {why: of a conversion, template: "\n{{ toInt $v }}", v: hunter2, error: [line 2, toInt fails]}
- {why: of a decoder, template: '{{ fromYAML $v }}', v: hunter2, error: [fromYAML fails]}
- {why: of a pattern, template: '{{ regexMatch $v "a" }}', v: "hunter2(", error: [regexMatch fails]}
- {why: of a panic, template: '{{ get $v 1 }}', v: hunter2, error: [get fails]}
- {why: of range, template: '{{ range $v }}{{ end }}', v: hunter2, error: [range needs]}
- {why: of eq, template: '{{ eq $v $v }}', v: [hunter2], error: [cannot compare a list]}
- {why: of index, template: '{{ index (list) (len $v) }}', v: hunter2, error: [past the end]}
- {why: of printf, template: 'k: {{ printf "%d" $v }}', v: hunter2, error: [does not fit]}
- {why: of a type, template: '{{ repeat $v "a" }}', v: hunter2, error: ["argument 1 of repeat must be a whole number, not a string"]}
- {why: of a field, template: '{{ .Namespace.metadata.name }}', error: [a Namespace has no field .metadata]}
- {why: of the parser, template: "a: b\n{{ if }}", error: [line 2, missing value for if]}
- {why: of YAML, template: "{{ range 3 }}\n# {{ $v }}\n{{ end }}\na: b: c", v: hunter2, error: [line 4, invalid YAML]}

# Limits
- {why: repeat, template: '{{ repeat 9000000000000000000 "ab" }}', error: [16 MiB]}
- {why: until, template: '{{ until 10000000000 }}', error: [16 MiB]}
- {why: a counter that wraps, template: '{{ untilStep 9223372036854775806 9223372036854775807 2 }}', error: [16 MiB]}
- {why: seq, template: '{{ seq -10000000000 }}', error: [16 MiB]}
- {why: indent, template: '{{ repeat 100000 "\n" | nindent 100000 }}', error: [16 MiB]}
- {why: replace, template: '{{ $s := repeat 100000 "a" }}{{ replace "" $s $s }}', error: [16 MiB]}
- {why: join, template: '{{ join (repeat 100000 "a") (until 100000) }}', error: [16 MiB]}
- {why: wrapWith, template: '{{ $s := repeat 100000 "a" }}{{ wrapWith 1 $s $s }}', error: [16 MiB]}
- {why: split, template: '{{ repeat 16000000 "a" | split "" }}', error: [16 MiB]}
- {why: a replacement, template: '{{ $s := repeat 100000 "a" }}{{ regexReplaceAll "a+" $s (repeat 50000 "$0") }}', error: [16 MiB]}
- {why: a width, template: '{{ printf "%1000000d" (until 10000) }}', error: [16 MiB]}
- {why: a repeated argument, template: '{{ printf (repeat 10000 "%[1]s") (repeat 1000000 "a") }}', error: [16 MiB]}
- {why: doubling a string, template: '{{ $s := "a" }}{{ range 99 }}{{ $s = print $s $s }}{{ end }}', error: [16 MiB]}
- {why: doubling by a method, template: '{{ $s := "1 " }}{{ range 99 }}{{ $s = $.Namespace.CreationTimestamp.Format $s }}{{ $s = cat $s $s }}{{ end }}', error: [16 MiB]}
- {why: doubling a list by sharing, template: '{{ $l := list }}{{ range 99 }}{{ $l = list $l $l }}{{ end }}', error: [16 MiB]}
- {why: many values, template: '{{ range 99 }}{{ $_ := repeat 16000000 "a" }}{{ end }}', error: [512 MiB]}
- {why: much output, template: '{{ $s := repeat 1000000 "a" }}{{ range 99 }}{{ $s }}{{ end }}', error: [the output is past the limit of 16 MiB]}
- {why: output through aliases, template: "a: &a {{ repeat 1000000 `a` }}\nb: [{{ range 99 }}*a, {{ end }}]", error: [16 MiB]}
- {why: many small nodes, template: 'k: {{ printf "[%s]" (repeat 7000000 "0,") }}', error: [1048576 lines and elements]}
- {why: recursion, template: '{{ define "x" }}{{ template "x" }}{{ end }}{{ template "x" }}', error: [200 levels]}
- {why: a map that holds itself, template: '{{ $d := dict }}{{ $_ := set "d" $d $d }}', error: [holds itself]}
- {why: merge makes no such map, template: '{{ $d := dict "a" 1 }}k: {{ merge $d (dict "d" $d) | toJSON }}', want: {k: {a: 1, d: {a: 1}}}}
