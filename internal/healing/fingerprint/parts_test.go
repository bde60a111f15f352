package fingerprint_test

import (
	"strings"
	"testing"

	"github.com/rpa/rpa/internal/healing/fingerprint"
	"github.com/rpa/rpa/internal/lang/target"
)

const iconSize = `<style>i, .icon { display: inline-block; width: 16px; height: 16px }</style><h1>Files</h1>`

func TestAHealGoesToThePartAndNeverToItsHolder(t *testing.T) {
	for name, c := range map[string]struct{ holder, part string }{
		"an icon in a card":       {`<div style="cursor: pointer">Invoice March @</div>`, `<span it id=old class="icon icon-trash"></span>`},
		"an icon with no class":   {`<div onclick="">Invoice March @</div>`, `<i it id=old></i>`},
		"a word in a card":        {`<div style="cursor: pointer">Invoice March @</div>`, `<span it id=old>Archive</span>`},
		"a cell of a row":         {`<table><tr onclick=""><td>Invoice March<td>@</table>`, `<span it id=old>Remind</span>`},
		"the × of a tab":          {`<div role=tab>Orders @</div>`, `<span it id=old>×</span>`},
		"the × of a chip":         {`<button>Oslo @</button>`, `<i it id=old class=ic-close></i>`},
		"a split button's arrow":  {`<button>Save @</button>`, `<i it id=old class=caret></i>`},
		"an icon in a link":       {`<a href=#>Report 2024 @</a>`, `<i it id=old title=Unpin></i>`},
		"one of two icons":        {`<div style="cursor: pointer"><i class=ic-star></i> @</div>`, `<i it id=old class=ic-trash></i>`},
		"an icon on a picture":    {`<div style="cursor: pointer; width: 200px; height: 200px">@</div>`, `<i it id=old class=ic-close></i>`},
		"a label's help icon":     {`<label><input type=checkbox> Insure it @</label>`, `<i it id=old class=ic-question></i>`},
		"a label's terms":         {`<label><input type=checkbox> I accept the @</label>`, `<span it id=old>terms</span>`},
		"a drawn icon in an item": {`<ul><li role=option>Oslo @</ul>`, `<svg it id=old width=9 height=9><path d="M0 0L9 9"/></svg>`},
	} {
		t.Run(name, func(t *testing.T) {
			with := func(part string) string { return iconSize + strings.Replace(c.holder, "@", part, 1) }
			f := take(t, with(c.part))
			if choice := f.Choose(list(t, with("")), fingerprint.Run{}); choice.Healed {
				t.Errorf("with the part gone: %+v", choice)
			}
			if name == "an icon with no class" {
				return // Nothing but its id said what it was.
			}
			controls := list(t, with(strings.Replace(c.part, "id=old", "id=fresh", 1)))
			if choice := f.Choose(controls, fingerprint.Run{}); !choice.Healed || !controls[choice.Index].Part {
				t.Errorf("with another id: %+v", choice)
			}
		})
	}
}

func TestAPartIsNotConfusedWithOthers(t *testing.T) {
	card := func(title, part string) string {
		return `<div style="cursor: pointer">` + title + ` ` + part + `</div>`
	}
	const trash, marked = `<i class=ic-trash></i>`, `<i it class=ic-trash></i>`
	for name, pages := range map[string][2]string{
		"the next card's":          {card("Invoice March", marked) + card("Invoice April", trash), card("Invoice March", "") + card("Invoice April", trash)},
		"the only card is another": {card("Invoice March", marked), card("Invoice April", trash)},
		"a button became a part":   {card("Invoice March", `<button it>`+trash+`</button>`), card("Invoice March", trash)},
		"the card for its button":  {`<div it style="cursor: pointer">Invoice March ` + trash + `</div>`, `<div>Invoice March <button>` + trash + `</button></div>`},
	} {
		if choice := take(t, iconSize+pages[0]).Choose(list(t, iconSize+pages[1]), fingerprint.Run{}); choice.Healed {
			t.Errorf("%s: %+v", name, choice)
		}
	}
	f := take(t, iconSize+card("Invoice March", marked))
	pointed := describe(t, fingerprint.DescribeScript, iconSize+`<div it style="cursor: pointer">Invoice March</div>`)
	wantReason(t, fingerprint.CheckPointed(&f, nil, pointed, fingerprint.Run{}), "only held")
}

func TestAnIconThatRepeatsItsButtonStandsForIt(t *testing.T) {
	f := take(t, iconSize+form(`<button><i it class=ic-trash></i> Delete</button>`))
	controls := list(t, iconSize+form(`<button it>Delete</button>`))
	if choice := f.Choose(controls, fingerprint.Run{}); !choice.Healed || !isIt(t, controls[choice.Index]) {
		t.Errorf("got %+v", choice)
	}
}

func TestAVersion1FingerprintMayBeOfAPartsHolder(t *testing.T) {
	card := fingerprint.Fingerprint{Role: "element", Tag: "div", Name: "Invoice March", Icon: "trash", ID: "invoice", Class: "card"}
	split := fingerprint.Fingerprint{Role: "button", Tag: "button", Name: "Save", Icon: "caret", ID: "save", Class: "btn"}
	link := fingerprint.Fingerprint{Role: "link", Tag: "a", Name: "Dashboard", Icon: "gauge"}
	box := fingerprint.Fingerprint{Role: "checkbox", Tag: "input", Type: "checkbox", Name: "Insure it", ID: "insure"}
	for _, c := range []struct {
		f        fingerprint.Fingerprint
		selector string
		refused  bool
	}{
		{card, "#del", true},
		{card, "#x7", true},
		{card, "#invoice-march-del", true},
		{card, ".card > span", true},
		{card, ".card .icon-trash >> nth=0", true},
		{card, `//div[@class="card"]/span[2]`, true},
		{card, ".card > :nth-child(2)", true},
		{card, "#invoice", false},
		{card, "div.card:has(.icon-trash)", false},
		{card, ".card .title", false},
		{card, "text=Invoice March", false},
		{split, "#save .caret", true},
		{split, "#save i", true},
		{split, "#save", false},
		{split, "form button[type=submit]", false},
		{split, "text=Save", false},
		{box, "#insure", false},
		{box, "label.extras", false},
		{box, "#insure-label", false},
		{box, ".fancy-checkbox", false},
		{box, "text=Insure it", false},
		{box, ".rating-item", false},
		{box, ".item-pin", true},
		{box, "#why", true},
		{box, "label i", true},
		{box, ".checkbox-help", true},
		{link, `#menu [href="index.html"]`, false},
		{link, `#menu [href="index.html"] .pin`, true},
	} {
		now := fingerprint.Control{Role: c.f.Role, Name: c.f.Name, ShowsText: true}
		if reason := c.f.CheckOutdatedPart(target.Target{Selector: c.selector}, now); (reason != "") != c.refused {
			t.Errorf("%s on %s: got %q", c.selector, c.f, reason)
		}
	}
}
