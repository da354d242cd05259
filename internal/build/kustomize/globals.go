package kustomize

import (
	"os"
	"sync"

	"sigs.k8s.io/kustomize/kyaml/openapi"
	"sigs.k8s.io/kustomize/kyaml/yaml"
)

// globals guards what kustomize keeps for the whole process, so that builds can run side by side.
var globals struct {
	// log is held by a build with vars, of which kustomize tells only the standard logger. It is taken before schema.
	log sync.Mutex
	// schema is shared by the builds that use the built-in OpenAPI schema. One that sets openapi has it alone.
	schema sync.RWMutex
	stderr muffler
}

// enter waits until the build may run kustomize's code, and sets d.leave.
func (d *disk) enter() {
	var undo []func()
	if d.hasVars || d.needs.ownSchema {
		globals.log.Lock()
		undo = append(undo, globals.log.Unlock, d.listenForNotices())
	}
	if d.needs.ownSchema {
		globals.schema.Lock()
		openapi.ResetOpenAPI() // kustomize adds a schema to whatever an earlier build has loaded
		undo = append(undo, globals.schema.Unlock, openapi.ResetOpenAPI)
	} else {
		globals.schema.RLock()
		openapi.Schema() // kustomize would load it on first use, while other builds read it without a lock
		undo = append(undo, globals.schema.RUnlock)
	}
	globals.stderr.add(1)
	d.leave = func() {
		globals.stderr.add(-1)
		for i := len(undo) - 1; i >= 0; i-- {
			undo[i]()
		}
	}
}

// claimGlobals gets the build what a kustomization needs of the globals, before kustomize has read it.
func (d *disk) claimGlobals(kustomization *yaml.Node) error {
	setsSchema := len(valuesAt(kustomization, "openapi.path"))+len(valuesAt(kustomization, "openapi.version")) > 0
	switch {
	case d.needs.ownSchema:
	case setsSchema:
		d.needs.ownSchema = true
		return d.restart()
	case !d.hasVars && len(valuesAt(kustomization, "vars.name")) > 0:
		d.leave()
		d.hasVars = true
		d.enter()
	}
	return nil
}

// muffler drops what is printed to os.Stderr while any build runs. kustomize's notices there name no file,
// and noteDeprecated has them with one.
type muffler struct {
	mutex          sync.Mutex
	builds         int
	original, null *os.File
}

func (m *muffler) add(builds int) {
	m.mutex.Lock()
	defer m.mutex.Unlock()
	if m.builds == 0 {
		m.original = os.Stderr
		if m.null, _ = os.OpenFile(os.DevNull, os.O_WRONLY, 0); m.null != nil { // without it, notices show twice
			os.Stderr = m.null
		}
	}
	if m.builds += builds; m.builds == 0 {
		os.Stderr = m.original
		m.null.Close()
	}
}
