package spec

import (
	"crypto/sha256"
	"encoding/hex"
	"fmt"
	"slices"
	"strconv"
	"strings"

	"github.com/rpa/rpa/internal/lang/expr"
)

// nameSteps gives each step its Hash and Key. Lock files hold both, so the way they are made must never change.
func (r *reader) nameSteps(flow *Flow) {
	ids := map[string]Pos{}
	occurrences := map[string]int{}
	flow.Walk(func(step *Step) {
		step.Hash = contentHash(step, r.grammar.verbs[step.Verb])
		if step.ID == "" {
			// An id holds no dot, so these keys meet none.
			step.Key = step.Verb + "." + step.Hash[:8]
			if occurrences[step.Key]++; occurrences[step.Key] > 1 {
				step.Key += "." + strconv.Itoa(occurrences[step.Key])
			}
			return
		}
		step.Key = step.ID
		switch first, twice := ids[step.ID]; {
		case !twice:
			ids[step.ID] = step.idPos
		case first == step.idPos:
			r.report(step.idPos, fmt.Sprintf("an alias repeats the id %s", step.ID), "take the id out of the anchored step")
		default:
			r.report(step.idPos, fmt.Sprintf("the id %s is taken by the step on line %d", step.ID, first.Line), "give each step an id of its own")
		}
	})
}

func contentHash(step *Step, verb *verb) string {
	content := &Value{Kind: KindMap}
	for _, entry := range step.Args.Entries {
		if findField(verb.Fields, entry.Key).Place != Beside {
			content.Entries = append(content.Entries, entry)
		}
	}
	sum := sha256.Sum256(appendCanonical([]byte(step.Verb), content))
	return hex.EncodeToString(sum[:8])
}

// appendCanonical writes a value so that quoting, the order of keys and the spaces inside ${{ }} make no difference.
func appendCanonical(out []byte, v *Value) []byte {
	switch v.Kind {
	case KindText:
		text := canonicalText(v.Text)
		return append(append(strconv.AppendInt(out, int64(len(text)), 10), '"'), text...)
	case KindList:
		out = append(out, '[')
		for _, item := range v.Items {
			out = append(appendCanonical(out, item), ',')
		}
		return append(out, ']')
	case KindMap:
		out = append(out, '{')
		for _, entry := range slices.SortedFunc(slices.Values(v.Entries), func(a, b Entry) int { return strings.Compare(a.Key, b.Key) }) {
			out = append(appendCanonical(strconv.AppendQuote(out, entry.Key), entry.Value), ',')
		}
		return append(out, '}')
	}
	return fmt.Append(out, v.typed)
}

func canonicalText(text string) string {
	text = strings.TrimRight(text, "\n")
	if !expr.IsTemplate(text) {
		return text
	}
	parts, err := expr.Scan(text)
	if err != nil {
		return text
	}
	var out strings.Builder
	for _, part := range parts {
		out.WriteString(part.Text)
		if part.Expr != "" {
			out.WriteString("${{" + part.Expr + "}}")
		}
	}
	return out.String()
}
