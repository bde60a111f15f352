package conformance

import (
	"bytes"
	"image/png"
	"os"
	"path/filepath"
	"strings"
	"testing"
)

// Secrets are drawn in red, and what must stay legible beside them in green.
const (
	maskStyle = `<style>body, input, textarea {font: bold 24px sans-serif} .s {color: #f00} b {color: #0f0}</style>`
	maskParts = maskStyle + `<p><b>Kept</b> <span class="s">SECRET</span> <b>kept</b></p>
		<input class="s" value="SECRET"><textarea class="s">SECRET</textarea>
		<p class="s" style="width: 90px; overflow-wrap: anywhere; text-transform: uppercase">hunter2<i>-c0r</i>rect</p>
		<p><template shadowrootmode="open"><span style="color: #f00">SECRET</span></template></p><p class="s card">4242 4242</p>`
	maskPage = maskStyle + `<p class="s" style="position: fixed; top: 40px; right: 60px">SECRET</p><div style="height: 1500px"></div>
		<div id="part">` + maskParts + `<iframe src="$OTHER/parts" style="border: 9px solid; padding: 7px; height: 330px; transform: scale(.9)"></iframe></div>
		<div style="height: 1500px"></div><span class="s">SECRET</span>`
)

func TestScreenshotsHideSecrets(t *testing.T) {
	t.Parallel()
	for name, test := range map[string]struct{ head, browser string }{
		"desktop":                    {"", "{}"},
		"wide and right to left":     {`<html dir="rtl"><div style="width: 2500px; height: 1px"></div>`, "{}"},
		"phone":                      {`<meta name="viewport" content="width=device-width">`, "{device: Pixel 7}"},
		"phone with no viewport tag": {"", "{device: Pixel 7}"},
	} {
		t.Run(name, func(t *testing.T) {
			t.Parallel()
			r := newTestCase(t)
			r.site.Set("/", r.expand(strings.ReplaceAll(test.head+maskPage, "SECRET", password)))
			r.site.Set("/parts", strings.ReplaceAll(maskParts, "SECRET", password))
			outcome := r.Run("browser: " + test.browser + `
timeout: 30s
secrets: {password: {env: PASSWORD}}
vision: {mask: [.card]}
steps:
  - goto: /
  - wait: {frame: iframe, selector: input}
  - scroll: "#part"
  - screenshot: viewport
  - screenshot: {path: whole, full_page: true}
  - screenshot: {path: element, target: "#part"}
  - screenshot: {path: framed, target: {frame: iframe, selector: p, nth: 0}}
  - assert: visible("input") and visible(".card")
  - fail: for its picture
`).Fails("for its picture")
			pictures, _ := filepath.Glob(filepath.Join(outcome.Out, outcome.Dir, "*.png"))
			if len(pictures) != 5 {
				t.Fatalf("the pictures are %v", pictures)
			}
			for _, path := range pictures {
				if red, green := countPixels(t, path); red > 0 || green == 0 {
					t.Errorf("%s has %d pixels of a secret and %d of the text beside it", filepath.Base(path), red, green)
				}
			}
		})
	}
}

// countPixels leaves a copy of the picture among the test's artifacts, which -artifacts keeps.
func countPixels(t *testing.T, path string) (red, green int) {
	t.Helper()
	content, err := os.ReadFile(path)
	if err == nil {
		err = os.WriteFile(filepath.Join(t.ArtifactDir(), filepath.Base(path)), content, 0o644)
	}
	if err != nil {
		t.Fatal(err)
	}
	picture, err := png.Decode(bytes.NewReader(content))
	if err != nil {
		t.Fatal(err)
	}
	const margin = 0x9000
	for y := range picture.Bounds().Dy() {
		for x := range picture.Bounds().Dx() {
			switch r, g, b, _ := picture.At(x, y).RGBA(); {
			case r > 0xf000 && r > g+margin && r > b+margin:
				red++
			case g > 0xf000 && g > r+margin && g > b+margin:
				green++
			}
		}
	}
	return red, green
}

func TestAUsedFlowsMaskHoldsInItAndAfterIt(t *testing.T) {
	t.Parallel()
	r := newTestCase(t)
	r.site.Set("/", maskStyle+`<b>Kept</b> <span class="s card">4242 4242</span>`)
	r.Write("pay.yaml", "vision: {mask: [.card]}\nsteps: [screenshot: inside]")
	outcome := r.Run("steps: [goto: /, screenshot: before, use: pay.yaml, screenshot: after]").Passes()
	for name, shown := range map[string]bool{"before": true, "inside": false, "after": false} {
		if red, green := countPixels(t, filepath.Join(outcome.Out, outcome.Dir, name+".png")); red > 0 != shown || green == 0 {
			t.Errorf("the picture %s has %d pixels of the card and %d of the text beside it", name, red, green)
		}
	}
}
