package locate_test

import (
	"strings"
	"testing"

	"github.com/rpa/rpa/internal/testing/flowtest"
	"github.com/rpa/rpa/pkg/result"
)

func TestHintsAreTrue(t *testing.T) {
	t.Parallel()
	site := flowtest.Serve(t, flowtest.Pages{"/": `<style>.styled input { display: none }</style>
		<div class=styled>
			<label><input type=radio name=ship value=fast onchange="hit('fast')"> Express</label>
			<input type=checkbox id=terms onchange="hit('terms')"><label for=terms>Terms</label>
		</div>
		<p>Terms</p> <h2>Emails</h2> <label>E-mail <input></label> <button>Select</button> <button>Save order</button> <h2>Save orders</h2>`})
	project := flowtest.NewProject(t, site)
	steps := project.Run(`
timeout: 300ms
steps:
  - goto: /
  - {check: {role: radio, name: Express}, continue_on_error: true}
  - {check: "#terms", continue_on_error: true}
  - {fill: {label: Emial address, value: a}, continue_on_error: true}
  - {fill: {label: Email, value: a}, continue_on_error: true}
  - {click: {role: button, name: Delete}, continue_on_error: true}
  - {click: {role: button, name: Save oder}, continue_on_error: true}
`).Fails().Steps
	for i, want := range map[int]string{3: "", 4: `textbox "E-mail"`, 5: "", 6: `button "Save order"`} {
		nearest := ""
		for _, detail := range steps[i].Error.Details {
			if detail.Label == "nearest" {
				nearest = detail.Text
			}
		}
		if nearest != want {
			t.Errorf("%s is offered %q, want %q", steps[i].Source, nearest, want)
		}
	}
	mended := "steps:\n  - goto: /\n"
	for _, step := range steps[1:3] {
		label, offered := strings.CutPrefix(step.Error.Hint, "act on the label: ")
		if !offered {
			t.Fatalf("%s has the hint %q", step.Source, step.Error.Hint)
		}
		mended += "  - check: " + label + "\n"
	}
	project.Run(mended).Passes()
	site.ExpectHits(t, "fast", "terms")
}

func TestARingIsOnItsOwnControl(t *testing.T) {
	t.Parallel()
	// Unscrolled, each control has another one drawn at its place. The scripts read where it lies once it can be seen.
	const page = `<body style="margin:0; height:3000px">
		<div style="position:absolute; top:100px; height:60px; width:300px; overflow:auto">
			<div style="height:100px"></div><button id=%clipped%>Archive the order</button><div style="height:100px"></div></div>
		<button style="position:absolute; top:195px; width:300px; height:40px">Help</button>
		<button id=%covered% style="position:absolute; top:860px">Print the invoice</button>
		<nav style="position:fixed; bottom:0; height:60px; width:100%"><button style="width:100%; height:100%">Chat</button></nav>`
	site := flowtest.Serve(t, flowtest.Pages{"/": strings.NewReplacer("%clipped%", "archive", "%covered%", "print").Replace(page)})
	project := flowtest.NewProject(t, site)
	const flow = `
timeout: 500ms
steps:
  - goto: /
  - hover: "#archive"
  - script: const mark = document.querySelector("div button").getBoundingClientRect(); [mark.top, mark.bottom]
    as: archive
  - hover: "#print"
  - script: const mark = document.querySelector("body > button[id]").getBoundingClientRect(); [mark.top, mark.bottom]
    as: print
outputs: {archive: "${{ vars.archive }}", print: "${{ vars.print }}"}
`
	project.Run(flow).Passes()
	site.Set("/", strings.NewReplacer("%clipped%", "a2", "%covered%", "p2").Replace(page))
	healed := project.Run(flow).Passes()
	for name, step := range map[string]result.Step{"archive": healed.Steps[1], "print": healed.Steps[3]} {
		edges, _ := healed.Outputs[name].([]any)
		if len(step.Pictures) != 1 || step.Pictures[0].Point == nil || len(edges) != 2 {
			t.Fatalf("%s has the pictures %+v and the edges %v", name, step.Pictures, edges)
		}
		if y := step.Pictures[0].Point.Y; y < asFloat(edges[0]) || y > asFloat(edges[1]) {
			t.Errorf("the ring of %s is at y=%v, and the control lies at %v", name, y, edges)
		}
	}
}

func asFloat(number any) float64 {
	if whole, isWhole := number.(int); isWhole {
		return float64(whole)
	}
	real, _ := number.(float64)
	return real
}
