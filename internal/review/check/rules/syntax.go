package rules

// parsedText is a text in a language, such as ".json".
type parsedText struct{ language, text string }

// faultIn returns what parse says is wrong with a text, or "". Many clusters get the same text, and it is parsed once.
func (c *Checker) faultIn(language, text string, parse func(string) string) string {
	key := parsedText{language, text}
	fault, known := c.syntaxFaults.Load(key)
	if !known {
		fault, _ = c.syntaxFaults.LoadOrStore(key, parse(text))
	}
	return fault.(string)
}
