package spec_test

import (
	"fmt"
	"path/filepath"
	"runtime"
	"strings"
	"testing"
)

func aliasBomb(link string) string {
	text := "x-0: &a0 {a: b}\n"
	for i := 1; i < 30; i++ {
		text += fmt.Sprintf("x-%d: &a%[1]d "+link+"\n", i, strings.Repeat(fmt.Sprintf("*a%d,", i-1), 9))
	}
	return text + "steps: [back]\n"
}

// chain is flows that each use the next one several times.
func chain(length, times int) map[string]string {
	files := map[string]string{fmt.Sprintf("%d.yaml", length): "steps: [back]"}
	for i := range length {
		files[fmt.Sprintf("%d.yaml", i)] = "steps:\n" + strings.Repeat(fmt.Sprintf("  - use: %d.yaml\n", i+1), times)
	}
	return files
}

func alone(text string) map[string]string { return map[string]string{"0.yaml": text} }

// overLimit are inputs past each limit, with words of the refusal.
var overLimit = []struct {
	name, refusal string
	files         map[string]string
}{
	{"file size", "larger than 1 MB", alone("steps:\n" + strings.Repeat("  - back\n", 200_000))},
	{"nesting", "nested more than 100 deep", alone("x-a: " + strings.Repeat("[", 200) + strings.Repeat("]", 200))},
	{"nesting past the parser's", "nested more than 100 deep", alone("x-a: " + strings.Repeat("[", 500_000))},
	{"values", "more than 200000 values", alone("x-a: [" + strings.Repeat("1,", 500_000) + "]")},
	{"alias bomb", "aliases expand the file", alone(aliasBomb("[%[2]s]"))},
	{"merge bomb", "aliases expand the file", alone(aliasBomb("{<<: [%[2]s]}"))},
	{"long text under an alias", "aliases expand the file", alone("x-a: &a " + strings.Repeat("a", 500_000) + "\nx-b: [" + strings.Repeat("*a,", 1000) + "]")},
	{"depth of use", "more than 20 deep", chain(30, 1)},
	{"breadth of use", "more than 100000 steps", chain(18, 10)},
	{"length of an expression", "longer than 64 KB", alone("steps:\n  - assert: " + strings.Repeat("true or ", 10_000) + "true")},
	{"nodes of an expression", "too large", alone("steps:\n  - assert: " + strings.Repeat("1+", 20_000) + "1")},
	{"chained comparisons", "too large", alone("steps:\n  - assert: " + strings.Repeat("1 < len([", 40) + "1" + strings.Repeat("]) < 1", 40))},
	{"mistakes in one text", "more than 1000 mistakes", alone("steps:\n  - log: " + strings.Repeat("${{ a }} and some words ", 10_000))},
	{"mistakes", "more than 1000 mistakes", alone("steps: [" + strings.Repeat("bak, ", 20_000) + "]")},
}

func TestLimitsAreRefusedCheaply(t *testing.T) {
	loader := newLoader(t)
	for _, excess := range overLimit {
		t.Run(excess.name, func(t *testing.T) {
			dir := t.TempDir()
			writeFiles(t, dir, excess.files)
			var before, after runtime.MemStats
			runtime.ReadMemStats(&before)
			refusal := loader.Check(filepath.Join(dir, "0.yaml")).Error()
			runtime.ReadMemStats(&after)
			if !strings.Contains(refusal, excess.refusal) {
				t.Errorf("want %q in: %.300s", excess.refusal, refusal)
			}
			// All that was allocated bounds the peak from above, and unlike time it is the same on any machine.
			if allocated := (after.TotalAlloc - before.TotalAlloc) >> 20; allocated > 200 {
				t.Errorf("the refusal took %d MB", allocated)
			}
		})
	}
}

func TestLargeFlowsLoad(t *testing.T) {
	same(t, "steps", len(mustLoad(t, generatedFlow(0, 5000)).Steps), 5000)
	dir := t.TempDir()
	writeFiles(t, dir, chain(20, 1))
	same(t, "mistakes in 20 levels of use", len(newLoader(t).Check(filepath.Join(dir, "0.yaml"))), 0)
}

// generatedFlow has a usual mix of steps. Its texts differ from those of every other seed, so that no cache helps.
func generatedFlow(seed, steps int) string {
	shapes := []string{
		"goto: /orders/%s",
		"fill: {label: Field %s, value: \"${{ inputs.user }}\"}",
		"click: {role: button, name: Save %s}",
		"assert: text(\"#flash-%s\") contains \"Saved\"",
		"select: {label: Country %s, option: Norway}",
		"click: \"#row-%s .open\"\n    timeout: 5s",
		"extract: {selector: .total-%s, type: number}\n    as: total",
		"check: {label: Terms %s}\n    if: vars.total > 100",
		"wait: {selector: .spinner-%s, state: hidden}",
		"log: Order %s came to ${{ vars.total }}",
	}
	var text strings.Builder
	text.WriteString("base_url: https://portal.example.com\ninputs:\n  user: {default: tom}\nsteps:\n")
	for i := range steps {
		fmt.Fprintf(&text, "  - "+shapes[i%len(shapes)]+"\n", fmt.Sprintf("%d-%d", seed, i))
	}
	return text.String()
}
