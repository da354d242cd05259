package conffile

import (
	"errors"
	"fmt"
	"path"
	"regexp"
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
	// IsUntyped, if it is set, tells the texts of a change that take the type of what they replace.
	IsUntyped func(*yaml.Node) bool
	// TypeOfNew is needed with IsUntyped. It returns a value whose type such a text takes in a new setting, or nil.
	TypeOfNew func(*yaml.Node) *yaml.Node

	parsed *parsedFile
}

// changing is one change of a file, under way.
type changing struct {
	file     *File
	warnings []finding.Finding
	faults   []error
	// lists has the edit behind each list that the merge has made of one of the file.
	lists map[*yaml.Node]listEdit
}

func (c *changing) warn(code string, n *yaml.Node, at tree.Path, format string, args ...any) {
	c.warnings = append(c.warnings, tree.Errorf(n, at, format, args...).WithCode(code))
}

func (c *changing) refuse(n *yaml.Node, at tree.Path, cause string) {
	c.faults = append(c.faults, tree.Errorf(n, at, "%s", cause))
}

// Apply returns the text of the file after a change that Check accepts, and that is not null.
// A map's parts apply in the order $create, settings, $edit, $append. key names the file.
// The findings have codes, and are for the caller to accept, to refuse or to warn of.
func (f *File) Apply(key, change *yaml.Node, at tree.Path) (string, []finding.Finding, error) {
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
	if syntax := brokenSyntax(text, edited, f.Names); syntax != "" {
		c.warn(finding.ConfSyntax, key, at,
			"after this change, %s is no longer valid %s; mend the edit", f.Label, syntax)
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
	if len(edits) == 0 {
		return text
	}
	lineEnd, sought := lineEndOf(text), make([]string, len(edits))
	for i, edit := range edits {
		sought[i] = withLineEnds(lineEnd, c.asText(edit.Find, at.Key(editKey).Index(i).Key("find")))
	}
	edited := newEditedText(text, sought)
	for i, edit := range edits {
		at := at.Key(editKey).Index(i)
		if count := edited.replace(sought[i], withLineEnds(lineEnd, c.asText(edit.With, at.Key("with")))); count != 1 {
			c.refuse(edit.Find, at.Key("find"), c.miscount(Text(edit.Find), count))
		}
	}
	return edited.String()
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
	if n == nil || n.Value == "" { // a list has none, and is merged
		return text
	}
	added := c.asText(n, at.Key(appendKey))
	hasExtension := func(name string) bool { return path.Ext(name) != "" }
	hasLines := strings.Contains(text+added, "\n") || slices.ContainsFunc(c.file.Names, hasExtension)
	if hasLines && text != "" && !strings.HasSuffix(text, "\n") && !strings.HasPrefix(added, "\n") {
		added = "\n" + added
	}
	return text + withLineEnds(lineEndOf(text), added)
}

// asText returns a scalar that goes into the file as it is spelled.
func (c *changing) asText(n *yaml.Node, at tree.Path) string {
	c.warnOfSpelling(n, at)
	return Text(n)
}

const respelledNumber = "kustomize respells an unquoted number, " +
	"so that 1.10 becomes 1.1, 3.0 becomes 3 and 0644 becomes 420; quote it"

var plainInteger = regexp.MustCompile(`^(0|-?[1-9]\d*)$`)

// warnOfSpelling is for a value that is read as text, in which 1.10 and 1.1 differ. An integer comes with
// its own spelling only where Strata runs kustomize, and would lose it under `kustomize build`.
func (c *changing) warnOfSpelling(n *yaml.Node, at tree.Path) {
	if !c.file.Respelled {
		return
	}
	if tag := n.ShortTag(); tag == yaml.NodeTagFloat || tag == yaml.NodeTagInt && !plainInteger.MatchString(n.Value) {
		c.warn(finding.ConfRespelled, n, at, respelledNumber)
	}
	for key, value := range tree.Pairs(n) {
		c.warnOfSpelling(value, at.Key(key.Value))
	}
	for i, item := range tree.Items(n) {
		c.warnOfSpelling(item, at.Index(i))
	}
}

func (c *changing) warnOfIdleNull(key *yaml.Node, at tree.Path) {
	c.warn(finding.ConfIdleNull, key, at,
		"null removes a setting, and %s has no %q here; to write a null, put $patch: replace in the map",
		c.file.Label, key.Value)
}
