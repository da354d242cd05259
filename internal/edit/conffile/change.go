package conffile

import (
	"errors"
	"fmt"
	"path"
	"slices"
	"strings"

	"sigs.k8s.io/kustomize/kyaml/yaml"

	"github.com/strata-krm/strata/internal/finding"
	"github.com/strata-krm/strata/internal/yaml/tree"
)

// File is a file to be changed. It is parsed when that is first needed, and
// Apply leaves its text as it is, so one serves many overrides.
type File struct {
	Text string
	// Names are what the file is called. The first whose extension means a format tells it.
	Names []string
	// Label names the file in messages.
	Label string
	// Secret keeps the text that $edit looks for out of messages.
	Secret bool
	// Respelled says that kustomize has rewritten the numbers in the changes.
	Respelled bool

	parsed *parsedFile
}

// Warning is a part of a change that may not do what was meant.
type Warning struct {
	Code  string
	Cause finding.Finding
}

// changing is one change of a file, under way.
type changing struct {
	file     *File
	warnings []Warning
	faults   []error
}

func (c *changing) warn(code string, n *yaml.Node, at tree.Path, format string, args ...any) {
	c.warnings = append(c.warnings, Warning{code, tree.Errorf(n, at, format, args...)})
}

func (c *changing) refuse(n *yaml.Node, at tree.Path, cause string) {
	c.faults = append(c.faults, tree.Errorf(n, at, "%s", cause))
}

// Apply returns the text of the file after a change that Check accepts, and that is not null.
// A map's parts apply in the order $create, settings, $edit, $append. key names the file.
func (f *File) Apply(key, change *yaml.Node, at tree.Path) (string, []Warning, error) {
	c := &changing{file: f}
	if tree.IsScalar(change) {
		text := c.asText(change, at)
		return text, c.warnings, nil
	}
	if Creates(change) {
		created := *f
		created.Text, created.parsed = c.asText(tree.Get(change, createKey), at.Key(createKey)), nil
		c.file = &created
	}
	text := c.file.Text
	if settings := settingsOf(change); len(settings.Content) > 0 || len(change.Content) == 0 {
		var err error
		if text, err = c.merge(key, settings, at); err != nil {
			return "", nil, err
		}
	}
	edited := c.appendText(c.editText(text, change, at), change, at)
	if extension := extensionOf(f.Names); edited != text && isValid(text, extension) && !isValid(edited, extension) {
		c.warn(finding.ConfSyntax, key, at, "after this change, %s is not a valid %s file", f.Label, extension)
	}
	return edited, c.warnings, errors.Join(c.faults...)
}

func (c *changing) merge(key, settings *yaml.Node, at tree.Path) (string, error) {
	f := c.file
	if f.parsed == nil {
		parsed, err := parse(f.Text, f.Names)
		if err != nil {
			return "", tree.Errorf(key, at,
				"a map cannot be merged into %s: %v; "+
					"change its text with $edit or $append, or give text, which replaces the file",
				f.Label, err)
		}
		f.parsed = parsed
	}
	text, written := f.parsed.merge(c, settings, at)
	if len(c.faults) == 0 && !written {
		c.refuse(settings, at,
			"the change cannot be written without changing other settings; use $edit, or replace the whole file")
	}
	return f.parsed.mark + text, errors.Join(c.faults...)
}

func (c *changing) editText(text string, change *yaml.Node, at tree.Path) string {
	edits, _ := editsOf(change, at) // Check has reported its faults
	for i, edit := range edits {
		at := at.Key(editKey).Index(i)
		find := withLineEndsOf(text, c.asText(edit.Find, at.Key("find")))
		if count := occurrences(text, find); count != 1 {
			c.refuse(edit.Find, at.Key("find"), c.miscount(Text(edit.Find), count))
			continue
		}
		text = strings.Replace(text, find, withLineEndsOf(text, c.asText(edit.With, at.Key("with"))), 1)
	}
	return text
}

// occurrences is strings.Count, but sees that "aa" could mean two places in "aaa".
func occurrences(text, find string) int {
	count := strings.Count(text, find)
	if count == 1 && strings.Index(text, find) != strings.LastIndex(text, find) {
		return 2
	}
	return count
}

func (c *changing) miscount(find string, count int) string {
	subject := fmt.Sprintf("%.80q", find)
	if c.file.Secret {
		subject = "the text"
	}
	if count == 0 {
		return fmt.Sprintf("%s does not stand in %s; spaces and case must match", subject, c.file.Label)
	}
	return fmt.Sprintf(
		"%s stands %d times in %s, and must stand once; add some of the text around it", subject, count, c.file.Label)
}

// appendText starts a new line first, unless it extends a value of one line, such as that of JAVA_OPTS.
func (c *changing) appendText(text string, change *yaml.Node, at tree.Path) string {
	n := tree.Get(change, appendKey)
	if n == nil || n.Value == "" {
		return text
	}
	added := c.asText(n, at.Key(appendKey))
	hasExtension := func(name string) bool { return path.Ext(name) != "" }
	hasLines := strings.Contains(text+added, "\n") || slices.ContainsFunc(c.file.Names, hasExtension)
	if hasLines && text != "" && !strings.HasSuffix(text, "\n") && !strings.HasPrefix(added, "\n") {
		added = "\n" + added
	}
	return text + withLineEndsOf(text, added)
}

// asText returns a scalar that goes into the file as it is spelled.
func (c *changing) asText(n *yaml.Node, at tree.Path) string {
	c.warnOfFractions(n, at)
	return Text(n)
}

// warnOfFractions is for a value that is read as text, in which 1.10 and 1.1 differ.
func (c *changing) warnOfFractions(n *yaml.Node, at tree.Path) {
	if !c.file.Respelled {
		return
	}
	if tree.IsScalar(n) && n.ShortTag() == yaml.NodeTagFloat {
		c.warn(finding.ConfRespelled, n, at,
			"kustomize respells an unquoted fraction, so that 1.10 becomes 1.1 and 3.0 becomes 3; quote it")
	}
	for key, value := range tree.Pairs(n) {
		c.warnOfFractions(value, at.Key(key.Value))
	}
	for i, item := range tree.Items(n) {
		c.warnOfFractions(item, at.Index(i))
	}
}

func (c *changing) warnOfIdleNull(key *yaml.Node, at tree.Path) {
	c.warn(finding.ConfIdleNull, key, at,
		"null removes a setting, and %s has no %q here; to write a null, put $patch: replace in the map",
		c.file.Label, key.Value)
}
