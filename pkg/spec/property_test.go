package spec_test

import (
	"errors"
	"flag"
	"fmt"
	"maps"
	"math/rand/v2"
	"os"
	"regexp"
	"slices"
	"strings"
	"testing"
	"unicode/utf8"

	"github.com/santhosh-tekuri/jsonschema/v5"
	"gopkg.in/yaml.v3"

	"github.com/rpa/rpa/pkg/spec"
)

var rounds = flag.Int("rounds", 4000, "how many cases each property test tries")

func seeded() *rand.Rand { return rand.New(rand.NewPCG(1, 2)) }

func pick[T any](random *rand.Rand, choices []T) T { return choices[random.IntN(len(choices))] }

// mutator changes a flow's structure, with keys and values taken from all over the language.
type mutator struct {
	random *rand.Rand
	keys   []string
	values []any
}

func (m *mutator) learn(value any) {
	m.values = append(m.values, value)
	switch v := value.(type) {
	case []any:
		for _, item := range v {
			m.learn(item)
		}
	case record:
		for _, key := range slices.Sorted(maps.Keys(v)) {
			m.keys = append(m.keys, key)
			m.learn(v[key])
		}
	}
}

var oddValues = []any{nil, "", " ", 0, -1, 1.5, 7, true, "5", "5s", "yes", "${{ vars.x }}", "a ${{ vars.x }}", "${{ a }} ${{ b }}", "${{", []any{}, record{}, []any{nil}}

func (m *mutator) value() any {
	if m.random.IntN(2) == 0 {
		return pick(m.random, oddValues)
	}
	return pick(m.random, m.values)
}

// mutate gives a copy with one change, at any depth.
func (m *mutator) mutate(value any) any {
	if items, ok := value.([]any); ok && len(items) > 0 && m.random.IntN(8) > 0 {
		items = slices.Clone(items)
		i := m.random.IntN(len(items))
		items[i] = m.mutate(items[i])
		return items
	}
	entries, ok := value.(record)
	if !ok || len(entries) == 0 || m.random.IntN(12) == 0 {
		return m.value()
	}
	entries = maps.Clone(entries)
	switch key := pick(m.random, slices.Sorted(maps.Keys(entries))); m.random.IntN(10) {
	case 0:
		delete(entries, key)
	case 1:
		entries[pick(m.random, m.keys)] = m.value()
	case 2:
		// A key with a value that is right for it somewhere else.
		if other, ok := pick(m.random, m.values).(record); ok {
			maps.Copy(entries, other)
		}
	default:
		entries[key] = m.mutate(entries[key])
	}
	return entries
}

// TestSchemaAndMessagesAgree compares the two descriptions of a flow's shape. A run uses only the reader and an editor
// only the schema, so each must reject exactly what the other does.
func TestSchemaAndMessagesAgree(t *testing.T) {
	var everything record
	text, err := os.ReadFile("testdata/everything.yaml")
	if err = errors.Join(err, yaml.Unmarshal(text, &everything)); err != nil {
		t.Fatal(err)
	}
	m := &mutator{random: seeded()}
	m.learn(everything)
	steps, _ := everything["steps"].([]any)
	topKeys, rejected, failures := slices.Sorted(maps.Keys(everything)), 0, 0
	published := schemas(t)
	flowSchema := jsonschema.MustCompileString("flow.json", string(published["flow"]))
	projectSchema := jsonschema.MustCompileString("project.json", string(published["project"]))
	for round := range *rounds {
		flow := record{"steps": []any{"back", m.mutate(pick(m.random, steps))}}
		if key := pick(m.random, topKeys); round%4 == 0 {
			flow = record{"steps": []any{"back"}, key: m.mutate(everything[key])}
		}
		schema := flowSchema
		if key := pick(m.random, []string{"version", "base_url", "timeout", "browser", "vision", "inputs"}); round%8 == 1 {
			flow, schema = record{key: m.mutate(everything[key])}, projectSchema
		}
		mutant, _ := yaml.Marshal(flow)
		rejection, schemaError, diagnostics := textLoader().Verdicts(string(mutant), schema, schema == projectSchema)
		if (rejection != nil) != schemaError {
			t.Errorf("%s\nschema: %v\nmessages: %v", mutant, rejection, diagnostics)
			if failures++; failures == 10 {
				t.FailNow()
			}
		}
		if schemaError {
			rejected++
		}
	}
	if rejected < *rounds/10 || rejected > *rounds*9/10 {
		t.Errorf("%d of %d mutants are invalid, which says little about one side", rejected, *rounds)
	}
}

var (
	lineBreak = regexp.MustCompile("\r\n|[\n\r\u0085\u2028\u2029]")
	goWording = regexp.MustCompile(`interface \{\}|%!|\b(float64|yaml: line|jsonschema|reflect)|#/definitions`)
)

// checkAnyText is what holds for every input: no panic, and messages that point into the file.
func checkAnyText(t *testing.T, text string) {
	t.Helper()
	flow, err := textLoader().LoadText(text)
	diagnostics, _ := errors.AsType[spec.Diagnostics](err)
	if (flow == nil) == (len(diagnostics) == 0) {
		t.Fatalf("%q gives the flow %v and the error %v", text, flow, err)
	}
	if !utf8.ValidString(text) {
		return
	}
	lines := lineBreak.Split(text, -1)
	for _, d := range diagnostics {
		inside := d.Line >= 1 && d.Line <= len(lines) && d.Col >= 1 && d.Width >= 1 &&
			d.Col+d.Width <= utf8.RuneCountInString(lines[d.Line-1])+2
		if d.File == "flow.yaml" && !inside || d.Message == "" {
			t.Errorf("%q gives %#v", text, d)
		}
		if words := goWording.FindString(d.Message + d.Hint); words != "" && !strings.Contains(text, words) {
			t.Errorf("%q gives a message with %q: %v", text, words, d)
		}
	}
}

func corpus(tb testing.TB) []string {
	tb.Helper()
	var texts []string
	for _, path := range messageArchives(tb) {
		for _, file := range sections(tb, path) {
			texts = append(texts, string(file.Data))
		}
	}
	return texts
}

func TestNoTextPanics(t *testing.T) {
	random, texts := seeded(), corpus(t)
	typos := strings.Split("\n|\t| |: | #|\"|'|\\|{|}|[|]|${{|}}|,|!|&a |*a|<<: |- |?|>|é|\u2028|\r|\x00|\xff|.|(|)|~|%|---\n|? ", "|")
	for range *rounds {
		text := pick(random, texts)
		for range 1 + random.IntN(3) {
			from := random.IntN(len(text) + 1)
			to := min(len(text), from+random.IntN(3))
			text = fmt.Sprint(text[:from], pick(random, append(typos, "", "", "")), text[to:])
		}
		checkAnyText(t, text)
	}
}

func FuzzLoad(f *testing.F) {
	for _, text := range corpus(f) {
		f.Add(text)
	}
	f.Fuzz(checkAnyText)
}
