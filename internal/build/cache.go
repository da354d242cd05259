package build

import "sync"

// cache holds the builds of a run by the keys of their inputs. Those of one key differ in what they were told.
type cache struct {
	mutex   sync.Mutex
	entries map[Key]*cacheEntry
}

type cacheEntry struct {
	// holds counts the renders that are going to ask for it. The cache's mutex guards it.
	holds int

	mutex   sync.Mutex
	outputs []*Output
}

func (c *cache) entry(key Key, holds int) *cacheEntry {
	c.mutex.Lock()
	defer c.mutex.Unlock()
	entry := c.entries[key]
	if entry == nil {
		entry = &cacheEntry{}
		c.entries[key] = entry
	}
	if entry.holds += holds; holds < 0 && entry.holds == 0 {
		delete(c.entries, key)
	}
	return entry
}

// Hold says that a render is going to ask for inputs. Their builds are freed with the last Release, so that
// thousands of clusters fit in memory. Builds that were never held stay.
func (b *Builder) Hold(inputs *Inputs) { b.cache.entry(inputs.Key(), 1) }

// Release ends a Hold.
func (b *Builder) Release(inputs *Inputs) { b.cache.entry(inputs.Key(), -1) }

// Build returns a build of inputs that holds in these surroundings, and makes one if there is none yet.
func (b *Builder) Build(inputs *Inputs, around Surroundings) *Output {
	entry := b.cache.entry(inputs.Key(), 0)
	entry.mutex.Lock()
	defer entry.mutex.Unlock()
	for _, output := range entry.outputs {
		if b.Holds(output, inputs, around) {
			return output
		}
	}
	output := b.run(inputs, around)
	if !output.Random || output.draw.Cluster == "" { // otherwise no other cluster can use it
		entry.outputs = append(entry.outputs, output)
	}
	return output
}

// Holds reports whether a build of inputs would come out as output did: whether each question that output's
// build has asked, of the cluster or of the files, gets the same answer.
func (b *Builder) Holds(output *Output, inputs *Inputs, around Surroundings) bool {
	return output.key == inputs.Key() &&
		(output.Helm == nil || output.Helm.holdsOn(around.Cluster)) &&
		(!output.Random || output.draw == around.Cluster.Draw) &&
		output.scopes.holdWith(around.Definitions) &&
		output.files.areSameIn(b.folder)
}
