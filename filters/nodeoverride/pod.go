package nodeoverride

import (
	"cmp"
	"maps"
	"path"
	"slices"
	"strings"

	"sigs.k8s.io/kustomize/kyaml/yaml"

	"github.com/strata-krm/strata/internal/kube/backref"
	"github.com/strata-krm/strata/internal/kube/manifest"
	"github.com/strata-krm/strata/internal/yaml/tree"
)

// pod is how a pod template uses the files of its Secrets and ConfigMaps.
type pod struct {
	stores  []*store
	missing []string // those that are not in the input
	paths   map[*file][]string
	env     map[*file][]string
	needed  map[*file]bool // the pod asks for these by key, and breaks without them
	mounts  []mount
	// usedOtherwise has the stores that are named outside volumes and variables, as a pull Secret is.
	usedOtherwise map[*yaml.RNode]bool

	// The files that the pod sees, and the others, by each name that a conf key may give.
	seen, unseen names
}

type names struct{ whole, withoutExtension map[string][]*file }

// storeReferences returns a DaemonSet's references to Secrets and ConfigMaps.
func (r *run) storeReferences(daemonSet *yaml.RNode) []backref.Reference {
	return slices.DeleteFunc(r.finder.References(daemonSet), func(reference backref.Reference) bool {
		return reference.Group != "" || !manifest.IsStoreKind(reference.Kind)
	})
}

// podReader holds the stores that each name in a pod spec refers to.
type podReader struct {
	*pod
	storesAt map[*yaml.Node][]*store
	read     map[*yaml.Node]bool // the names in volumes and variables
}

// podOf reads the pod of a variant of base. References resolve as base's do, since kustomize knows only its history.
// extended holds the stores that have gained keys.
func (r *run) podOf(variant, base *yaml.RNode, extended map[*yaml.RNode]*store) *pod {
	p := podReader{
		pod:      &pod{paths: map[*file][]string{}, env: map[*file][]string{}, needed: map[*file]bool{}},
		storesAt: map[*yaml.Node][]*store{}, read: map[*yaml.Node]bool{},
	}
	for _, reference := range r.storeReferences(variant) {
		targets := r.preferInScope(r.targets(base, reference))
		if len(targets) == 0 {
			p.missing = append(p.missing, reference.Kind+"/"+reference.Name)
		}
		for _, target := range targets {
			if r.stores[target] == nil {
				r.stores[target] = storeOf(target, r.respelled)
			}
			s := cmp.Or(extended[target], r.stores[target])
			p.storesAt[reference.Node], p.stores = append(p.storesAt[reference.Node], s), append(p.stores, s)
		}
	}
	p.stores, p.missing = distinct(p.stores), distinct(p.missing)

	volumes := map[string]*volume{}
	for _, n := range tree.Items(variant.YNode(), "spec", "template", "spec", "volumes") {
		volumes[tree.Text(n, "name")] = p.volumeOf(n, r.inScope)
	}
	for _, container := range containersOf(variant.YNode()) {
		for _, n := range tree.Items(container, "volumeMounts") {
			v := cmp.Or(volumes[tree.Text(n, "name")], &volume{})
			p.readMount(n, v.files)
			p.mounts = append(p.mounts, mountOf(n, container, v))
		}
		p.readEnv(container)
	}
	p.usedOtherwise = map[*yaml.RNode]bool{}
	for name, stores := range p.storesAt {
		for _, s := range stores {
			p.usedOtherwise[s.item] = p.usedOtherwise[s.item] || !p.read[name]
		}
	}
	p.indexNames()
	return p.pod
}

// storesOf returns the stores that a volume source or an env source names.
func (p podReader) storesOf(source *yaml.Node) []*store {
	name, secretName := tree.Get(source, "name"), tree.Get(source, "secretName")
	p.read[name], p.read[secretName] = true, true
	return slices.Concat(p.storesAt[name], p.storesAt[secretName])
}

func isOptional(source *yaml.Node) bool { return tree.IsTrue(source, "optional") }

// placedFile is a file at a path inside a volume.
type placedFile struct {
	*file
	path string
	item *yaml.Node // the element of items that places it, or nil
}

func (p podReader) volumeOf(n *yaml.Node, inScope func(*yaml.RNode) bool) *volume {
	v, sources := &volume{name: tree.Text(n, "name")}, tree.Items(n, "projected", "sources")
	if len(sources) == 0 {
		sources = []*yaml.Node{n}
	}
	for _, source := range sources {
		secret, configMap := tree.Get(source, "secret"), tree.Get(source, "configMap")
		stores := slices.Concat(p.storesOf(secret), p.storesOf(configMap))
		v.files = slices.Concat(v.files, p.filesOf(secret), p.filesOf(configMap))
		v.open = v.open || len(stores) != 1 || !inScope(stores[0].item) ||
			!stores[0].isKnown(slices.Concat(tree.Items(secret, "items"), tree.Items(configMap, "items")),
				isOptional(secret) || isOptional(configMap))
	}
	return v
}

func (p podReader) filesOf(source *yaml.Node) []placedFile {
	var placed []placedFile
	items := tree.Items(source, "items")
	for _, s := range p.storesOf(source) {
		for _, item := range items {
			if f := s.byKey[tree.Text(item, "key")]; f != nil {
				placed = append(placed, placedFile{f, path.Clean(tree.Text(item, "path")), item})
				p.needed[f] = p.needed[f] || !isOptional(source)
			}
		}
		if len(items) == 0 {
			for _, f := range s.files {
				placed = append(placed, placedFile{file: f, path: f.key})
			}
		}
	}
	return placed
}

// readMount takes a subPathExpr, which only the kubelet can expand, for the whole volume.
func (p podReader) readMount(mount *yaml.Node, volume []placedFile) {
	mountPath, subPath := tree.Text(mount, "mountPath"), path.Clean(tree.Text(mount, "subPath"))
	for _, f := range volume {
		inside, below := strings.CutPrefix(f.path, subPath+"/")
		switch {
		case f.path == subPath:
			p.paths[f.file] = append(p.paths[f.file], path.Join("/", mountPath))
			p.needed[f.file] = true // without it, the kubelet mounts an empty directory there
		case below || subPath == ".":
			p.paths[f.file] = append(p.paths[f.file], path.Join("/", mountPath, inside))
		}
	}
}

// readEnv follows the kubelet: a later source hides an earlier one's variable, and env hides envFrom.
func (p podReader) readEnv(container *yaml.Node) {
	variables := map[string][]*file{}
	for _, from := range tree.Items(container, "envFrom") {
		own := map[string][]*file{}
		configMap, secret := tree.Get(from, "configMapRef"), tree.Get(from, "secretRef")
		for _, s := range slices.Concat(p.storesOf(configMap), p.storesOf(secret)) {
			for _, f := range s.files {
				name := tree.Text(from, "prefix") + f.key
				own[name] = append(own[name], f)
			}
		}
		maps.Copy(variables, own)
	}
	for _, variable := range tree.Items(container, "env") {
		name := tree.Text(variable, "name")
		variables[name] = nil
		for _, source := range tree.Pairs(tree.Get(variable, "valueFrom")) {
			for _, s := range p.storesOf(source) {
				if f := s.byKey[tree.Text(source, "key")]; f != nil {
					variables[name] = append(variables[name], f)
					p.needed[f] = p.needed[f] || !isOptional(source)
				}
			}
		}
	}
	for name, files := range variables {
		for _, f := range files {
			p.env[f] = append(p.env[f], name)
		}
	}
}

func (p *pod) sees(f *file) bool { return len(p.paths[f])+len(p.env[f]) > 0 }

// fileNames returns what the pod calls a file, and then its key.
func (p *pod) fileNames(f *file) []string {
	var names []string
	for _, mounted := range p.paths[f] {
		names = append(names, path.Base(mounted))
	}
	return distinct(append(names, f.key))
}

func (p *pod) indexNames() {
	p.seen = names{map[string][]*file{}, map[string][]*file{}}
	p.unseen = names{map[string][]*file{}, map[string][]*file{}}
	for _, s := range p.stores {
		storeNames := s.names()
		for _, f := range s.files {
			into, fileNames := p.unseen, p.fileNames(f)
			if p.sees(f) {
				into = p.seen
			}
			for _, name := range slices.Concat(fileNames, p.paths[f], p.env[f]) {
				into.whole[name] = append(into.whole[name], f)
			}
			for _, name := range storeNames {
				into.whole[name+"/"+f.key] = append(into.whole[name+"/"+f.key], f)
			}
			for _, name := range fileNames {
				if stem := strings.TrimSuffix(name, path.Ext(name)); stem != "" {
					into.withoutExtension[stem] = append(into.withoutExtension[stem], f)
				}
			}
		}
	}
}

// find returns the files that a conf key names best.
func (p *pod) find(name string) []*file {
	bestFirst := []map[string][]*file{p.seen.whole, p.seen.withoutExtension, p.unseen.whole, p.unseen.withoutExtension}
	for _, index := range bestFirst {
		if files := index[name]; len(files) > 0 {
			return distinct(slices.Clone(files))
		}
	}
	return nil
}

// visibleNames returns the names of the files and variables that the pod sees, or if there are none, its stores' keys.
func (p *pod) visibleNames() []string {
	var visible, keys []string
	for _, s := range p.stores {
		for _, f := range s.files {
			visible, keys = append(visible, p.env[f]...), append(keys, f.key)
			for _, mounted := range p.paths[f] {
				visible = append(visible, path.Base(mounted))
			}
		}
	}
	if len(visible) == 0 {
		visible = keys
	}
	return slices.Compact(slices.Sorted(slices.Values(visible)))
}
