package spec

import (
	"fmt"
	"maps"
	"regexp"
	"slices"
	"strconv"
	"sync"

	"github.com/santhosh-tekuri/jsonschema/v5"
)

// flowSchema validates flows, and remembers the shapes of the steps that it has accepted. Most steps differ from
// an earlier one only in words that the schema does not look at, and checking each again would double a load's time.
type flowSchema struct {
	compiled *jsonschema.Schema
	// words and patterns are the schema's enums and patterns: all that it can tell texts apart by.
	words    map[string]bool
	patterns map[string]*regexp.Regexp
	// order has the keys of patterns.
	order    []string
	accepted sync.Map
}

func newFlowSchema(document node) *flowSchema {
	s := &flowSchema{compiled: compileOwn(document), words: map[string]bool{}, patterns: map[string]*regexp.Regexp{}}
	s.learn(document)
	s.order = slices.Sorted(maps.Keys(s.patterns))
	return s
}

func (s *flowSchema) learn(schema any) {
	parts, _ := schema.([]any)
	keywords, _ := schema.(node)
	if pattern, ok := keywords["pattern"].(string); ok && s.patterns[pattern] == nil {
		s.patterns[pattern] = regexp.MustCompile(pattern)
	}
	words, _ := keywords["enum"].([]string)
	for _, word := range words {
		s.words[word] = true
	}
	for _, part := range slices.AppendSeq(slices.Clip(parts), maps.Values(keywords)) {
		s.learn(part)
	}
}

// validate gives the schema's verdict on a flow.
func (s *flowSchema) validate(root *Value) error {
	steps := root.Get("steps")
	if steps == nil || len(steps.Items) == 0 {
		return s.compiled.Validate(root.Plain())
	}
	// The first step stays in any case, since a list of steps must not be empty.
	novel, shapes := &Value{Kind: KindList}, map[string]bool{}
	for i, step := range steps.Items {
		shape := string(s.appendShape(make([]byte, 0, 128), step))
		if _, known := s.accepted.Load(shape); i == 0 || !known && !shapes[shape] {
			novel.Items, shapes[shape] = append(novel.Items, step), true
		}
	}
	shorter := &Value{Kind: KindMap, Entries: slices.Clone(root.Entries)}
	shorter.entry("steps").Value = novel
	if s.compiled.Validate(shorter.Plain()) != nil {
		return s.compiled.Validate(root.Plain()) // Its places must be those of the whole flow.
	}
	for shape := range shapes {
		s.accepted.Store(shape, true)
	}
	return nil
}

// appendShape writes all that the schema can see of a value.
func (s *flowSchema) appendShape(out []byte, v *Value) []byte {
	out = append(out, '0'+byte(v.Kind))
	switch {
	case v.Kind == KindNumber:
		out = fmt.Append(out, v.typed)
	case v.Kind == KindText && s.words[v.Text]:
		out = strconv.AppendQuote(out, v.Text)
	case v.Kind == KindText:
		for _, pattern := range s.order {
			out = strconv.AppendBool(out, s.patterns[pattern].MatchString(v.Text))
		}
	}
	for _, item := range v.Items {
		out = s.appendShape(out, item)
	}
	for _, entry := range v.Entries {
		out = s.appendShape(strconv.AppendQuote(out, entry.Key), entry.Value)
	}
	return append(out, ';')
}
