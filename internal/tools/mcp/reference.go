package mcp

import (
	"context"
	"slices"
	"strings"

	"github.com/rpa/rpa/docs"
	"github.com/rpa/rpa/internal/base/fault"
	"github.com/rpa/rpa/internal/base/suggest"
	"github.com/rpa/rpa/pkg/spec"
)

type referenceInput struct {
	Topic string `json:"topic,omitempty" jsonschema:"A verb such as fill, a topic such as targets or expressions, or a key or function such as until or elements"`
}

// section is the text under one heading of the manual, up to the next of any level.
type section struct{ title, text string }

func sections() (all []section) {
	for _, page := range docs.Language() {
		fenced := false
		for line := range strings.Lines(strings.ReplaceAll(page, "\r\n", "\n")) {
			if fenced = fenced != strings.HasPrefix(line, "```"); !fenced && strings.HasPrefix(line, "#") {
				all = append(all, section{title: strings.ToLower(strings.Trim(line, "#` \n"))})
			}
			if len(all) > 0 {
				all[len(all)-1].text += line
			}
		}
	}
	return all
}

func (s *server) reference(_ context.Context, out *reply, in referenceInput) error {
	topic, all := strings.ToLower(strings.Trim(in.Topic, " :`()")), sections()
	verbs := slices.Concat(s.verbs, spec.BlockDefs())
	var titles []string
	for _, own := range all {
		if !slices.Contains(titles, own.title) {
			titles = append(titles, own.title)
		}
	}
	if topic == "" {
		out.say("A step is one verb. Keys such as if, until, as, timeout and optional stand beside it, on lines of their own. An if beside `steps:` holds for the whole block.\n")
		for _, verb := range verbs {
			out.say("- %s", strings.ReplaceAll(verb.Example, "\n", "\n  "))
			titles = slices.DeleteFunc(titles, func(title string) bool { return title == verb.Name })
		}
		out.say("\nverify, goal and pause need a model or a person, so they cannot run here.\nTopics, beside each verb: %s.", strings.Join(titles, "; "))
		return nil
	}
	const mostSections = 3
	for _, matches := range []func(section) bool{
		func(own section) bool { return own.title == topic || own.title == topic+"s" },
		func(own section) bool {
			return strings.Contains(own.text, "| `"+topic+"`") || strings.Contains(own.text, "`"+topic+"(")
		},
		func(own section) bool { return strings.Contains(own.title, topic) },
		func(own section) bool { return strings.Contains(own.text, "`"+topic) },
	} {
		found := slices.DeleteFunc(slices.Clone(all), func(own section) bool { return !matches(own) })
		for _, own := range found[:min(len(found), mostSections)] {
			out.say("%s", strings.TrimSpace(own.text)+"\n")
		}
		if len(found) > 0 {
			return nil
		}
		// A program's own verbs are not in the manual.
		if i := slices.IndexFunc(verbs, func(verb spec.VerbDef) bool { return verb.Name == topic }); i >= 0 {
			out.say("%s\n\n%s\n", verbs[i].Summary, verbs[i].Example)
			for _, field := range verbs[i].Fields {
				out.say("- %s: %s", field.Name, field.Doc)
			}
			return nil
		}
	}
	return fault.BadUsage("the reference has nothing on %q", cut(in.Topic, longestText)).WithHint("%s", suggest.Hint(cut(topic, longestText), titles, "call it with no topic to see them all; some are"))
}
