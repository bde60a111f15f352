package fingerprint_test

import (
	"os"
	"slices"
	"strings"
	"testing"

	"gopkg.in/yaml.v3"

	"github.com/rpa/rpa/internal/healing/fingerprint"
)

func TestListFindsWhatAPersonCanUse(t *testing.T) {
	var got []string
	for _, control := range list(t, `
		<button hidden>Hidden</button> <input type=hidden> <p>Prose</p>
		<a href=#><button>Nested</button></a>
		<div style="cursor: pointer"><b>Plain</b> div</div>
		<a href=#>Inbox <span style="background: red">12</span></a>
		<label>Colour <select><option>Red</select></label>
		<p>Notes <textarea>Dear Ann</textarea>
		<input type=file id=f hidden><label for=f>Upload</label>
		<button><i class="set set-trash"></i></button>
		<x-y><template shadowrootmode=open><input type=submit value=Inside></template></x-y>`) {
		if !control.Part {
			got = append(got, control.String())
		}
	}
	want := []string{
		`link "Nested"`, `element "Plain div"`, `link "Inbox"`, `combobox "Colour"`, `textbox beside "Notes"`,
		`file field "Upload"`, `button with the icon "trash"`, `button "Inside"`,
	}
	if !slices.Equal(got, want) {
		t.Errorf("got  %q\nwant %q", got, want)
	}
}

func TestAPartStandsForItsControl(t *testing.T) {
	for markup, want := range map[string]string{
		`<button><b it>Sign</b> up</button>`:                       `button "Sign up"`,
		`<label it for=a>Agree</label><input id=a type=checkbox>`:  `checkbox "Agree"`,
		`<div style="cursor: pointer">Open <b it>orders</b></div>`: `element "Open orders"`,
	} {
		if got := take(t, markup).String(); got != want {
			t.Errorf("%s: got %s, want %s", markup, got, want)
		}
	}
}

func TestNoDataIsStoredReadably(t *testing.T) {
	const secret = "hunter-Two"
	run := fingerprint.Run{Values: []string{"Zed Quill"}, Redact: func(text string) string { return strings.ReplaceAll(text, secret, "***") }}
	for _, control := range []string{
		`<button it id=open-zed-quill title="` + secret + `">Open Zed Quill with ` + secret + `</button>`,
		`<button it>Use ` + strings.Repeat("a", 190) + secret + `</button>`,
		`<a it href="/u/marigold?key=` + secret + `">Open</a>`,
		`<input it value=marigold data-value=marigold>`,
		`<label>Notes <textarea it>marigold</textarea></label>`,
		`<label>Flower <select it><option>marigold</select></label>`,
		`<div it contenteditable>marigold</div>`,
		`<button it aria-haspopup=listbox aria-label=Flower>marigold</button>`,
	} {
		text := stored(t, `<h1>Marigold</h1><table><tr id=marigold><td><a href=#>Marigold</a><td>`+control+`</table>`, run)
		for _, word := range []string{"hunter", "zed", "quill", "marigold"} {
			if strings.Contains(strings.ToLower(text), word) {
				t.Errorf("%s stores %q:\n%s", control, word, text)
			}
		}
	}
}

func TestWhatFieldsHoldLeavesNoTrace(t *testing.T) {
	page := func(value string) string {
		return `<input it value=` + value + `><textarea>` + value + `</textarea><select style="width: 9em"><option>` + value + `</select>`
	}
	if a, b := stored(t, page("one"), fingerprint.Run{}), stored(t, page("two"), fingerprint.Run{}); a != b {
		t.Errorf("the fingerprints differ:\n%s\n%s", a, b)
	}
}

// The file is a fingerprint of version 1, as users' lock files hold them. Never regenerate it.
func TestAStoredFingerprintStillHeals(t *testing.T) {
	text, err := os.ReadFile("testdata/stored.yaml")
	if err != nil {
		t.Fatal(err)
	}
	var f fingerprint.Fingerprint
	if err := yaml.Unmarshal(text, &f); err != nil {
		t.Fatal(err)
	}
	controls := list(t, cards("Иван|Guests", "Ann Lee|Admins", "*张伟 McCoy 42|Admins"))
	if choice := f.Choose(controls, fingerprint.Run{}); !choice.Healed || !isIt(t, controls[choice.Index]) {
		t.Errorf("got %+v", choice)
	}
}
