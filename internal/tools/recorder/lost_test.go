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
