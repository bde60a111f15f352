package spec_test

import (
	"fmt"
	"path/filepath"
	"strings"
	"testing"
)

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

// BenchmarkValidate checks files one after the other with a new loader, whose schema is compiled within the time.
func BenchmarkValidate(b *testing.B) {
	for _, size := range []struct{ flows, steps int }{{1, 50}, {1000, 50}, {100, 50}, {100, 500}} {
		b.Run(fmt.Sprintf("flows=%d/steps=%d", size.flows, size.steps), func(b *testing.B) {
			dir, files := b.TempDir(), map[string]string{}
			for i := range size.flows {
				files[fmt.Sprintf("%d.yaml", i)] = generatedFlow(i, size.steps)
			}
			writeFiles(b, dir, files)
			for b.Loop() {
				loader := newLoader(b)
				for name := range files {
					if diagnostics := loader.Check(filepath.Join(dir, name)); diagnostics != nil {
						b.Fatal(diagnostics)
					}
				}
			}
		})
	}
}

func BenchmarkRefusal(b *testing.B) {
	for _, excess := range excesses {
		b.Run(excess.name, func(b *testing.B) {
			dir := b.TempDir()
			writeFiles(b, dir, excess.files)
			b.ReportAllocs()
			for b.Loop() {
				if newLoader(b).Check(filepath.Join(dir, "0.yaml")) == nil {
					b.Fatal("not refused")
				}
			}
		})
	}
}
