package recorder_test

import (
	"net/http/httptest"
	"path/filepath"
	"slices"
	"strings"
	"testing"
	"time"

	"github.com/mxschmitt/playwright-go"

	"github.com/rpa/rpa/internal/testing/flowtest"
	"github.com/rpa/rpa/internal/tools/demo"
	"github.com/rpa/rpa/internal/tools/recorder"
)

func TestRecordedFlowReplaysOnBothLooks(t *testing.T) {
	site := demo.New()
	server := httptest.NewServer(site)
	defer server.Close()
	p := startRecording(t, server.URL+"/login")
	p.types(`role=textbox[name="Username"]`, "buyer")
	p.types("input[type=password]", demo.Password)
	p.clicks("#login-button")
	p.does(p.WaitForURL("**/orders"))
	must(p.Goto(server.URL + "/orders/new"))
	p.types(`role=textbox[name="Reference"]`, "007")
	must(p.GetByLabel("Item").SelectOption(playwright.SelectOptionValues{Indexes: &[]int{2}}))
	p.does(p.GetByLabel("Quantity").Fill("3"), p.GetByLabel("Express").Check(), p.GetByLabel("Insure").Check())
	p.clicks(`role=button[name="Place order"]`)
	p.does(p.Locator("#flash").WaitFor())
	p.clicks(`role=link[name="Invoices"]`)
	p.clicks(`role=link[name=/PDF/] >> nth=1`)
	p.awaits("download:")
	flow := p.recorded("demo.golden")

	if lock := p.project.Read("flow.yaml.lock"); strings.Contains(flow+lock, demo.Password) || strings.Count(lock, "fingerprint:") != 11 {
		t.Errorf("want a fingerprint for each action, and no password:\n%s", lock)
	}
	t.Chdir(t.TempDir())
	p.project.Env["PASSWORD"], p.project.Options.Timeout = demo.Password, 5*time.Second
	for round, look := range []demo.Look{demo.Old, demo.Redesigned} {
		site.Reset()
		site.SetLook(look)
		p.project.Run(flow).Passes()
		if saved := must(filepath.Glob("downloads/*.pdf")); site.State().Submissions["007"] != 1 || len(saved) != round+1 {
			t.Errorf("on look %v the site saw %v, and %v were saved", look, site.State().Submissions, saved)
		}
	}
}

func TestFramesDialogsTabsUploadsAndKeys(t *testing.T) {
	t.Parallel()
	site := flowtest.Serve(t, flowtest.Pages{
		"/": `<h1>Desk</h1><iframe name="editor" src="/editor"></iframe>
			<button onclick="hit('remove ' + confirm('Sure?'))">Remove</button>
			<button onclick="hit('name ' + prompt('Name?'))">Rename</button>
			<input type="file" id="file" hidden onchange="hit('file ' + files[0].name)"><button onclick="file.click()">Attach</button>
			<a href="/help" target="_blank">Help</a>
			<button onclick="hit('dismiss'); this.remove()">Dismiss</button>
			<form action="/found"><input name="q" placeholder="Search"><button>Go</button></form>`,
		"/editor": `<label>Title <input onchange="hit('title ' + value)"></label><button>Keep</button>`,
		"/help":   `<button onclick="hit('helped')">It helped</button>`,
		"/found":  `<h1>Found: "it"</h1><script>hit(location.search)</script>`,
	})
	p := startRecording(t, site.URL)
	p.OnDialog(func(dialog playwright.Dialog) { _ = dialog.Accept("Tom") })
	editor := p.FrameLocator("iframe")
	p.does(editor.GetByLabel("Title").Fill(`a, "b": ${{ c }}`), editor.GetByText("Keep").Click())
	for _, button := range []string{"Remove", "Rename"} {
		p.clicks("text=" + button)
		p.awaits("name: " + button)
	}
	p.awaits("accept: Tom")
	chooser := must(p.ExpectFileChooser(func() error { return p.Locator("text=Attach").Click() }))
	p.does(chooser.SetFiles(p.project.Write("note.txt", "hello")))
	help := must(p.Context().ExpectPage(func() error { return p.Locator("text=Help").Click() }))
	p.does(help.Locator("button").Click())
	p.awaits("It helped")
	p.awaitsHit(site, "helped")
	p.does(help.Close())
	p.clicks("text=Dismiss")
	p.awaitsHit(site, "dismiss")
	p.does(p.GetByPlaceholder("Search").Fill("it"), p.Keyboard().Press("Enter"), p.WaitForURL("**/found*"))
	p.asserts("h1")
	p.awaits("assert:")
	flow, byHand := p.recorded("desk.golden"), site.Hits()

	p.project.Run(flow).Passes()
	site.ExpectHits(t, slices.Concat(byHand, byHand)...)
}

func TestListsWithoutNamesOrKeysOfTheirOwn(t *testing.T) {
	t.Parallel()
	site := flowtest.Serve(t, flowtest.Pages{"/": `
		<select multiple ondblclick="hit('chose ' + event.target.text); event.target.remove()"><option>Sales<option>Support</select>
		<button onclick="hit('first')">Go</button><button onclick="hit('second')">Go</button>`})
	p := startRecording(t, site.URL)
	p.does(p.GetByText("Support").Hover(), p.GetByText("Support").Dblclick())
	p.awaitsHit(site, "chose Support")
	p.clicks("button >> nth=1")
	p.awaitsHit(site, "second")
	flow := p.recorded("lists.golden")

	p.project.Run(flow).Passes()
	site.ExpectHits(t, "chose Support", "second", "chose Support", "second")
}

func TestAClickOnNothingIsKeptWhereItClosesAMenu(t *testing.T) {
	t.Parallel()
	site := flowtest.Serve(t, flowtest.Pages{"/": `<h1>Drawn in 84ms</h1><h1>Desk</h1><button onclick="menu.hidden = false">Labels</button>
		<div id="menu" role="menu" hidden style="position: absolute; width: 200px; height: 100px; background: white"></div>
		<p><button onclick="hit('saved')">Save</button></p>
		<script>document.addEventListener("mousedown", () => (menu.hidden = true))</script>`})
	p := startRecording(t, site.URL)
	p.does(p.Mouse().Click(600, 400))
	p.clicks("text=Labels")
	p.does(p.Locator("#menu").WaitFor(), p.Mouse().Click(600, 400))
	p.clicks("text=Save")
	p.awaitsHit(site, "saved")
	flow := p.recorded("away.golden")

	p.project.Run(flow).Passes()
	site.ExpectHits(t, "saved", "saved")
}

func TestAPasswordThatIsPartOfOtherWordsChangesNoOtherText(t *testing.T) {
	t.Parallel()
	site := flowtest.Serve(t, flowtest.Pages{"/": `<label>Email <input id=email></label><label>PIN <input id=pin type=password></label>
		<button onclick="hit(email.value + ' ' + pin.value)">Go</button>`})
	p := startRecording(t, site.URL)
	p.types("#email", "admin@example.com")
	p.types("#pin", "a")
	p.awaits("secrets.password")
	if halfway := p.project.Read("flow.yaml"); !strings.Contains(halfway, "label: Email, value: ") || !strings.Contains(halfway, "admin@example.com") {
		t.Errorf("a password's first letter changed the steps before it:\n%s", halfway)
	}
	p.does(p.Keyboard().Type("dmin"))
	p.clicks("button")
	p.awaitsHit(site, "admin@example.com admin")
	p.stop()

	flow := p.project.Read("flow.yaml")
	if strings.Contains(flow, "admin") {
		t.Errorf("the password is in the flow:\n%s", flow)
	}
	p.project.Env["PASSWORD"] = "admin"
	p.project.Run(flow).Passes()
	site.ExpectHits(t, "admin@example.com admin", "admin@example.com admin")
}

func TestAnItemThatLeavesThePageUnderThePressIsRecorded(t *testing.T) {
	t.Parallel()
	site := flowtest.Serve(t, flowtest.Pages{"/": `<button onmousedown="hit('archived'); this.remove()">Archive</button>
		<p style="margin-top: 100px"><button onclick="hit('saved')">Save</button>`})
	p := startRecording(t, site.URL)
	p.clicks("text=Archive")
	p.awaits("name: Archive")
	p.clicks("text=Save")
	p.awaitsHit(site, "saved")
	p.stop()
	p.project.Run(p.project.Read("flow.yaml")).Passes()
	site.ExpectHits(t, "archived", "saved", "archived", "saved")
}

func TestAnEditableItemIsRecordedByItsText(t *testing.T) {
	t.Parallel()
	site := flowtest.Serve(t, flowtest.Pages{"/": `<ul><li id=task contenteditable></li></ul><button onclick="hit(task.innerText)">Save</button>`})
	p := startRecording(t, site.URL)
	p.types("#task", "milk")
	p.clicks("text=Save")
	p.awaitsHit(site, "milk")
	p.awaits("name: Save")
	p.stop()
	p.project.Run(p.project.Read("flow.yaml")).Passes()
	site.ExpectHits(t, "milk", "milk")
}

func TestAPasswordThatThePageShowedEarlierLeavesTheLock(t *testing.T) {
	t.Parallel()
	site := flowtest.Serve(t, flowtest.Pages{"/": `<button data-testid="next">Your code is quince. Keep it in a safe place, and press here to go on</button>
		<label>Code <input id=code type=password></label>`})
	p := startRecording(t, site.URL)
	p.clicks("button")
	p.awaits("next")
	p.does(p.Locator("#code").Fill("quince"))
	p.awaits("secrets.password")
	p.stop()
	if lock := p.project.Read("flow.yaml.lock"); strings.Contains(lock, "quince") || strings.Count(lock, "fingerprint:") != 2 {
		t.Errorf("want two fingerprints, and no password:\n%s", lock)
	}
}

func TestAnExistingFileIsNeverReplaced(t *testing.T) {
	path := flowtest.NewProject(t, nil).Write("flow.yaml", "mine")
	if _, err := recorder.Run(t.Context(), flowtest.NewRunner(t), recorder.Options{Path: path}); err == nil || !strings.Contains(err.Error(), "exists already") {
		t.Errorf("got %v", err)
	}
}
