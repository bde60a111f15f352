package healreview

import (
	"fmt"
	"reflect"
	"strings"
	"testing"

	"gopkg.in/yaml.v3"
	"pgregory.net/rapid"

	"github.com/rpa/rpa/internal/lang/target"
)

var (
	signIn = target.Target{Role: "button", Name: "Sign in"}
	email  = target.Target{Label: "Email"}
)

func TestSpliceChangesOnlyTheLocator(t *testing.T) {
	for name, c := range map[string]struct {
		before, after string
		to            target.Target
	}{
		"plain":         {`click: .old # why`, `click: {role: button, name: Sign in} # why`, signIn},
		"double quoted": {`click:   "#a[b=\"\\\"]"  # why`, `click:   {label: Email}  # why`, email},
		"single quoted": {`click: '#it''s'`, `click: "#new"`, target.Target{Selector: "#new"}},
		"two lines":     {"click: form\n      .old\n    as: x", "click: {label: Email}\n    as: x", email},
		"folded":        {"click: >- # why\n      form\n      .old\n\n    as: x", "click: {label: Email} # why\n\n    as: x", email},
		"own line":      {"click:\n      .old", "click:\n      {label: Email}", email},
		"after accents": {`fill: {value: 'é😀', selector: .old}`, `fill: {value: 'é😀', label: Email}`, email},
		"same role":     {`click: { role: "button",  name: Log in }`, `click: { role: "button",  name: Sign in }`, signIn},
		"more keys":     {`click: {text: Go, describe: it, count: 2}`, `click: {role: button, name: Sign in, describe: it, count: 2}`, signIn},
		"fewer keys":    {`fill: {role: textbox, name: A, value: 007}`, `fill: {label: Email, value: 007}`, email},
		"fewer at end":  {`fill: {value: no, role: textbox, name: A, nth: 1}`, `fill: {value: no, label: Email}`, email},
		"added key":     {`click: {role: button, count: 2}`, `click: {role: button, name: Sign in, count: 2}`, signIn},
		"describe only": {`click: {describe: the way in}`, `click: {role: button, name: Sign in, describe: the way in}`, signIn},
		"nested":        {`click: {text: A, within: {text: "}", frame: [a, b]}, count: 2}`, `click: {label: Email, count: 2}`, email},
		"inner alias":   {`click: {text: A, within: *row}`, `click: {label: Email}`, email},
		"block": {
			"fill:\n      selector: .old # why\n      value: |\n        a\n",
			"fill:\n      role: button\n      name: Sign in # why\n      value: |\n        a\n", signIn,
		},
		"block loses lines": {
			"fill:\n      role: textbox\n      name: A # why\n      within:\n        text: B\n      value: x",
			"fill:\n      label: Email\n      # why\n      value: x", email,
		},
		"block gains a line": {"click:\n      role: button # why\n      count: 2", "click:\n      role: button # why\n      name: Sign in\n      count: 2", signIn},
		"block describe":     {"click:\n      describe: it", "click:\n      label: Email\n      describe: it", email},
		"braces over lines": {
			"fill: {\n      role: textbox, # why\n      name: A,\n      value: x\n    }",
			"fill: {\n      label: Email, # why\n      value: x\n    }", email,
		},
		"template": {`click: .old`, `click: {text: "${{ inputs.who }}", exact: true}`, target.Target{Text: "${{ inputs.who }}", Exact: true}},
	} {
		for _, lineEnd := range []string{"\n", "\r\n"} {
			whole := func(step string) string {
				return strings.ReplaceAll("x-row: &row tr\nsteps:\n  - "+step+"\n\n  - back # end", "\n", lineEnd)
			}
			got, err := splice(whole(c.before), place{3, 5, inline}, c.to)
			if err != nil || got != whole(c.after) {
				t.Errorf("%s: %v\ngot  %q\nwant %q", name, err, got, whole(c.after))
			}
		}
	}
}

func TestSpliceEditsOneEndOfADrag(t *testing.T) {
	got, err := splice("steps:\n  - drag: {from: .a, to: .a}\n", place{2, 5, "to"}, email)
	if want := "steps:\n  - drag: {from: .a, to: {label: Email}}\n"; err != nil || got != want {
		t.Errorf("got %q, %v", got, err)
	}
}

func TestSpliceRefusesSharedText(t *testing.T) {
	for step, want := range map[string]string{
		"click: *it":                      "it is the alias *it",
		"click: &own .old":                "it is shared through the anchor &own",
		"click: {text: &word A}":          "it is shared through the anchor &word",
		"click: {<<: *it, count: 2}":      "its keys are merged in with <<",
		"click:\n      ? text\n      : A": errSpelling.Error(),
	} {
		_, err := splice("x-it: &it {text: A}\nsteps:\n  - "+step+"\n", place{3, 5, inline}, signIn)
		if err == nil || err.Error() != want {
			t.Errorf("%s: got %v, want %s", step, err, want)
		}
	}
	if _, err := splice("x-all: &all\n  - click: .a\nsteps: *all\n", place{2, 5, inline}, signIn); err == nil {
		t.Error("a step under an anchor was edited")
	}
}

var awkwardText = rapid.StringOfN(rapid.RuneFrom([]rune("ab é😀'\"\\#:,{}[]?*&!|>-$\t\n\u2028")), 1, 12, -1)

func targets(depth int) *rapid.Generator[target.Target] {
	return rapid.Custom(func(t *rapid.T) target.Target {
		text := awkwardText.Draw(t, "text")
		drawn := rapid.SampledFrom([]target.Target{{Selector: text}, {Role: "button", Name: text}, {Label: text, Exact: true}, {Text: text, Nth: new(2)}}).Draw(t, "kind")
		drawn.Frame = rapid.SampledFrom([][]string{nil, {"#a", "#b"}}).Draw(t, "frame")
		if depth > 0 && rapid.Bool().Draw(t, "scoped") {
			drawn.Within = &target.Target{Role: "row", HasText: awkwardText.Draw(t, "row")}
		}
		return drawn
	})
}

// spell writes a step's keys in any order and layout, and gives the comments that it put between them.
func spell(t *rapid.T, pairs []string) (text string, comments []string) {
	pairs = rapid.Permutation(pairs).Draw(t, "order")
	layout := rapid.SampledFrom([]string{"line", "braces", "block"}).Draw(t, "layout")
	if layout == "line" {
		return " {" + strings.Join(pairs, rapid.SampledFrom([]string{", ", ",", " ,  "}).Draw(t, "comma")) + "}", nil
	}
	for i, pair := range pairs {
		text += "\n      " + pair
		if layout == "braces" && (i < len(pairs)-1 || rapid.Bool().Draw(t, "last comma")) {
			text += ","
		}
		if rapid.Bool().Draw(t, "comment") {
			comments = append(comments, fmt.Sprintf("# note %d, }", i))
			text += " " + comments[len(comments)-1]
		}
	}
	if layout == "braces" {
		text = " {" + text + "\n    }"
	}
	return text, comments
}

func TestSpliceOfAnySpellingKeepsTheRest(t *testing.T) {
	rapid.Check(t, func(t *rapid.T) {
		from, to := targets(1).Draw(t, "from"), targets(1).Draw(t, "to")
		from.Describe = rapid.SampledFrom([]string{"", "the box"}).Draw(t, "describe")
		const value = "value:   '00''7'"
		step, comments := spell(t, append(from.Pairs(), value))
		lineEnd := rapid.SampledFrom([]string{"\n", "\r\n"}).Draw(t, "line end")
		ends := strings.NewReplacer("\n", lineEnd)
		head, tail := ends.Replace("# é\nsteps:\n  - fill:"), ends.Replace("\n\n  - fill: {text: x}  # kept\n")

		got, err := splice(head+ends.Replace(step)+tail, place{3, 5, inline}, to)
		if err != nil {
			t.Fatalf("%v: %q", err, step)
		}
		for _, kept := range append(comments, value) {
			if !strings.Contains(got, kept) {
				t.Fatalf("%q is lost from %q", kept, got)
			}
		}
		if !strings.HasPrefix(got, head) || !strings.HasSuffix(got, tail) || strings.Count(got, "\n") != strings.Count(got, lineEnd) {
			t.Fatalf("the text around the step changed: %q", got)
		}
		var read struct {
			Steps []struct{ Fill target.Target }
		}
		to.Describe = from.Describe
		if err := yaml.Unmarshal([]byte(got), &read); err != nil || !reflect.DeepEqual(read.Steps[0].Fill, to) {
			t.Fatalf("%q does not read as %s: %v", got, to, err)
		}
	})
}
