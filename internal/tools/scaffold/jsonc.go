package scaffold

import (
	"bytes"
	"encoding/json"
	"errors"
	"fmt"
	"slices"
	"strings"

	"github.com/rpa/rpa/internal/base/lazy"
)

var (
	stringOrComment = lazy.Regexp(`"(?:[^"\\\n]|\\.)*"|//[^\n]*|/\*(?s:.*?)\*/|^\x{feff}`)
	stringOrComma   = lazy.Regexp(`"(?:[^"\\\n]|\\.)*"|,\s*[}\]]`)
	firstIndent     = lazy.Regexp(`(?m)^([ \t]+)"`)
)

// plainJSON has spaces for the comments, trailing commas and byte order mark that editors allow, so that every offset stays.
func plainJSON(text []byte) []byte {
	text = stringOrComment().ReplaceAllFunc(text, func(found []byte) []byte {
		if found[0] == '"' {
			return found
		}
		return bytes.Repeat([]byte(" "), len(found))
	})
	return stringOrComma().ReplaceAllFunc(text, func(found []byte) []byte {
		if found[0] == '"' {
			return found
		}
		return append([]byte(" "), found[1:]...)
	})
}

// addServer inserts the entry rpa into the object under a top-level key, unless it is there. Every byte of the text stays.
func addServer(text []byte, key string, members []string) ([]byte, error) {
	ending, indent := "\n", "  "
	if bytes.Contains(text, []byte("\r\n")) {
		ending = "\r\n"
	}
	if len(bytes.TrimSpace(plainJSON(text))) == 0 {
		if bytes.Contains(text, []byte("/")) && !bytes.HasSuffix(text, []byte("\n")) {
			text = slices.Concat(text, []byte(ending))
		}
		text = slices.Concat(text, []byte("{}"+ending))
	}
	plain := plainJSON(text)
	if mistake, is := errors.AsType[*json.SyntaxError](json.Unmarshal(plain, new(json.RawMessage))); is {
		return nil, fmt.Errorf("line %d is not JSON in UTF-8: %w", 1+bytes.Count(text[:mistake.Offset], []byte("\n")), mistake)
	}
	if found := firstIndent().FindSubmatch(text); found != nil {
		indent = string(found[1])
	}
	// insert puts lines first in the object that opens at an offset, where no comment can be parted from its member.
	insert := func(at, depth int, lines []string) []byte {
		margin := ending + strings.Repeat(indent, depth)
		added := margin + indent + strings.Join(lines, margin+indent)
		if rest := plain[at+1:]; bytes.TrimSpace(rest)[0] != '}' {
			added += ","
		} else if rest[0] == '}' {
			added += margin
		}
		return slices.Concat(text[:at+1], []byte(added), text[at+1:])
	}
	object := func(name string, inner []string) []string {
		lines := []string{`"` + name + `": {`}
		for _, line := range inner {
			lines = append(lines, indent+line)
		}
		return append(lines, "}")
	}
	entry := object("rpa", strings.Split(strings.Join(members, ",\n"), "\n"))

	top := len(plain) - len(bytes.TrimLeft(plain, " \t\r\n"))
	if plain[top] != '{' {
		return nil, errors.New("it does not hold a JSON object")
	}
	switch servers := valueAt(plain, top, key); {
	case servers < 0:
		return insert(top, 0, object(key, entry)), nil
	case plain[servers] != '{':
		return nil, fmt.Errorf("its %s is not an object", key)
	case valueAt(plain, servers, "rpa") < 0:
		return insert(servers, 1, entry), nil
	}
	return text, nil
}

// valueAt gives the offset of a member's value in the valid object at an offset, or -1. Of two with one name the last counts.
func valueAt(plain []byte, object int, name string) int {
	decoder, at := json.NewDecoder(bytes.NewReader(plain[object:])), -1
	for _, _ = decoder.Token(); decoder.More(); {
		key, _ := decoder.Token()
		var value json.RawMessage
		if decoder.Decode(&value) != nil {
			break
		}
		if key == name {
			at = object + int(decoder.InputOffset()) - len(value)
		}
	}
	return at
}
