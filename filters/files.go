package filters

// Files is a directory from which a stage may read a file that is no resource, such as an inventory.
type Files struct {
	// Dir is the directory, in the terms of the items' paths.
	Dir string
	// Overlays names the folders below its overlays/ whose files replace its own. The last wins.
	Overlays []string
	// Read returns a file by its path inside Dir, with its place for messages, or else fs.ErrNotExist.
	Read func(name string) ([]byte, Source, error)
}
