why: a value changes in place, and a new key and a new section follow the file's layout
name: nova.conf
text: |
  # by hand
  [DEFAULT]
  debug=false
  token = abc#def;ghi

  # storage
  [libvirt]
  images_type: qcow2
merge: {DEFAULT: {debug: true, workers: 2097152}, libvirt: {images_type: raw}, pci: {ratio: 3.0, mode: 0644}}
want: |
  # by hand
  [DEFAULT]
  debug=true
  token = abc#def;ghi
  workers = 2097152

  # storage
  [libvirt]
  images_type: raw

  [pci]
  ratio: 3.0
  mode: 0644
---
why: lists and csv are joined, and a multistring replaces every repeat, across repeated sections
name: a.conf
text: |
  [pci]
  alias = one
  ; between
  spec = one
  [other]
  [PCI]
  alias = two
  spec = two
merge:
  Pci:
    alias: {type: multistring, values: [a, b, c]}
    spec: [x, y]
    cpus: {type: csv, values: [0-3, ^2]}
want: |
  [pci]
  alias = a
  ; between
  spec = x,y
  [other]
  [PCI]
  alias = b
  alias = c
  cpus = 0-3,^2
---
why: continuation lines belong to their key, and text that looks like a section stays in its value
name: a.conf
text: |
  [DEFAULT]
  [s]
  banner = first
      ip = part of the banner
  old = one
    two
merge: {s: {ip: null, old: new, note: "x\n[evil]\nkey = 1"}}
warns: [conf-null-removes-nothing conf.s.ip]
want: |
  [DEFAULT]
  [s]
  banner = first
      ip = part of the banner
  old = new
  note = x
      [evil]
      key = 1
---
why: null removes a key or a whole section, and adds no section
name: a.conf
text: "[a]\nx = 1\n[b]\n# stays\ny = 1\n[a]\nz = 1\nw = 2"
merge: {a: {x: null, w: null}, b: null, c: {k: null}, d: null}
warns: [conf-null-removes-nothing conf.c.k, conf-null-removes-nothing conf.d]
want: "[a]\n# stays\n[a]\nz = 1\n"
---
why: default is not DEFAULT, and keys mind case
name: a.conf
text: "[DEFAULT]\nkey = 1"
merge: {default: {key: 2}, DEFAULT: {Key: 3}}
want: "[DEFAULT]\nkey = 1\nKey = 3\n[default]\nkey = 2\n"
warns: [conf-lookalike-setting conf.DEFAULT.Key]
---
why: CRLF and a byte order mark stay
name: a.conf
text: "\ufeff[a]\r\nx = 1\r\ny = 1\r\n"
merge: {a: {x: 2, z: "p\nq"}}
want: "\ufeff[a]\r\nx = 2\r\ny = 1\r\nz = p\r\n    q\r\n"
---
why: quotes keep spaces, stay where they were, and are written as given
name: a.conf
text: "[a]\nname = 'old'\nempty =\nmode = x\n"
merge: {a: {name: new, empty: " padded", mode: '"as is"', none: ""}}
want: "[a]\nname = 'new'\nempty = \" padded\"\nmode = \"as is\"\nnone =\n"
---
why: indented keys are keys
name: ceph.conf
text: "[global]\n\tosd pool size = 3\n\tfsid = x\n"
merge: {global: {fsid: y, mon host: a}}
want: "[global]\n\tosd pool size = 3\n\tfsid = y\n\tmon host = a\n"
---
why: an empty file takes its format from its name
name: agent.ini
text: ""
merge: {ovs: {mtu: 9000}, empty: {}}
want: "[ovs]\nmtu = 9000\n[empty]\n"
---
why: libvirt quotes strings, says 1 and 0, and has lists of several lines
name: qemu.conf
text: |-
  user = "nova" # who
  vnc_tls = 0
  listen = 0
  acl = [
      "/dev/null", # ]
      "/dev/a=b"
  ]
  group = "kvm"
merge: {user: root, vnc_tls: true, listen: "1", acl: [/dev/kvm, /dev/vfio], max: 8, path: 'say "hi"', group: '"qemu"'}
want: |
  user = "root" # who
  vnc_tls = 1
  listen = 1
  acl = ["/dev/kvm", "/dev/vfio"]
  group = "qemu"
  max = 8
  path = 'say "hi"'
---
why: a file with no sections and bare values stays bare
name: dnsmasq.conf
text: "#port=53\nserver=a\n"
merge: {server: {type: multistring, values: [b, c]}, cache-size: 500}
want: "#port=53\nserver=b\nserver=c\ncache-size=500\n"
---
why: a file that reads as INI and as TOML stays both
name: crio.conf
text: "[crio.runtime]\nlog_level = \"info\"\n"
merge: {crio.runtime: {log_level: debug, conmon: /bin/conmon, selinux: yes}}
want: "[crio.runtime]\nlog_level = \"debug\"\nconmon = \"/bin/conmon\"\nselinux = true\n"
---
{why: a quoted number stays a string, name: libvirtd.conf, text: "tcp_port = \"16509\"\n", merge: {tcp_port: 16510}, want: "tcp_port = \"16510\"\n"}
---
{why: DEFAULT is not TOML, name: a.conf, text: "[DEFAULT]\na = [\"b\"]\n", merge: {DEFAULT: {c: d}}, want: "[DEFAULT]\na = [\"b\"]\nc = d\n"}
---
{why: properties, name: a.properties, text: "a.b: 1\n", merge: {a.b: two words}, want: "a.b: two words\n"}
---
{why: variables, name: a.env, text: "A=1\n", merge: {B: /x}, want: "A=1\nB=/x\n"}
---
{why: a command in a variable, name: vars, text: "A=1\n", merge: {A: "hunter2; id"}, refused: a shell may read}
---
{why: a list for INI or TOML, name: a.conf, text: "[a]\nb = \"c\"\n", merge: {a: {b: [hunter2]}}, refused: TOML}
---
{why: a line break in a key, name: a.ini, text: "", merge: {a: {"b\nc": hunter2}}, refused: an INI key cannot}
---
{why: a separator in a key, name: a.ini, text: "", merge: {a: {"b=c": hunter2}}, refused: an INI key cannot}
---
{why: a key like a comment, name: a.ini, text: "", merge: {a: {"#b": hunter2}}, refused: an INI key cannot}
---
{why: a bracket in a section, name: a.ini, text: "", merge: {"a]\n[b": {c: hunter2}}, refused: the name of a section}
---
{why: a carriage return, name: a.ini, text: "", merge: {a: {b: "hunter2\rc = 1"}}, refused: control character}
---
{why: a line separator, name: a.ini, text: "", merge: {a: {b: "hunter2\u2028c = 1"}}, refused: control character}
---
{why: an empty line in a value, name: a.ini, text: "", merge: {a: {b: "hunter2\n\nc = 1"}}, refused: empty or indented line}
---
{why: a final line break, name: a.ini, text: "", merge: {a: {b: "hunter2\n"}}, refused: "|-"}
---
{why: a line break with no section, name: a.conf, text: "a = b\n", merge: {a: "hunter2\nc = 1"}, refused: no continuation lines}
---
{why: a line break in quotes, name: a.conf, text: "a = \"b\"\n", merge: {a: "hunter2\nc = 1"}, refused: line break}
---
{why: both quotes, name: a.conf, text: "a = \"b\"\n", merge: {a: "hunter2\" '"}, refused: mixes quotes}
---
{why: a key outside the sections, name: a.conf, text: "[a]\n", merge: {debug: hunter2}, refused: are in sections}
---
{why: a section where there are none, name: a.conf, text: "a = 1\n", merge: {DEFAULT: {a: hunter2}}, refused: has no sections}
---
{why: a map as a value, name: a.conf, text: "[a]\n", merge: {a: {b: {c: hunter2}}}, refused: multistring}
---
{why: a map in a list, name: a.conf, text: "[a]\n", merge: {a: {b: [{c: hunter2}]}}, refused: single values}
---
{why: one section twice, name: a.conf, text: "[a]\n", merge: {a: {b: 1}, A: {b: hunter2}}, refused: given twice}
---
{why: MySQL takes any line for a key, name: my.cnf, text: "[mysqld]\n", merge: {mysqld: {user: "hunter2\nskip-grant-tables"}}, refused: no continuation lines}
---
{why: a key for a reader that may not continue lines, name: php.ini, text: "[a]\n", merge: {a: {b: "hunter2\nc = 1"}}, refused: looks like a key}
---
{why: a section for a reader that may not continue lines, name: php.ini, text: "[a]\n", merge: {a: {b: "hunter2\n[c]"}}, refused: looks like a key}
---
{why: base64 is no key, name: a.ini, text: "[a]\n", merge: {a: {b: "QUJD\nRA==\nend"}}, want: "[a]\nb = QUJD\n    RA==\n    end\n"}
---
{why: Ceph ignores indentation, name: ceph.conf, text: "[osd]\na = 1\n  b = 2\n  [mon]\n    c = 3\n", merge: {osd: {a: 4}, mon: {c: 5}}, want: "[osd]\na = 4\n  b = 2\n  [mon]\n    c = 5\n"}
---
{why: Samba continues a line with a backslash, name: smb.conf, text: "[s]\na = 1 \\\n  2\n  b c = 3\n", merge: {s: {a: null}}, want: "[s]\n  b c = 3\n"}
---
{why: deeper settings in an unknown file, name: a.conf, text: "[s]\na = 1\n  b = hunter2\n", merge: {s: {a: 2}}, refused: after line 2 of the file may be more of its value}
---
{why: a deeper section in an unknown file, name: a.conf, text: "[s]\na = 1\n  [t]\n", merge: {s: {c: 2}}, refused: may be more of its value}
---
{why: other keys beside deeper settings, name: a.conf, text: "[s]\na = 1\n  b = 2\nc = 3\n", merge: {s: {c: 4}}, want: "[s]\na = 1\n  b = 2\nc = 4\n"}
---
{why: flags, name: my.cnf, text: "!includedir /etc/d\n[mysqld]\na=1\nb\nc # why\n  d\ne\n", merge: {mysqld: {b: null, c: true, e: 2}}, want: "!includedir /etc/d\n[mysqld]\na=1\nc # why\n  d\ne=2\n"}
---
{why: flags with no section, name: dnsmasq.conf, text: "no-resolv\ncache-size=1\n", merge: {cache-size: 2}, want: "no-resolv\ncache-size=2\n"}
---
{why: a replaced section, name: a.ini, text: "[a]\nb = 1\nc = 2\n[d]\ne = 1\n", merge: {a: {$patch: replace, c: 3, f: 4}}, want: "[a]\nc = 3\nf = 4\n[d]\ne = 1\n"}
---
{why: a replaced file, name: a.ini, text: "# top\n[a]\nb = 1\n[D]\ne = 1\n", merge: {$patch: replace, a: {c: 3}}, want: "# top\n[a]\nc = 3\n"}
---
{why: INI has no null to write, name: a.ini, text: "[a]\n", merge: {a: {$patch: replace, b: null}}, refused: has no null}
---
{why: appending, name: a.ini, text: "[a]\nb = 1,2\nc = 1\nc = 2\nd = 1\n", merge: {a: {b: {$append: [3]}, c: {$append: [3]}, d: {$append: {type: multistring, values: [2]}}, e: {$append: [1, 2]}}}, want: "[a]\nb = 1,2,3\nc = 1\nc = 2\nc = 3\nd = 1\nd = 2\ne = 1,2\n"}
---
{why: appending to libvirt's list, name: qemu.conf, text: "acl = [ \"a\", ]\n", merge: {acl: {$append: [b]}}, want: "acl = [ \"a\", \"b\"]\n"}
---
{why: appending to what is no plain list, name: a.ini, text: "[a]\nb = {\"c\": \"hunter2\"}\n", merge: {a: {b: {$append: [d]}}}, refused: not a plain list}
---
{why: a fraction is text under kustomize, name: a.ini, text: "[a]\n", merge: {a: {b: 1.1, c: "1.10"}}, kustomize: true, want: "[a]\nb = 1.1\nc = 1.10\n", warns: [conf-number-respelled conf.a.b]}
---
why: PostgreSQL gets single quotes around all but a word, and keeps its comments
name: postgresql.conf
text: |
  listen_addresses = 'localhost'  # where
  shared_buffers = 128MB	# min 128kB
  shared_preload_libraries = 'a'
  timezone = UTC
merge:
  listen_addresses: "*"
  shared_buffers: 1GB
  shared_preload_libraries: {$append: [b, c]}
  timezone: Europe/Oslo
  search_path: '"$user", it''s\'
  ssl: on
  config: pg_catalog.english
want: |
  listen_addresses = '*'  # where
  shared_buffers = 1GB	# min 128kB
  shared_preload_libraries = 'a,b,c'
  timezone = 'Europe/Oslo'
  search_path = '"$user", it''s\\'
  ssl = on
  config = 'pg_catalog.english'
---
{why: a file like PostgreSQL's by its values, name: extra.conf, text: "a = 'x' # c\nb = 1MB\n", merge: {a: [p, q], c: "*"}, want: "a = 'p,q' # c\nb = 1MB\nc = '*'\n"}
---
{why: and its escapes are not guessed, name: extra.conf, text: "a = 'x'\nb = 1MB\n", merge: {a: "hunter2'"}, refused: mixes quotes}
---
{why: single quotes stay single, name: a.conf, text: "a = 'x'\nb = 1 # c\n", merge: {a: y z, b: 2, c: w}, want: "a = 'y z'\nb = 2 # c\nc = 'w'\n"}
---
{why: quotes before a semicolon stay, name: php.ini, text: "[a]\nb = \"x\" ; why\n", merge: {a: {b: y z, c: "d;e"}}, want: "[a]\nb = \"y z\" ; why\nc = \"d;e\"\n"}
---
{why: what may be no comment is not kept, name: a.conf, text: "[DEFAULT]\na = \"x\" # y\nb = c #d\n", merge: {DEFAULT: {a: z, b: "e#f"}}, want: "[DEFAULT]\na = \"z\"\nb = e#f\n"}
---
{why: a hash would cut a value of MySQL's, name: my.cnf, text: "[client]\na = old # why\nb = old#1\n", merge: {client: {a: "new#2", b: 'x"#', c: "d;e"}}, want: "[client]\na = \"new#2\" # why\nb = 'x\"#'\nc = d;e\n"}
---
{why: a semicolon would cut a value of Ceph's, name: ceph.conf, text: "[global] ; all\na = 1\n", merge: {global: {a: "b;c"}}, want: "[global] ; all\na = \"b;c\"\n"}
---
{why: a hash and both quotes, name: my.cnf, text: "[a]\n", merge: {a: {b: "hunter2#\"'"}}, refused: mixes quotes}
---
{why: a backslash is an escape to MySQL, name: my.cnf, text: "[a]\n", merge: {a: {b: 'hunter2\n'}}, refused: takes for an escape}
---
{why: an appended hash, name: my.cnf, text: "[a]\nb = c\n", merge: {a: {b: {$append: ["hunter2#"]}}}, refused: not a plain list}
---
{why: OpenSSL's headers, name: openssl.cnf, text: "HOME = .\n.include x.cnf\n[ req ]\nbits\t= 2048\n[ca] # why\na = b\n", merge: {req: {bits: 4096}, ca: null}, want: "HOME = .\n.include x.cnf\n[ req ]\nbits\t= 4096\n"}
---
{why: systemd continues a line with a backslash, name: a.service, text: "[Service]\nExecStart=/a \\\n# c\nB=1 \\\n  -c\nUser=d\n", merge: {Service: {ExecStart: /b}}, want: "[Service]\nExecStart=/b\nUser=d\n"}
---
{why: a backslash before what is no setting, name: override.conf, text: "[Service]\nExecStart=/a \\\n--b=1\nUser=d\n", merge: {Service: {ExecStart: /b}}, want: "[Service]\nExecStart=/b\nUser=d\n"}
---
{why: a backslash before what may be a setting, name: a.conf, text: "[s]\na = C:\\\nb = hunter2\n", merge: {s: {a: x}}, refused: may be more of its value}
---
{why: a key that may be part of a value, name: a.conf, text: "[s]\na = C:\\\nb = hunter2\n", merge: {s: {b: x}}, refused: may be more of its value}
---
{why: Python does not continue a line with a backslash, name: a.conf, text: "[DEFAULT]\na = C:\\\nb = 1\n", merge: {DEFAULT: {a: x}}, want: "[DEFAULT]\na = x\nb = 1\n"}
---
{why: quotes continue a variable, name: a.env, text: "A=\"b=1\r\nc=2\"\r\nD=\"open\r\nE=\"e\"\r\n", merge: {A: none, D: d}, want: "A=\"none\"\r\nD=d\r\nE=\"e\"\r\n"}
---
{why: a value goes on after a comment or a blank line, name: tox.ini, text: "[a]\nb =\n  c\n# d\n  e\n\n  f\n\n# g\nh = 1\n", merge: {a: {b: x}}, want: "[a]\nb = x\n\n# g\nh = 1\n"}
---
{why: a mode under kustomize, name: a.ini, text: "[a]\nb = 0600\nc = 0\n", merge: {a: {b: 420, c: 1}}, kustomize: true, want: "[a]\nb = 420\nc = 1\n", warns: [conf-number-respelled conf.a.b]}
---
{why: quotes keep spaces in a file with no sections, name: daemons, text: "bgpd=yes\nopts=\" -A a\"\n", merge: {opts: " -A b"}, want: "bgpd=yes\nopts=\" -A b\"\n"}
