package rules

// remembered returns what compute gives for a key. Many clusters ask the same, and it is worked out once for all.
// Keys of different types never meet.
func remembered[K comparable, V any](c *Checker, key K, compute func() V) V {
	value, known := c.memory.Load(key)
	if !known {
		value, _ = c.memory.LoadOrStore(key, compute())
	}
	return value.(V)
}

// faultIn returns what parse says is wrong with a text in a language, or "".
func (c *Checker) faultIn(language, text string, parse func(string) string) string {
	type parsed struct{ language, text string }
	return remembered(c, parsed{language, text}, func() string { return parse(text) })
}
