package recorder_test

import (
	"strings"
	"testing"
	"time"
)

// shortWait is for a step that is meant to fail.
const shortWait = 2 * time.Second

func TestTheLastReportsArriveAlthoughTheRecordingEndsAtOnce(t *testing.T) {
	p, _ := recordPage(t, `<label>Name <input></label><label>City <input></label>`)
	// The page is busy as the recording ends, so Go is still waiting for the first field's name.
	must(p.Evaluate(`document.querySelector("input").onfocus = () => setTimeout(() => { for (const end = Date.now() + 300; Date.now() < end; ); })`))
	p.presses("Tab", "A", "Tab", "B")
	p.stop()
	flow := p.project.Read("flow.yaml")
	if !strings.Contains(flow, "{label: Name, value: A,") || !strings.Contains(flow, "{label: City, value: B,") {
		t.Errorf("recorded:\n%s", flow)
	}
}

func TestNoReportIsLostWhileThePageHasAlteredJSON(t *testing.T) {
	// Prototype gives arrays this method, and some pages remove it for a time.
	p, site := recordPage(t, `<button onmouseenter="Array.prototype.toJSON = () => '[]'" onclick="hit('first')">First</button>
		<button onmouseenter="delete Array.prototype.toJSON" onclick="hit('second')">Second</button>`)
	p.does(p.Mouse().Click(20, 18))
	p.awaitsHit(site, "first")
	p.does(p.Mouse().Click(80, 18))
	p.replays(site, "first", "second")
}

func TestAnElementIsNotNamedByWhatTheActionMadeOfIt(t *testing.T) {
	p, site := recordPage(t, `<button style="width: 90px" onpointerdown="hit(this.innerText); this.innerText = 'Stop'">Start</button>
		<div id=code style="height: 100px" onclick="keys.focus()"><textarea id=keys style="position: absolute; opacity: 0">a</textarea><div id=line class=ace_line>a</div></div>
		<script>keys.oninput = () => (line.innerText = keys.value);
		keys.onkeydown = ({key}) => key !== "F9" || (hit(keys.value), (line.innerText = keys.value = "next"), false)</script>`)
	// A touch, like this click, comes with no pause in which to name its element.
	p.does(p.Mouse().Click(50, 18))
	p.awaitsHit(site, "Start")
	p.goesTo("#code")
	p.does(p.Locator("#keys:focus").WaitFor())
	p.presses("End", "b", "F9")
	if flow, _ := p.replays(site, "Start", "ab"); !strings.Contains(flow, `within: "#code"}) == ["ab"]`) {
		t.Error("the code is not checked in the editor, whatever that holds")
	}
}

func TestAKeyReachesAFieldWhoseWordsTheTypingHasRemoved(t *testing.T) {
	p, site := recordPage(t, `<ul><li><span>Pick a day</span><input><li><span>Pick a city</span><input></ul>
		<script>oninput = ({target}) => (target.previousSibling.innerText = "");
		onkeydown = ({key, target}) => key !== "Enter" || hit(target.value)</script>`)
	p.goesTo("input >> nth=1")
	p.awaits("has_text: Pick a city")
	p.presses("L", "Enter")
	p.replays(site, "L")
}
