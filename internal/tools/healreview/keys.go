package healreview

import (
	"reflect"
	"slices"
	"strings"

	"gopkg.in/yaml.v3"
)

type entry struct{ key, value *yaml.Node }

// mapEdits turn the locator keys of a map into the wanted ones, whose texts are pairs. A key that already has
// its value keeps its bytes, and new keys take the places of those that go.
func (s source) mapEdits(old, wanted *yaml.Node, pairs []string) []edit {
	var kept, removed []entry
	for key, value := range entries(old) {
		if !slices.Contains(locatorKeys, key.Value) {
			continue
		}
		if _, now := entryOf(wanted, key.Value); now != nil && reflect.DeepEqual(decoded(now, nil, nil), decoded(value, nil, nil)) {
			kept = append(kept, entry{key, value})
			pairs = slices.DeleteFunc(pairs, func(pair string) bool { return strings.HasPrefix(pair, key.Value+":") })
		} else {
			removed = append(removed, entry{key, value})
		}
	}
	if len(removed) == 0 {
		return s.insert(old, kept, pairs)
	}
	var edits []edit
	for i, e := range removed {
		if i >= len(pairs) {
			edits = append(edits, s.remove(old, e, removed[i:])...)
			continue
		}
		text := pairs[i]
		if i == len(removed)-1 {
			text = strings.Join(pairs[i:], s.separator(old, e.key))
		}
		edits = append(edits, edit{s.start(e.key), s.end(e.value), text + s.headerComment(e.value)})
	}
	return edits
}

func isFlow(node *yaml.Node) bool { return node.Style&yaml.FlowStyle != 0 }

func (s source) separator(in, key *yaml.Node) string {
	if isFlow(in) {
		return ", "
	}
	return s.newLine(key)
}

// insert puts pairs after the last of the keys that were kept, or else first.
func (s source) insert(in *yaml.Node, kept []entry, pairs []string) []edit {
	if len(pairs) == 0 || len(in.Content) == 0 {
		return nil
	}
	if len(kept) == 0 {
		at, separator := s.start(in.Content[0]), s.separator(in, in.Content[0])
		return []edit{{at, at, strings.Join(pairs, separator) + separator}}
	}
	last := kept[len(kept)-1]
	at, separator := s.end(last.value), s.separator(in, last.key)
	if !isFlow(in) {
		at = s.lineEnd(at)
	}
	return []edit{{at, at, separator + strings.Join(pairs, separator)}}
}

// remove takes an entry out with its comma or its line, and leaves a comment beside it. The entry is removed[0].
func (s source) remove(in *yaml.Node, e entry, removed []entry) []edit {
	from, to := s.start(e.key), s.end(e.value)
	var edits []edit
	if next := s.skip(to, ""); isFlow(in) && strings.HasPrefix(s.text[next:], ",") {
		edits = append(edits, edit{from: next, to: next + 1})
		if s.skipBlanks(to) == next {
			to = next + 1
		}
	} else if isFlow(in) {
		return []edit{s.removeLast(in, from, to)}
	}
	to = s.skipBlanks(to)
	comment := strings.TrimLeft(s.headerComment(e.value), " \t")
	if start := s.lineStarts[e.key.Line-1]; comment == "" && s.skipBlanks(start) == from && to == s.lineEnd(to) {
		from, to = s.lineEnd(s.lineStarts[e.key.Line-2]), s.lineEnd(to)
	} else if isFlow(in) && isTail(in, removed) {
		edits = append(edits, s.removeLast(in, from, from))
	}
	return append(edits, edit{from, to, comment})
}

// removeLast takes the comma before an entry too, where only blanks stand between them.
func (s source) removeLast(in *yaml.Node, from, to int) edit {
	before := strings.TrimRight(s.text[s.start(in):from], " \t")
	if strings.HasSuffix(before, ",") {
		from = s.start(in) + len(before) - 1
	}
	return edit{from: from, to: to}
}

// isTail reports whether these entries are the last of their map.
func isTail(in *yaml.Node, these []entry) bool {
	return in.Content[len(in.Content)-2*len(these)] == these[0].key
}
