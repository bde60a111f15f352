package recorder_test

import (
	"net/http"
	"os"
	"slices"
	"strings"
	"testing"
	"time"

	"github.com/mxschmitt/playwright-go"

	"github.com/rpa/rpa/internal/testing/flowtest"
)

func recordPage(t *testing.T, html string) (*person, *flowtest.Site) {
	t.Helper()
	t.Parallel()
	site := flowtest.Serve(t, flowtest.Pages{"/": html})
	return startRecording(t, site.URL), site
}

func expectVerbs(t *testing.T, got, want string) {
	t.Helper()
	if got != want {
		t.Errorf("the steps are %q, want %q", got, want)
	}
}

func TestDoubleAndRightClicksAndShortcuts(t *testing.T) {
	p, site := recordPage(t, `<h1>Stock</h1><table><tr><td>{{ vars.bolts }}<td>Nuts</table><button ondblclick="hit('twice')">Open</button>
		<div role=treeitem style="width: 300px"><i class=arrow style="display: inline-block; width: 16px; height: 16px"></i>Parts</div><p id=log>Ready</p>
		<script>
		const saw = (what) => { log.textContent = what; hit(what) };
		document.ondblclick = (event) => event.target.matches("td") && saw("edit " + event.target.innerText);
		document.oncontextmenu = (event) => (saw("menu " + event.target.innerText), false);
		document.onclick = (event) => event.target.matches(".arrow") && saw("expand");
		document.addEventListener("keydown", ({key}) => key === "ArrowRight" && saw("next"));
		document.onkeydown = ({key, ctrlKey}) => ctrlKey && key === "s" || key === "?" || key === "Delete" ? (saw(key), false) : true;
		</script>`)
	p.goesTo("h1")
	p.does(p.Keyboard().Type("hunter"))
	p.does(p.GetByText("Nuts").Dblclick())
	p.awaitsHit(site, "edit Nuts")
	p.does(p.GetByText("bolts").Click(playwright.LocatorClickOptions{Button: playwright.MouseButtonRight}))
	p.presses("Control+s", "?", "Control+f", "Delete", "ArrowLeft", "ArrowRight")
	p.does(p.Locator("button").Dblclick())
	p.awaitsHit(site, "twice")
	p.goesTo(".arrow")
	_, verbs := p.replays(site, "edit Nuts", "menu {{ vars.bolts }}", "s", "?", "Delete", "next", "twice", "expand")
	expectVerbs(t, verbs, "goto click click press press press press click click")
}

func TestRichTextReplaysWithItsParagraphsAndFormatting(t *testing.T) {
	// Like many editors, this one fills its frame with document.open, which drops the window's listeners.
	p, site := recordPage(t, `<div role=toolbar><button onmousedown="return false" onclick="page().execCommand('italic')">Italic</button></div>
		<iframe id=editor></iframe><button onclick="hit(page().body.innerHTML.replaceAll('&amp;nbsp;', ' '))">Save</button>
		<script>
		const page = () => editor.contentDocument;
		page().open(); page().write("<!doctype html><body contenteditable style='height: 100px'><p><br></p>"); page().close();
		</script>`)
	p.goesTo("iframe")
	p.does(p.Keyboard().Type("Dear Anm"))
	p.presses("Backspace", "n", "Enter", "Control+b")
	p.does(p.Keyboard().Type("Pay"))
	p.presses("Control+b")
	p.does(p.Keyboard().Type(" ${{ 5 }} € now"))
	p.does(p.FrameLocator("iframe").Locator("p").First().Click(playwright.LocatorClickOptions{ClickCount: new(2), Position: &playwright.Position{X: 50, Y: 8}}))
	p.goesTo("text=Italic")
	p.does(p.FrameLocator("iframe").Locator("i").WaitFor())
	p.goesTo("text=Save")
	flow, _ := p.replays(site, "<p>Dear <i>Ann</i></p><p><b>Pay</b> ${{ 5 }} € now</p>")

	// The flow checks what the editor holds before it is saved.
	site.Set("/", strings.Replace(must(must(p.Request().Get(site.URL)).Text()), "'italic'", "'underline'", 1))
	p.project.Options.Timeout = shortWait
	p.project.Run(flow).Fails("texts(")
}

func TestOnlyTheHoversThatShowAUsedElementAreSteps(t *testing.T) {
	p, site := recordPage(t, `<style>
		nav > ul {display: flex} li {position: relative; list-style: none; width: 120px} li ul {display: none; position: absolute; padding: 0; background: white}
		li li ul {left: 100%; top: 0} li:hover > ul {display: block} td span {position: relative; left: -9999em} tr:hover span {position: static}
		</style><nav><ul><li><a href=#a>Home</a><ul><li><a href=#b>News</a></ul>
		<li><a href=#c>Shop</a><ul><li><a href=#d>Tools</a><ul><li><a href=#e onclick="hit('saws')">Saws</a></ul></ul></ul></nav>
		<p style="margin-top: 80px"><button id=account>Account</button></p>
		<table style="margin-top: 80px"><tr><td><a href=#f>First</a><td><span><button onclick="hit('first')">Edit</button></span>
		<tr><td><a href=#g>Second</a><td><span><button onclick="hit('second')">Edit</button></span></table><button onclick="hit('done')">Done</button>
		<script>account.onmouseenter = () => setTimeout(() => window.menu || document.body.insertAdjacentHTML("beforeend",
			"<div id=menu style='position: absolute; left: 8px; top: " + account.getBoundingClientRect().bottom + "px'><button onclick='hit(1); menu.remove()'>Sign out</button></div>"), 30)</script>`)
	p.pointsAt("text=Home", 0.5, 0.5)
	p.pointsAt("text=Shop", 0.5, 0.5)
	p.pointsAt("text=Tools", 0.5, 0.5)
	p.goesTo("text=Saws")
	p.awaitsHit(site, "saws")
	p.pointsAt("#account", 0.5, 0.5)
	p.goesTo("text=Sign out")
	p.awaitsHit(site, "1")
	p.pointsAt("text=First", 0.5, 0.5)
	p.pointsAt("text=Second", 0.5, 0.5)
	p.goesTo("td button >> nth=1")
	p.awaitsHit(site, "second")
	p.pointsAt("text=First", 0.5, 0.5)
	p.goesTo("text=Done")
	_, verbs := p.replays(site, "saws", "1", "second", "done")
	expectVerbs(t, verbs, "goto hover hover click hover click hover click click")
}

func TestDragsByTheBrowserAndByScript(t *testing.T) {
	p, site := recordPage(t, `<p>Words to select by accident</p><div id=card draggable=true style="width: 80px">Card</div>
		<div id=bin style="height: 60px" ondragover="return false" ondrop="hit('dropped')">Bin</div>
		<ul id=list style="user-select: none"><li>One<li>Two<li>Three<li>Four</ul>
		<div class=tool style="cursor: pointer; padding-left: 50px; width: 50px; user-select: none" onpointerdown="hit('tool ' + event.clientX)"><div>Pen</div></div>
		<div id=track style="position: relative; width: 400px; height: 20px; user-select: none">
			<div id=knob role=slider aria-label=Volume aria-valuenow=0 style="position: absolute; width: 20px; height: 20px"></div></div>
		<input type=range max=10 value=5 style="width: 300px" onchange="hit('range ' + value)">
		<script>
		let held;
		onpointerdown = (event) => (held = event.target.closest("li, #knob"));
		onpointermove = ({clientX, target}) => {
			if (held === knob) { knob.ariaValueNow = Math.round((clientX - 8) / 40); knob.style.left = clientX - 18 + "px" }
			else if (held && target !== held && target.matches("li")) target.after(held);
		};
		onpointerup = () => { if (held) hit(held === knob ? "volume " + knob.ariaValueNow : list.innerText.replaceAll("\n", " ")); held = null };
		</script>`)
	p.drags("p", "p", 0.01)
	p.drags("#card", "#bin", 0.1)
	p.drags("text=One", "text=Three", 0.5)
	p.drags(".tool", "#bin", 0.5)
	p.drags("#knob", "#track", 0.7)
	p.drags("input", "input", 0.99)
	_, verbs := p.replays(site, "dropped", "Two Three One Four", "tool 58", "volume 7", "range 10")
	expectVerbs(t, verbs, "goto drag drag drag drag assert fill")
}

func TestAScrollIsAStepWhereAListDrawsItsRowsForIt(t *testing.T) {
	p, site := recordPage(t, `<div id=plain style="height: 60px; overflow: auto"><button style="margin: 200px 0" onclick="hit('plain')">Far</button></div>
		<div id=list style="height: 100px; overflow: auto"><div id=rows style="position: relative; height: 100000px"></div></div>
		<script>(list.onscroll = () => {
			const first = Math.floor(list.scrollTop / 20);
			rows.innerHTML = [0, 1, 2, 3, 4, 5].map((i) => "<button onclick='hit(innerText)' style='position: absolute; top: " + (first + i) * 20 + "px'>Row " + (first + i) + "</button>").join("");
		})()</script>`)
	p.pointsAt("#plain", 0.5, 0.5)
	p.does(p.Mouse().Wheel(0, 180))
	must(p.WaitForFunction("plain.scrollTop === 180", nil))
	p.goesTo("text=Far")
	p.awaitsHit(site, "plain")
	p.pointsAt("#list", 0.5, 0.5)
	p.does(p.Mouse().Wheel(0, 50000), p.Mouse().Wheel(0, -10000))
	p.goesTo("text=Row 2002")
	_, verbs := p.replays(site, "plain", "Row 2002")
	expectVerbs(t, verbs, "goto click scroll click")
}

func TestUploadsReplayFromCopiesOfTheirFiles(t *testing.T) {
	p, site := recordPage(t, `<label>Scan <input type=file onchange="read(this)"></label>
		<button onclick="Object.assign(document.createElement('input'), {type: 'file', onchange() { read(this) }}).click()">Attach</button>
		<script>const read = async ({files: [file]}) => hit(file.name + " " + new Uint8Array(await file.arrayBuffer()))</script>`)
	for opener, content := range []string{"\x00\xff", "\x07"} {
		chooser := must(p.ExpectFileChooser(func() error { return p.Locator([]string{"input", "button"}[opener]).Click() }))
		original := flowtest.NewProject(t, nil).Write("a ${{ b }}.bin", content)
		p.does(chooser.SetFiles(original))
		p.awaitsHit(site, "a ${{ b }}.bin "+[]string{"0,255", "7"}[opener])
		p.does(os.Remove(original))
	}
	_, verbs := p.replays(site, "a ${{ b }}.bin 0,255", "a ${{ b }}.bin 7")
	expectVerbs(t, verbs, "goto upload upload")
}

func TestWhatCannotBeRecordedFailsTheFlowInItsPlace(t *testing.T) {
	p, site := recordPage(t, `<canvas width=300 height=200></canvas><button onclick="hit('signed')">Sign</button>`)
	p.pointsAt("canvas", 0.1, 0.5)
	p.does(p.Mouse().Down())
	p.pointsAt("canvas", 0.5, 0.1)
	p.pointsAt("canvas", 0.9, 0.5)
	p.does(p.Mouse().Up())
	p.goesTo("button")
	p.awaitsHit(site, "signed")
	if missing := p.stop().Missing; !slices.Equal(missing, []string{"a drawing by hand"}) {
		t.Errorf("missing: %q", missing)
	}
	p.project.Run(p.project.Read("flow.yaml")).Fails("TODO: a drawing by hand was not recorded")
	site.ExpectHits(t, "signed")
}

func TestAReplayWaitsForTheServerWhereThePersonDid(t *testing.T) {
	p, site := recordPage(t, `<p id=state>old</p><button onclick="send('sorted')">Sort</button><button onclick="hit(state.innerText)">Export</button>
		<button onclick="send('<button onclick=hit(1)>Confirm</button>')">Close</button>
		<button onclick="setTimeout(() => panel.remove(), 250)">Done</button><p id=panel>Editing</p>
		<script>const send = async (html) => { await (await fetch("/slow", {method: "POST"})).text(); state.innerHTML = html };
		onkeydown = ({key}) => key === "F2" && hit(window.panel ? "too soon" : "deployed")</script>`)
	site.Handle("/slow", func(http.ResponseWriter, *http.Request) { time.Sleep(600 * time.Millisecond) })
	p.goesTo("text=Done")
	p.does(p.Locator("#panel").WaitFor(playwright.LocatorWaitForOptions{State: playwright.WaitForSelectorStateDetached}))
	p.presses("F2")
	p.goesTo("text=Sort")
	p.does(p.GetByText("sorted").WaitFor())
	p.goesTo("text=Export")
	p.goesTo("text=Close")
	p.goesTo("text=Confirm")
	if flow, _ := p.replays(site, "deployed", "sorted", "1"); strings.Contains(flow, "Close button}\n  - wait") {
		t.Error("a step that waits for its own element got a wait too")
	}
}

func TestBlocksThatAKeyAddsAreToldApart(t *testing.T) {
	p, site := recordPage(t, `<main class=with-toolbar style="height: 300px"><div id=blocks><p contenteditable role=textbox aria-label=Paragraph></p></div>
		<button onclick="hit([...blocks.children].map((block) => block.innerText))">Save</button></main>
		<script>onkeydown = ({key, target}) => key !== "Enter" || (blocks.appendChild(target.cloneNode()).focus(), false)</script>`)
	p.goesTo("p")
	p.presses("a", "Enter", "b")
	p.goesTo("button")
	if _, verbs := p.replays(site, "a,b"); !strings.HasSuffix(verbs, "assert assert click") {
		t.Errorf("the steps are %q, want a check of each block before the click", verbs)
	}
}

func TestAReplayLeavesAHoverMenuThatLiesOverTheNextTarget(t *testing.T) {
	p, site := recordPage(t, `<style>ul {display: none; position: absolute; margin: 0; height: 90px; background: white} nav:hover ul {display: block}</style>
		<h1>Orders</h1><nav style="width: 100px"><button>Filter</button><ul><li><button onclick="hit('paid')">Paid</button></ul></nav>
		<p><button onclick="hit('go')">Go</button></p><div id=chart style="position: absolute; left: 300px; top: 0; width: 200px; height: 150px"></div>
		<script>const load = () => document.body.insertAdjacentHTML("beforeend", "<button style='position: absolute; left: 505px; top: 20px' onclick=hit(1)>Late</button>")</script>`)
	// What loads beside the pointer needs no hover.
	p.pointsAt("#chart", 0.5, 0.5)
	must(p.Evaluate("load()"))
	p.goesTo("text=Late")
	p.awaits("name: Late")
	site.Set("/", strings.Replace(must(must(p.Request().Get(site.URL)).Text()), `</button>")`, `</button>"); load()`, 1))
	p.pointsAt("text=Filter", 0.5, 0.5)
	p.goesTo("text=Paid")
	p.awaitsHit(site, "paid")
	p.pointsAt("h1", 0.9, 0.5)
	p.goesTo("text=Go")
	_, verbs := p.replays(site, "1", "paid", "go")
	expectVerbs(t, verbs, "goto click hover click hover click")
}

func TestCodeIsCheckedBeforeItIsSent(t *testing.T) {
	// Like many editors, this one takes keys in a hidden textarea, and Enter takes a suggestion if one is ready.
	p, site := recordPage(t, `<div role=toolbar><button onclick="send()">Run</button></div>
		<div id=code style="height: 100px" onclick="keys.focus()"><textarea id=keys style="position: absolute; opacity: 0; width: 1px; height: 1px"></textarea><div id=lines></div></div>
		<script>const suggests = "";
		const draw = () => (lines.innerHTML = keys.value.split("\n").map((line) => "<div class=ace_line>" + line + "</div>").join(""));
		const send = () => { hit(keys.value.replace("\n", "/")); keys.value = ""; draw() };
		keys.oninput = draw;
		keys.onkeydown = ({key, ctrlKey}) => key !== "Enter" || (ctrlKey ? (send(), false) : keys.value !== suggests || (keys.value += "ggested", false));
		</script>`)
	p.goesTo("#code")
	p.presses("a", "Enter", "b", "Control+Enter", "c", "Enter", "d")
	p.goesTo("text=Run")
	flow, _ := p.replays(site, "a/b", "c/d")

	html := must(must(p.Request().Get(site.URL)).Text())
	p.project.Options.Timeout = shortWait
	for _, word := range []string{"a", "c"} {
		site.Set("/", strings.Replace(html, `suggests = ""`, `suggests = "`+word+`"`, 1))
		p.project.Run(flow).Fails(word + "ggested")
	}
	site.ExpectHits(t, "a/b", "c/d", "a/b", "c/d", "a/b")
}

func TestEnterInATextAreaIsAStepUnlessItOnlyBreaksTheLine(t *testing.T) {
	// Like a grid's cell, the first saves on Enter without cancelling it, and closes afterwards.
	p, site := recordPage(t, `<label>Cell <textarea id=cell onkeydown="if (event.key === 'Enter') hit(value)" onkeyup="hidden = event.key === 'Enter'"></textarea></label>
		<label>Note <textarea id=note></textarea></label><button onclick="hit(note.value.replaceAll('\n', '/'))">Save</button>`)
	p.types("#cell", "99\n")
	p.awaitsHit(site, "99")
	p.does(p.Locator("#cell").WaitFor(playwright.LocatorWaitForOptions{State: playwright.WaitForSelectorStateHidden}))
	p.types("#note", "ab")
	p.presses("ArrowLeft", "Enter", "Shift+Enter", "c", "Enter")
	p.goesTo("text=Save")
	p.replays(site, "99", "a//c/b")
}

func TestTheLinesOfATextAreOneStep(t *testing.T) {
	p, _ := recordPage(t, `<label>Note <textarea></textarea></label>`)
	p.types("textarea", "a\n\nb\n")
	p.stop()
	if flow := p.project.Read("flow.yaml"); !strings.Contains(flow, `value: "a\n\nb\n"`) || strings.Count(flow, "- fill") != 1 || strings.Contains(flow, "- press") {
		t.Errorf("recorded:\n%s", flow)
	}
}

func TestASubmenuOfAnApplicationsMenuBarGetsItsHover(t *testing.T) {
	// As in many desktop-like applications, the body has no height, and the menus are alike and go as the button is released.
	p, site := recordPage(t, `<style>body {margin: 0; overflow: hidden} body > * {position: absolute; top: 0} .menu {width: 100px} p {margin: 0; height: 30px}</style>
		<button style="width: 60px" onclick="show(60, '<p role=menuitem aria-haspopup=true>New</p>')">File</button>
		<script>const show = (left, items) => document.body.insertAdjacentHTML("beforeend", "<div class=menu role=menu style='left: " + left + "px'>" + items + "</div>");
		onmouseover = ({target}) => target.ariaHasPopup && !window.item && show(160, "<p id=item role=menuitem>Notebook</p>");
		onmouseup = ({target}) => target === window.item && (document.querySelectorAll(".menu").forEach((menu) => menu.remove()), hit("notebook"))</script>`)
	p.goesTo("text=File")
	p.awaits("name: File")
	p.pointsAt("text=New", 0.5, 0.5)
	p.goesTo("text=Notebook")
	_, verbs := p.replays(site, "notebook")
	expectVerbs(t, verbs, "goto click hover click")
}

func TestEditableCodeIsCheckedOnceAndBeforeItIsRun(t *testing.T) {
	// This is CodeMirror 6's markup.
	p, site := recordPage(t, `<div id=code class=cm-content role=textbox contenteditable><div class=cm-line>a</div></div>
		<script>const suggestion = "";
		code.onkeydown = ({key}) => key === "F9" ? (hit(code.innerText), false) : key !== "b" || !suggestion || (code.firstChild.append(suggestion), false)</script>`)
	p.goesTo("#code")
	p.presses("End", "b", "F9")
	flow, _ := p.replays(site, "ab")
	if strings.Count(flow, "assert:") != 1 {
		t.Error("the code is not checked once")
	}

	site.Set("/", strings.Replace(must(must(p.Request().Get(site.URL)).Text()), `suggestion = ""`, `suggestion = "bs"`, 1))
	p.project.Options.Timeout = shortWait
	p.project.Run(flow).Fails("abs")
	site.ExpectHits(t, "ab", "ab")
}

func TestFormattingByStyleAndWithNoKeyIsChecked(t *testing.T) {
	p, site := recordPage(t, `<div role=toolbar><button onmousedown="return false" onclick="document.execCommand('bold')">Bold</button></div>
		<div id=text role=textbox contenteditable>Pay now</div><button onclick="hit(text.children.length)">Save</button>
		<script>document.execCommand("styleWithCSS", false, true)</script>`)
	p.does(p.Locator("#text").Click(playwright.LocatorClickOptions{ClickCount: new(2), Position: &playwright.Position{X: 8, Y: 8}}))
	p.goesTo("text=Bold")
	p.does(p.Locator("#text span").WaitFor())
	p.goesTo("text=Save")
	flow, _ := p.replays(site, "1")

	site.Set("/", strings.Replace(must(must(p.Request().Get(site.URL)).Text()), "'bold'", "'italic'", 1))
	p.project.Options.Timeout = shortWait
	p.project.Run(flow).Fails("texts(")
}
