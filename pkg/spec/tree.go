package spec

import (
	"errors"
	"fmt"
	"io"
	"regexp"
	"strings"

	"gopkg.in/yaml.v3"
)

// parseDocuments gives the root of each document that is not empty, up to the second.
func parseDocuments(text string) ([]*yaml.Node, error) {
	var roots []*yaml.Node
	for decoder := yaml.NewDecoder(strings.NewReader(text)); len(roots) < 2; {
		var document yaml.Node
		if err := decoder.Decode(&document); errors.Is(err, io.EOF) {
			break
		} else if err != nil {
			return nil, err
		}
		if len(document.Content) > 0 && document.Content[0].ShortTag() != "!!null" {
			roots = append(roots, document.Content[0])
		}
	}
	return roots, nil
}

// parse gives the file's value, or nil where a mistake ends its check.
func (r *reader) parse(emptyHint string) *Value {
	roots, err := parseDocuments(r.src.text)
	switch {
	case err != nil:
		r.diagnostics = append(r.diagnostics, explainSyntax(r.src, err))
		return nil
	case len(roots) == 0:
		r.report(r.src.pos(1, 1, 1), "the file is empty", emptyHint)
		return nil
	case len(roots) > 1:
		r.report(r.src.pos(roots[1].Line, roots[1].Column, 1), "a second YAML document starts here", "a file holds one flow: remove the --- above, or move the rest to another file")
	}
	t := tree{reader: r, open: map[*yaml.Node]bool{}}
	root := t.value(roots[0], 0, false)
	if t.refused {
		return nil
	}
	return root
}

// tree turns the parser's nodes, which are unchecked, into values.
type tree struct {
	*reader
	// open are the anchored nodes that enclose the present one.
	open         map[*yaml.Node]bool
	values, size int
	// alias is the outermost alias that is being expanded.
	alias   *yaml.Node
	refused bool
}

var anchorPrefix = regexp.MustCompile(`^&[\w-]+[ \t]+`)

func (t *tree) place(node *yaml.Node) Pos {
	col := node.Column
	if node.Anchor != "" {
		col += len(anchorPrefix.FindString(t.src.from(node.Line, col)))
	}
	if node.Kind == yaml.AliasNode {
		return t.src.pos(node.Line, col, len("*")+len(node.Value))
	}
	return t.src.pos(node.Line, col, spelledWidth(node, t.src.from(node.Line, col)))
}

func (t *tree) value(node *yaml.Node, depth int, shared bool) *Value {
	if !t.admit(node, depth) {
		return &Value{Pos: t.src.pos(node.Line, node.Column, 1), reported: true}
	}
	if node.Kind == yaml.AliasNode {
		return t.expand(node, depth)
	}
	v := &Value{Pos: t.place(node), Shared: shared || node.Anchor != ""}
	if node.Anchor != "" {
		t.open[node] = true
		defer delete(t.open, node)
	}
	switch node.Kind {
	case yaml.SequenceNode:
		v.Kind, v.Items = KindList, make([]*Value, 0, min(len(node.Content), maxValues))
		for i := 0; i < len(node.Content) && !t.refused; i++ {
			v.Items = append(v.Items, t.value(node.Content[i], depth+1, v.Shared))
		}
	case yaml.MappingNode:
		v.Kind = KindMap
		t.entries(v, node, depth+1)
	default:
		v.Text, v.style = node.Value, styleOf(node)
		v.Kind, v.typed = typeScalar(node)
		t.refuseRunawayQuote(v)
		t.refuseOddSpace(v)
	}
	t.refuseTag(node, v)
	return v
}

// admit counts a node, and reports whether the file is still within its limits.
func (t *tree) admit(node *yaml.Node, depth int) bool {
	t.values++
	t.size += len(node.Value)
	switch {
	case t.refused:
	case depth > maxNesting:
		t.report(t.place(node), fmt.Sprintf("values are nested more than %d deep", maxNesting), "move inner steps into a file for use")
	case t.values <= maxValues && t.size <= maxTextBytes:
		return true
	case t.alias != nil:
		t.report(t.place(t.alias), fmt.Sprintf("aliases expand the file past %d values or %d MB of text", maxValues, maxTextBytes>>20), "repeat steps with for_each or use instead")
	default:
		t.report(t.place(node), fmt.Sprintf("the file has more than %d values", maxValues), "move rows into a table for data")
	}
	t.refused = true
	return false
}

func (t *tree) expand(alias *yaml.Node, depth int) *Value {
	if t.open[alias.Alias] {
		t.report(t.place(alias), fmt.Sprintf("*%s stands inside its own anchor", alias.Value), "a value cannot hold itself; repeat steps with while")
		return &Value{Pos: t.place(alias), reported: true}
	}
	if t.alias == nil {
		t.alias = alias
		defer func() { t.alias = nil }()
	}
	return t.value(alias.Alias, depth, true)
}

// refuseOddSpace catches the no-break spaces that leave a file valid YAML of another meaning.
func (t *tree) refuseOddSpace(v *Value) {
	if v.style == plain && strings.Contains(v.Text, "\u00a0") && oddSpace.MatchString(v.Pos.Snippet()) {
		t.diagnostics, t.refused = append(t.diagnostics, *explainOddSpace(t.src, v.Pos.Line)), true
	}
}

var swallowedKey = regexp.MustCompile(`\s\w+: $`)

// refuseRunawayQuote catches a quote that the opening quote of a later "#id" closes, whose rest is then a comment.
func (t *tree) refuseRunawayQuote(v *Value) {
	if v.style != singleQuoted && v.style != doubleQuoted || !strings.HasSuffix(v.Text, ": ") {
		return
	}
	if _, closed := closingQuote(v.Pos.spelling()); !closed && swallowedKey.MatchString(v.Text) {
		t.report(v.Pos, "this quote is not closed on its line, and swallows the next one", "close it at the end of the value")
		v.reported = true
	}
}

// refuseTag looks at the source, because the parser drops a lone ! without a trace.
func (t *tree) refuseTag(node *yaml.Node, v *Value) {
	rest := t.src.from(v.Pos.Line, v.Pos.Col)
	isEmpty := node.Kind == yaml.ScalarNode && node.Value == "" && v.style == plain
	if node.Style&yaml.TaggedStyle != 0 || strings.HasPrefix(rest, "!") && (!isEmpty || strings.TrimSpace(rest) == "!") {
		message, hint := explainTag(rest)
		t.report(t.src.pos(v.Pos.Line, v.Pos.Col, 1), message, hint)
		v.reported = true
	}
}

func explainTag(text string) (message, hint string) {
	if strings.HasPrefix(text, "!!") {
		return "flows have no YAML tags", "drop the tag; quotes make a value text"
	}
	return "! starts a YAML tag, and negates nothing", "in a condition write: not " + shorten(strings.TrimSpace(strings.TrimPrefix(text, "!"))) + "; put other text in quotes"
}

func (t *tree) entries(v *Value, node *yaml.Node, depth int) {
	v.Entries = make([]Entry, 0, min(len(node.Content)/2, maxValues))
	seen := map[string]Pos{}
	var merged []*Value
	for i := 0; i+1 < len(node.Content) && !t.refused; i += 2 {
		key, value := t.value(node.Content[i], depth, false), t.value(node.Content[i+1], depth, v.Shared)
		first, twice := seen[key.Text]
		switch {
		case key.reported:
		case key.Kind == KindMap || key.Kind == KindList:
			t.report(v.Pos, "a key must be a name", "to fill in a value, write ${{ ... }} with its dollar sign")
			v.reported = true
		case node.Content[i].ShortTag() == "!!merge":
			merged = append(merged, value)
		case node.Style&yaml.FlowStyle != 0 && t.strayComma(v, key, value):
		case twice:
			t.report(key.Pos, fmt.Sprintf("the key %s stands here twice", shorten(key.Text)), fmt.Sprintf("the first is on line %d; remove one, or start a new step with a dash", first.Line))
		default:
			seen[key.Text] = key.Pos
			v.add(key.Text, key.Pos, value)
		}
	}
	for _, source := range merged {
		t.merge(v, source, seen)
	}
}

// strayComma catches {value: Hello, world}, in which world is a key with no colon.
func (t *tree) strayComma(v, key, value *Value) bool {
	if len(v.Entries) == 0 || value.Kind != KindNull || key.style != plain || strings.Contains(key.Text, ":") ||
		strings.HasPrefix(strings.TrimSpace(key.Pos.after()), ":") {
		return false
	}
	last := v.Entries[len(v.Entries)-1]
	if !last.Value.isScalar() || last.Value.style != plain || last.Value.Pos.Line != key.Pos.Line || last.Value.Pos.Col > key.Pos.Col {
		return false
	}
	if !last.Value.reported {
		meant := wordsUpToNextKey(t.src.from(key.Pos.Line, last.Value.Pos.Col))
		t.report(key.Pos, fmt.Sprintf("the comma ends the value, and makes %q a key", shorten(key.Text)),
			fmt.Sprintf("quote the value: %s: %s", shorten(last.Key), quote(shorten(meant))))
		last.Value.reported = true
	}
	return true
}

var nextKey = regexp.MustCompile(`,\s*\w+:(\s|$)|\s*}`)

func wordsUpToNextKey(text string) string {
	if span := nextKey.FindStringIndex(text); span != nil {
		return text[:span[0]]
	}
	return text
}

// merge adds the keys that the map does not have yet.
func (t *tree) merge(v, source *Value, seen map[string]Pos) {
	sources := []*Value{source}
	if source.Kind == KindList {
		sources = source.Items
	}
	for _, source := range sources {
		if source.Kind != KindMap && !source.reported {
			t.report(source.Pos, "<< merges maps only, and this is "+describe(source), "give it the alias of a map, as in <<: *defaults")
			v.reported = true
		}
		for _, entry := range source.Entries {
			if _, own := seen[entry.Key]; !own {
				seen[entry.Key] = entry.KeyPos
				v.Entries = append(v.Entries, entry)
			}
		}
	}
}
