package locate_test

import (
	"fmt"
	"regexp"
	"strings"
	"testing"
	"time"

	"github.com/rpa/rpa/pkg/result"
)

func invoice(iconID string) string {
	icon := `<span id=` + iconID + ` class=icon-trash style="display:inline-block;width:16px;height:16px" ></span>`
	if iconID == "" {
		icon = ""
	}
	return `<div style="cursor:pointer" onclick="hit(event.target === this ? 'card' : 'icon')">Invoice March ` + icon + `</div>`
}

// asVersion1 replaces the lock's only fingerprint with one that the first release wrote.
func (a *app) asVersion1(element string) {
	a.t.Helper()
	lock := regexp.MustCompile(`(?s)\n {8}(heals|fingerprint):.*`).ReplaceAllString(a.lock(), "\n        "+element+"\n")
	a.Write("flow.yaml.lock", strings.Replace(lock, "version: 2", "version: 1", 1))
}

func TestAHealNeverLandsOnWhatHeldTheElement(t *testing.T) {
	t.Parallel()
	a := newApp(t, invoice("del"), `click: "#del"`).learned()
	a.becomes(invoice("")).run().Fails("local:")
	a.saw()
	a.becomes(invoice("remove")).passesBy(result.ByLocal)
	a.saw("icon")

	const card = "fingerprint: {role: element, name: Invoice March, tag: div, icon: trash, at: [720, 18]}"
	a.asVersion1(card)
	a.run().Fails("a part of")
	a.becomes(invoice("")).run().Fails("a part of")
	a.asVersion1("heals: {base_url: {to: {text: Invoice March}, by: local, " + card + "}}\n        " + card)
	a.run().Fails("lock:", "a part of")
	a.saw()
}

func TestAVersion1LockGainsNewFingerprints(t *testing.T) {
	t.Parallel()
	const save = "fingerprint: {role: button, name: Save, tag: button, id: save, at: [30, 120]}"
	a := newApp(t, settings("save"), `click: "#save"`).learned()
	current := a.lock()
	a.asVersion1(save)
	if a.learned().lock() != current {
		t.Errorf("got\n%s\nwant\n%s", a.lock(), current)
	}

	a.asVersion1("heals: {base_url: {to: {role: button, name: Save}, by: local, " + save + "}}\n        " + save)
	a.becomes(settings("store")).replays()
	a.passesBy(result.ByLock)
	if !strings.Contains(a.lock(), "neighbours:") {
		t.Errorf("the heal's fingerprint is as it was:\n%s", a.lock())
	}
}

func TestAPageOf50000ElementsHeals(t *testing.T) {
	t.Parallel()
	page := func(id string) string {
		var html strings.Builder
		html.WriteString("<h1>Orders</h1><table style='table-layout:fixed;width:900px'>")
		for n := range 5000 {
			fmt.Fprintf(&html, `<tr><td>PO-%d<td>Ann Lee<td>Oslo<td>Open<td>12.50<td><b>Express</b><td><button id=%s%[1]d onclick="hit('%[1]d')">Cancel</button>`, 1000+n, id)
		}
		return html.String() + "</table>"
	}
	a := newApp(t, page("a"), `{click: "#a1003", timeout: 2s}`)
	a.Options.Timeout = time.Minute
	a.learned().becomes(page("b")).passesBy(result.ByLocal)
	a.saw("1003")
}

// A shortcut keeps large pages quick by skipping the search for the labels of a button that has none.
func TestAButtonIsStillNamedByItsLabel(t *testing.T) {
	t.Parallel()
	const page = `<label for=b>Outer</label><button id=b onclick="hit('for')"></button><label>Around <button onclick="hit('around')"></button></label>
		<button id=c onclick="hit(this.labels instanceof NodeList ? 'untouched' : 'changed')">Plain</button>`
	a := newApp(t, page, "click: {role: button, name: Outer}", "click: {role: button, name: Around}", "click: {role: button, name: Plain}")
	a.run().Passes()
	a.saw("for", "around", "untouched")
}
