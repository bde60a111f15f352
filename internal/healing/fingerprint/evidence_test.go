package fingerprint_test

import (
	"fmt"
	"strings"
	"testing"

	"github.com/rpa/rpa/internal/healing/fingerprint"
)

func field(label, attributes string) string {
	return form(`<label>` + label + ` <input it ` + attributes + `></label>`)
}

func dialog(title, controls string) string {
	return `<div role=dialog style="position: fixed; inset: 100px"><div class=title>` + title + `</div>` + controls + `</div>`
}

// grid has a field in each cell. Rows are such as "Ann|*|", where * is the field that is meant and - is a missing one.
func grid(headers string, rows ...string) string {
	markup := `<h1>Hours</h1><table><tr><th>` + strings.ReplaceAll(headers, "|", "<th>")
	for _, row := range rows {
		cells := strings.Split(row, "|")
		markup += "<tr><td>" + cells[0]
		for _, cell := range cells[1:] {
			markup += "<td>" + map[string]string{"": "<input size=3>", "*": "<input it size=3>"}[cell]
		}
	}
	return markup + "</table>"
}

const week = "Name|Mon|Tue|Wed|Thu|Fri|Sat|Sun|Total"

// Each change is allowed with independent evidence, and refused without it.
func TestAChangeNeedsEvidence(t *testing.T) {
	page := `<h1>Your account</h1><button>Save</button>`
	seen := table("Ann|5 minutes ago", "*Bob|2 hours ago", "Cy|3 days ago")
	visits := table("Ann|09:10", "*Bob|09:20", "Cy|09:30")
	for name, c := range map[string]struct {
		before, after string
		heals         bool
	}{
		"a shortcut":                 {button("Save"), button("Save (Ctrl+S)"), true},
		"a shortcut in keys":         {button("Search"), button("Search <kbd>⌘</kbd><kbd>K</kbd>"), true},
		"a count":                    {button("Inbox"), button("Inbox <span>12</span>"), true},
		"a number that is no count":  {button("Page <span>2</span>"), button("Page <span>3</span>"), false},
		"a required mark":            {field("Email", ""), field("Email (required) *", ""), true},
		"a hint":                     {field("Email", ""), field("Email <small>We will never share it with anyone</small>", ""), true},
		"a hint in brackets":         {field("Amount", ""), field("Amount (in euros)", ""), true},
		"a second line":              {field("Address", ""), field("Address (line 2)", ""), false},
		"a repeat":                   {field("Password", ""), field("Password <small>again</small>", ""), false},
		"an object in small print":   {button("Delete"), button("Delete <small>account</small>"), false},
		"an object for Cancel":       {button("Cancel"), button("Cancel subscription"), false},
		"an object for Save":         {button("Save"), button("Save template"), false},
		"an object for Add":          {button("Add"), button("Add page"), false},
		"another object":             {button("Insert row"), button("Insert link"), false},
		"a plural":                   {button("Delete item"), button("Delete items"), false},
		"a count, same address":      {form(`<a it href=/inbox>Inbox</a>`), form(`<a it href=/inbox>Inbox 4</a>`), true},
		"a page for Next":            {button("Next"), button("Next page"), true},
		"reworded, same name":        {field("Zip", "name=zip"), field("Postal code", "name=zip"), true},
		"reworded, another name":     {field("Zip", "name=zip"), field("Postal code", "name=code"), false},
		"reworded, a generated id":   {field("Home phone", "id=input-3"), field("Work phone", "id=input-3"), false},
		"reworded, an id of no use":  {field("Company", "name=answer"), field("Salary", "name=answer"), false},
		"a button reworded, same id": {form(`<button it id=send>Send message</button>`), form(`<button it id=send>Send enquiry</button>`), true},
		"another format, same id":    {form(`<button it id=export>Export CSV</button>`), form(`<button id=export>Export PDF</button>`), false},
		"Delete account, same id":    {form(`<button it id=delete>Delete</button>`), form(`<button id=delete>Delete account</button>`), false},
		"a label that names the row": {table("Ann", "*Bob"), `<h1>People</h1><table><tr><td>Ann<td><input type=image width=16 height=16 aria-label="Delete Ann"><tr><td>Bob<td><input it type=image width=16 height=16 aria-label="Delete Bob"></table>`, true},

		"an icon gains a name": {icon("ic-bell"), form(`<button it aria-label=Notifications><svg width=9 height=9><path d="M1 1"/></svg></button>`), true},
		"a label moves to a wrapper": {
			form(`<button it aria-label=Bold>✎</button>`), form(`<span aria-label=Italic><button>&nbsp;</button></span><span aria-label=Bold><button it>&nbsp;</button></span>`), true},
		"another drop-down":        {icon("caret"), form(`<button>25 <i class=caret></i></button>`), false},
		"an icon gains an action":  {icon("ic-bell"), form(`<button aria-label="Delete notifications"><i class=ic-bell></i></button>`), false},
		"a drawing gains a name":   {drawn("M0 0L9 9"), strings.Replace(drawn("M0 0L9 9"), "it ", "it aria-label=Erase ", 1), true},
		"drawings share one frame": {drawn(`M0 0h9v9H0z"/><path d="M1 1`), drawn(`M0 0h9v9H0z"/><path d="M5 5`), false},

		"a column moves":        {grid(week, "Ann||||||||", "Bob|||*|||||"), grid("Name|Wed|Mon|Tue", "Bob|*||", "Ann|||"), true},
		"the column is gone":    {grid(week, "Ann||||||||", "Bob|||*|||||"), grid("Name|Mon|Tue|Total", "Ann|||", "Bob|||"), false},
		"its row is gone":       {grid(week, "Ann||||||||", "Bob|||*|||||"), grid(week, "Ann||||||||"), false},
		"its cell has no field": {grid(week, "Ann||||||||", "Bob|||*|||||"), grid(week, "Ann||||||||", "Bob|||-|||||"), false},
		"twins by name": {
			form(`<input placeholder=Date name=from><input it placeholder=Date name=until>`), form(`<p><input it placeholder=Date name=until><p><input placeholder=Date name=from>`), true},
		"the other twin by name": {form(`<input placeholder=Date name=from><input it placeholder=Date name=until>`), form(`<input placeholder=Date name=from>`), false},
		"twins by class": {
			form(`<button class=for-team>Invite</button><button it class=for-guest>Invite</button>`), form(`<button it class="b for-guest">Invite</button><button class="b for-team">Invite</button>`), true},
		"twins by a passing state": {
			form(`<button>Invite</button><button it class=active>Invite</button>`), form(`<button class=active>Invite</button><button>Invite</button>`), false},
		"a caption became a label": {
			`<div><b>Name</b><input it placeholder=Type></div><div><b>Phone</b><input placeholder=Type></div>`, `<label>Phone <input placeholder=Type></label>`, false},

		"a dialog on another page": {page + dialog("Rename", `<button it>Save</button>`), `<h1>Overview</h1><button>Save</button>` + dialog("Rename", `<p><a it href=#>Save</a>`), true},
		"the dialog did not open":  {`<h1>Your account</h1>` + dialog("Rename", `<button it>Save</button>`), page, false},
		"another dialog":           {dialog("Rename the file", `<button it>OK</button>`), dialog("Overwrite the file", `<button>OK</button>`), false},
		"a dialog has opened":      {`<h1>Your account</h1><button it>Save</button>`, `<h1>Your account</h1>` + dialog("Rename", `<button>Save</button>`), false},

		"an age has grown":       {seen, table("Ann|9 minutes ago", "*Bob|3 hours ago", "Cy|3 days ago"), true},
		"another name, same age": {seen, table("Ann|9 minutes ago", "Di|2 hours ago"), false},
		"all times have changed": {visits, table("Ann|14:10", "*Bob|14:20", "Cy|14:30"), true},
		"another appointment":    {visits, table("Ann|09:10", "Bob|16:00", "Cy|09:30"), false},
		"two rows of that name":  {visits, table("Ann|14:10", "Bob|14:20", "Bob|14:30"), false},
		"only the time told":     {table("Bob|5 minutes ago", "*Bob|2 hours ago"), table("Bob|9 minutes ago"), false},

		"the checkbox that was there": {
			form(`<span it role=tab>Email</span><label><input type=checkbox>Email</label>`), form(`<label><input type=checkbox>Email</label>`), false},
		"the arrow of a split button": {button("Export"), form(`<button class="dropdown-toggle-split" aria-label=Export>▾</button>`), false},
		"a tab became a radio button": {
			form(`<span role=tab>Monthly</span><span it role=tab>Yearly</span>`), form(`<label><input type=radio>Monthly</label><label><input it type=radio>Yearly</label>`), true},
	} {
		t.Run(name, func(t *testing.T) {
			f := take(t, c.before)
			controls := list(t, c.after)
			if choice := f.Choose(controls, fingerprint.Run{}); choice.Healed != c.heals || choice.Healed && !isIt(t, controls[choice.Index]) {
				t.Errorf("got %+v, want healed = %v", choice, c.heals)
			}
		})
	}
}

// BenchmarkHeal lists and scores a table whose rows have ten elements each.
func BenchmarkHeal(b *testing.B) {
	for _, elements := range []int{5_000, 50_000} {
		b.Run(fmt.Sprint(elements), func(b *testing.B) {
			page := table(append(numbered(elements/10, "%d|Ann Lee|Oslo|Open|12.50|Express"), "*77|Bob|Rome|Open|12.50|Express")...)
			f := take(b, page)
			for b.Loop() {
				if choice := f.Choose(list(b, page), fingerprint.Run{}); !choice.Healed {
					b.Fatal(choice.Reason)
				}
			}
		})
	}
}

// BenchmarkRefuseIcon scores a table with two icons in each row, from which the wanted row has gone, so that every row is a candidate.
func BenchmarkRefuseIcon(b *testing.B) {
	row := func(order int, mark string) string {
		return fmt.Sprintf(`<tr><td>PO-%d<td><button><i class=ic-pencil></i></button><td><button %s><i class=ic-trash></i></button>`, order, mark)
	}
	for _, rows := range []int{200, 2_000} {
		b.Run(fmt.Sprint(rows), func(b *testing.B) {
			var page strings.Builder
			for i := range rows {
				page.WriteString(row(1000+i, ""))
			}
			f := take(b, "<table>"+row(77, "it")+page.String())
			controls := list(b, "<table>"+page.String())
			for b.Loop() {
				if choice := f.Choose(controls, fingerprint.Run{}); choice.Healed {
					b.Fatal(choice.Reason)
				}
			}
		})
	}
}
