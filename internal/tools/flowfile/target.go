package flowfile

import (
	"regexp"
	"slices"
	"strconv"
	"strings"

	"github.com/rpa/rpa/internal/lang/target"
)

// Action is a verb on a target whose texts are templates. Fields are the verb's own, each "key: value" in YAML.
func Action(verb string, t target.Target, fields ...string) Step {
	if len(fields) == 0 {
		return Step{Line: verb + ": " + Target(t)}
	}
	describe := t.Describe
	t.Describe = ""
	written := append(pairs(t, Scalar), fields...)
	if describe != "" {
		written = append(written, "describe: "+Scalar(describe))
	}
	return Step{Line: verb + ": {" + strings.Join(written, ", ") + "}"}
}

// Target writes a target whose texts are templates as YAML.
func Target(t target.Target) string { return short(t, Scalar) }

// TargetExpression writes such a target as the argument of a function such as text or visible.
func TargetExpression(t target.Target) string {
	t.Describe = ""
	return short(t, Concat)
}

func short(t target.Target, write func(template string) string) string {
	written := pairs(t, write)
	if len(written) == 1 && t.Selector != "" {
		return write(t.Selector)
	}
	return "{" + strings.Join(written, ", ") + "}"
}

func pairs(t target.Target, write func(template string) string) []string {
	var written []string
	for _, field := range [][2]string{
		{"selector", t.Selector}, {"role", t.Role}, {"name", t.Name}, {"label", t.Label}, {"text", t.Text},
		{"placeholder", t.Placeholder}, {"test_id", t.TestID}, {"alt", t.Alt}, {"title", t.Title}, {"has_text", t.HasText},
	} {
		switch key, text := field[0], field[1]; {
		case t.IsRegex(key):
			written = append(written, key+": {regex: "+write(text)+"}")
		case slices.Contains(target.WordKeys, key) && target.CheckWords(key, text) != nil && !strings.Contains(text, "${{"):
			// Validation takes words such as /^a/ for a pattern, so they are written as the pattern that matches them.
			written = append(written, key+": {regex: "+write("[/]"+regexp.QuoteMeta(strings.TrimSpace(text)[1:]))+"}")
		case text != "":
			written = append(written, key+": "+write(text))
		}
	}
	if t.Exact {
		written = append(written, "exact: true")
	}
	if t.Nth != nil {
		written = append(written, "nth: "+strconv.Itoa(*t.Nth))
	}
	if t.Within != nil {
		written = append(written, "within: "+short(*t.Within, write))
	}
	if len(t.Frame) > 0 {
		frames := make([]string, len(t.Frame))
		for i, frame := range t.Frame {
			frames[i] = write(frame)
		}
		written = append(written, "frame: "+List(frames))
	}
	if t.Describe != "" {
		written = append(written, "describe: "+write(t.Describe))
	}
	return written
}
