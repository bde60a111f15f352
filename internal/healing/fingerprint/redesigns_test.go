package fingerprint_test

import (
	"fmt"
	"strings"
	"testing"

	"github.com/rpa/rpa/internal/healing/fingerprint"
)

func wrapped(depth int, markup string) string {
	for range depth {
		markup = "<div>" + markup + "</div>"
	}
	return markup
}

// The usual ways in which a redesign changes a control, each beside a look-alike that must be refused.
func TestUsualRedesigns(t *testing.T) {
	const (
		svg     = `<svg width=9 height=9><path d="M1 1"/></svg>`
		pointer = ` style="cursor: pointer"`
		box     = ` style="display: inline-block; width: 16px; height: 16px"`
	)
	named := func(name string) string { return form(`<button it aria-label="` + name + `">` + svg + `</button>`) }
	deep := func(label, mark string) string {
		return `<div><b>` + label + `</b>` + wrapped(5, `<input `+mark+`>`) + `</div>`
	}
	floating := func(label, mark string) string {
		return `<div style="position: relative"><input ` + mark + `><label style="position: absolute; left: 4px">` + label + `</label></div>`
	}
	drawnBoxes := form(`<p><span role=checkbox` + box + `></span><label>Gift</label><span it role=checkbox` + box + `></span><label>Urgent</label>`)
	pickers := form(`<p><label>Size</label><span it class=dropdown` + pointer + `>Choose</span><label>Colour</label><span class=multiselect` + pointer + `>Choose</span>`)
	// frozen draws the checkboxes in a table of their own, beside that of the names.
	frozen := func(gap string, names ...string) string {
		boxes, cells := "", ""
		for _, name := range names {
			mark := map[bool]string{true: " it"}[name == "Bob"]
			boxes, cells = boxes+`<tr height=30><td><input type=checkbox`+mark+`>`, cells+`<tr height=30><td>`+name+`<td>Admin`
		}
		return `<h1>People</h1><div style="display: flex; gap: ` + gap + `"><div><table>` + boxes + `</table></div><div><table>` + cells + `</table></div></div>`
	}
	editor := func(before string) string {
		return `<h1>New post</h1>` + before + `<div it contenteditable style="height: 40px"></div>`
	}
	tool := func(class, attributes string) string {
		return form(`<button it class="` + class + `" ` + attributes + `>` + svg + `</button>`)
	}
	filters := func(cells string) string {
		return `<h1>People</h1><table><tr><th width=200>Name<th width=200>Age<tr>` + cells + `</table>`
	}
	pictured := func(attributes, class string) string {
		return form(`<button it ` + attributes + `><i class=` + class + `></i></button>`)
	}
	cell := func(control string) string {
		return `<h1>Order</h1><table><tr><th>Item<th>Details<tr><td>Desk<td>` + control + `</table>`
	}
	header := func(attributes, class string) string {
		return `<h1>Order</h1><table><tr><th>Price <button it ` + attributes + `><i class=` + class + `></i></button><tr><td>12</table>`
	}
	question := func(text string) string {
		return `<div role=dialog><h2>Confirm</h2><p>` + text + `</p><button>No</button><button it>Yes</button></div>`
	}
	const warning = `<div><p>This action cannot be undone.</p><button it>Delete</button></div>`
	steps := func(count int) string {
		return `<h1>Survey</h1><table>` + strings.Join([]string{
			`<tr><td>1<td><input><td><button>Next</button>`, `<tr><td>2<td><input><td><button it>Next</button>`, `<tr><td>3<td><input><td><button>Next</button>`,
		}[:count], "") + `</table>`
	}
	calendar := func(class, month string) string {
		days := ""
		for day := 1; day <= 28; day++ {
			days += map[bool]string{true: "<tr>"}[day%7 == 1] + fmt.Sprintf(`<td><button class=%s %s>%d</button>`, class, map[bool]string{true: "it"}[day == 10], day)
		}
		return `<h1>Booking</h1><div><div>` + month + `</div><table>` + days + `</table></div>`
	}
	pager := form(`<a href=#>1</a> <a it href=#>2</a> <a href=#>3</a>`)
	for name, c := range map[string]struct {
		before, after string
		heals         bool
	}{
		"a page number gains a label": {pager, form(`<button>1</button><button it aria-label="Page 2">2</button><button>3</button>`), true},
		"the arrow to that page":      {pager, form(`<button>1</button><button>3</button><button aria-label="Page 2">›</button>`), false},
		"an arrow icon gains a name":  {icon("ic-chevron-left"), named("Previous page"), true},
		"the other arrow":             {icon("ic-chevron-left"), named("Next page"), false},
		"a double arrow":              {icon("ic-angle-double-left"), named("Previous page"), false},
		"a name loses its arrow":      {button("Next »"), button("Next"), true},
		"an icon is spelled out":      {icon("ic-bars"), named("Open menu"), true},
		"its word in another name":    {icon("ic-bars"), named("Account menu"), false},
		"another icon style":          {icon("ic-funnel-outline"), icon("ic-filter-fill"), true},
		"only the style is the same":  {icon("ic-funnel-outline"), icon("ic-bell-outline"), false},
		"an icon's word as a direction": {
			form(`<button it title=Align><i class=ic-align-left></i></button>`), form(`<button title="Align left"><i class=ic-align-left></i></button>`), false},
		// The first of these is the same control, and nothing but its new name tells it from the second.
		"an arrow gains a name":       {icon("caret"), form(`<button it aria-label=Columns><i class=caret></i></button>`), false},
		"another menu with the arrow": {icon("caret"), form(`<button aria-label=Export><i class=caret></i></button>`), false},

		"a class says what it does": {
			form(`<button it class="pager-next flat"><i class=ic-skip></i></button>`), form(`<button it class=pager-next aria-label="Pagina seguente">` + svg + `</button>`), true},
		"that class on a wider action": {
			form(`<button it class=btn-delete><i class=ic-x1></i></button>`), form(`<button class=btn-delete>Delete account</button>`), false},
		"reworded, same command": {
			form(`<button it data-cmd=hiliteColor>Hilite color</button>`), form(`<button it data-cmd=hiliteColor>Highlight color</button>`), true},
		"reworded, a general command": {
			form(`<button it data-cmd=add>Add user</button>`), form(`<button data-cmd=add>Add group</button>`), false},
		"a shorter name, same address": {
			form(`<a it href=/order-detail>Order detail</a>`), form(`<a it href=/order-detail>Order</a>`), true},
		"the address is shorter too": {form(`<a it href=/order-detail>Order detail</a>`), form(`<a href=/orders>Orders</a>`), false},
		"the next numbered field":    {field("Home phone", "id=phone1"), field("Work phone", "id=phone2"), false},
		"Register in other words":    {button("Register"), button("Create an account"), true},
		"another thing to create":    {button("Register"), button("Create an invoice"), false},
		"a backup field":             {field("Email", ""), field("Backup email", ""), false},

		"two links to one address": {form(`<a it href=/plans>Plans</a>`), form(`<a it href=/plans>Plans</a> <a it href=/plans>Plans</a>`), true},
		"two links run by script":  {form(`<a it href=#>Plans</a>`), form(`<a href=#>Plans</a> <a href=#>Plans</a>`), false},
		"a wrapper is clickable too": {
			button("Filters"), form(`<div tabindex=0><span it` + pointer + `>Filters</span></div>`), true},
		"a twin in a folded menu": {button("Print"), form(`<a it href=#>Print</a><div style="height: 0; overflow: hidden"><button class=primary>Print</button></div>`), true},
		"only in a folded menu":   {button("Print"), form(`<div style="height: 0; overflow: hidden"><button class=primary>Print</button></div>`), false},
		"a twin with no role":     {form(`<button it>Archive</button><p><span` + pointer + `>Archive</span>`), form(`<p><span` + pointer + `>Archive</span>`), false},
		"a twin by a synonym": {
			form(`<a it href=#>Log in</a><a href=#>A</a><a href=#>B</a><a href=#>C</a><a href=#>D</a><a href=#>E</a><a href=#>F</a><p><button>Sign in</button>`),
			form(`<a href=#>A</a><a href=#>B</a><a href=#>C</a><a href=#>D</a><a href=#>E</a><a href=#>F</a><p><button>Sign in</button>`), false},
		"a row's icon for the toolbar's button": {
			`<h1>People</h1><button it>Delete</button><table><tr><th>Name<th>Actions<tr><td>Ann<td></table>`,
			`<h1>People</h1><table><tr><th>Name<th>Actions<tr><td>Ann<td><button><i class=ic-trash></i></button></table>`, false},
		"the card that held the button": {
			`<h1>Files</h1><div><button it>Archive</button> <small>Invoice March</small></div>`,
			`<h1>Files</h1><div` + pointer + `><span>Archive</span> <small>Invoice March</small></div>`, false},

		"fields are wrapped many times": {`<label>Town <input></label><label>Street <input it></label>`, deep("Street", "it") + deep("Town", ""), true},
		"the other wrapped field":       {deep("Town", "") + deep("Street", "it"), deep("Town", ""), false},
		"labels float over the fields":  {form(`<input placeholder=Town><input it placeholder=Street>`), form(floating("Street", "it") + floating("Town", "")), true},
		"the field after that label":    {form(`<input it placeholder=Street>`), form(`<div><label>Street</label></div>` + floating("Town", "")), false},
		"a drawn checkbox becomes real": {drawnBoxes, form(`<p><label><input type=checkbox>Gift</label><label><input it type=checkbox>Urgent</label>`), true},
		"the other drawn checkbox":      {drawnBoxes, form(`<p><label><input type=checkbox>Gift</label>`), false},
		"drawn drop-downs swap": {
			pickers, form(`<p><label>Colour</label><span class=select` + pointer + `>Choose</span><label>Size</label><span it class=select` + pointer + `>Choose</span>`), true},
		"the other drawn drop-down": {pickers, form(`<p><label>Colour</label><span class=multiselect` + pointer + `>Choose</span>`), false},
		"a loose label is tied to its box": {
			form(`<div><input type=checkbox aria-label=Urgent><label it` + pointer + `>Urgent</label></div>`), form(`<label><input it type=checkbox>Urgent</label>`), true},

		"a row with a frozen column moves": {frozen("0", "Ann", "Bob", "Cy"), frozen("0", "Bob", "Cy", "Ann"), true},
		"that row is gone":                 {frozen("0", "Ann", "Bob", "Cy"), frozen("0", "Ann", "Cy", "Di"), false},
		"two tables that stand apart":      {frozen("40px", "Ann", "Bob", "Cy"), frozen("40px", "Bob", "Cy", "Ann"), false},
		"a filter loses its placeholder":   {filters(`<td><td><input it placeholder=Filter>`), filters(`<td><td><input it>`), true},
		"that column loses its filter":     {filters(`<td><td><input it placeholder=Filter>`), filters(`<td><input><td>`), false},
		"an editor gains a toolbar":        {editor(""), editor(`<button>Paragraph</button>`), true},
		"the other of two editors":         {editor(`<div contenteditable style="height: 9px"></div>`), editor(""), false},
		"an editor for something else":     {editor(`<b>Summary</b>`), editor(`<b>Private note</b>`), false},

		"an icon's word is the command": {icon("ic-bold"), tool("t", `title="Fett Ctrl+B" data-key=bold`), true},
		"another command":               {icon("ic-bold"), tool("t", `title=Kursiv data-key=italic`), false},
		"a font icon is drawn": {
			form(`<button it class="head-maximize flat"><i class=ic-window></i></button>`), tool("round pane-maximize", ""), true},
		"a drawing with another job": {
			form(`<button it class="head-maximize flat"><i class=ic-window></i></button>`), tool("round pane-maximize-all", ""), false},
		"an icon for another format": {form(`<button it class=export-pdf><i class=ic-paper></i></button>`), tool("export-csv", ""), false},
		"Close is translated":        {tool("pane-close", "title=Close"), tool("pane-close", "title=Sluiten"), true},
		"Close now does more":        {tool("pane-close", "title=Close"), tool("pane-close", `title="Discard draft"`), false},
		"Delete gets a new title":    {tool("btn-delete", "title=Delete"), tool("btn-delete", `title="Empty folder"`), false},
		"a second pager elsewhere": {
			`<h1>Orders</h1><p><a href=#>1</a> <a href=#>2</a> <a href=#>3</a> of twelve pages <button it>Next</button>`,
			`<h1>Orders</h1><p>Tip of the day, and more <button>Next</button><p><a href=#>1</a> <a href=#>2</a> <a href=#>3</a> of twelve pages <button it>Next</button>`, true},

		"a header for a tab of that name": {
			`<h1>Costs</h1><nav><a it href=#>Claims</a> <a href=#>Reports</a></nav>`,
			`<h1>Costs</h1><nav><a href=#>Reports</a></nav><table><tr><th aria-sort=none>Claims<th>Sum<tr><td>Taxi<td>12</table>`, false},
		"the only row's button for the toolbar's": {
			`<h1>People</h1><button it>Delete</button><table><tr><th>Name<th>Actions<tr><td>Ann<td></table>`,
			`<h1>People</h1><table><tr><th>Name<th>Actions<tr><td>Ann<td><button>Delete</button></table>`, false},
		"Right is no alignment": {named("Right"), icon("ic-align-right"), false},
		"a page's label is reworded": {
			form(`<a it href=# aria-label="Page 2">2</a>`), form(`<button it aria-label="Go to page 2">2</button>`), true},
		"a caption is tied to its field": {
			form(`<p><b>Street</b><input it placeholder="Street and number">`), form(`<label>Street <input it placeholder="Street and number"></label>`), true},
		"a header gains a button": {
			`<h1>Costs</h1><table><tr><th it aria-sort=none>Sum<th>Day</table>`,
			`<h1>Costs</h1><table><tr><th it aria-sort=none>Sum <button aria-label="Sum: open the column's menu"></button><th>Day</table>`, true},
		"a day of the same month": {calendar("a", "March 2026"), calendar("b", "<b>March</b> <b>2026</b>"), true},
		"a day of another month":  {calendar("a", "March 2026"), calendar("b", "<b>April</b> <b>2026</b>"), false},
		"a day of another year":   {calendar("a", "March 2026"), calendar("a", "March 2027"), false},
		"the end for the start":   {field("Date", "name=start"), field("Date", "name=end"), false},
		"the label of a field that is gone": {
			form(`<div><input it id=town><label for=town>Town</label></div><div><p><input><select hidden id=c></select></p><label for=c>Course</label></div>`),
			form(`<div><label for=town>Town</label></div><div><p><input><select hidden id=c></select></p><label for=c>Course</label></div>`), false},
		"Time is no cross":        {button("Time"), button("Close"), false},
		"a Bar is no menu":        {button("Bar"), button("Menu"), false},
		"a name loses its space":  {button("Full screen"), button("Fullscreen"), true},
		"a number loses its dash": {button("Room 1-12"), button("Room 112"), false},
		"Bold in other words":     {pictured("title=Bold", "ic-bold"), pictured("title=Fett", "bi-type-bold"), true},
		"a plus in other words": {
			form(`<button it title=Person><i class=ic-plus></i></button>`), form(`<button title=Gruppe><i class=ic-plus></i></button>`), false},
		"an overlay gains the role of a dialog": {
			`<div><p>Photo 2 of the old town</p><button it>Close</button></div>`, `<div role=dialog><p>Photo 2 of the old town</p><button it>Close</button></div>`, true},
		"a header for its checkbox": {
			`<h1>Tickets</h1><table><tr><th><th it` + pointer + `>Ticket</table>`, `<h1>Tickets</h1><table><tr><th><input type=checkbox><th>Ticket</table>`, false},

		"a class that only places it":      {pictured("class=pull-right", "ic-star"), tool("pull-right", "title=Share"), false},
		"a class on another picture":       {pictured("class=btn-add", "ic-user"), pictured("class=btn-add", "ic-tag"), false},
		"a class that closes other things": {pictured("class=close-ticket", "ic-lock"), tool("close-panel", ""), false},
		"a label that closes more":         {pictured("class=banner-close", "ic-x"), tool("account-close", `aria-label="Close account"`), false},
		"a filter's Clear":                 {header("class=filter", "ic-funnel"), header(`class=filter aria-label="Clear filter"`, "ic-x"), false},
		"a filter for a sort":              {header("class=sort-filter", "ic-sort"), header("class=sort-filter", "ic-funnel"), false},
		"an arrow with another job":        {pictured("class=tool title=Previous", "ic-chevron-left"), pictured(`class=tool title="Toggle sidebar"`, "ic-chevron-left"), false},
		"an arrow in another script":       {pictured("class=tool title=Previous", "ic-chevron-left"), pictured("class=tool title=Пред", "ic-chevron-left"), true},
		"a camera with another job":        {pictured(`title="Watch recording"`, "ic-video"), pictured(`title="Call customer"`, "ic-video"), false},
		"an icon is struck through":        {icon("ic-bell"), icon("ic-bell-slash"), false},
		"an icon's word in another icon":   {icon("ic-ellipsis"), icon("ic-comment-dots"), false},
		"a bin that is emptied":            {icon("ic-trash"), pictured(`title="Empty trash"`, "ic-trash-empty"), false},
		"a clock for a cross":              {icon("ic-close"), icon("ic-time"), false},
		"an icon's word as data":           {icon("ic-user"), form(`<button data-type=user>Ban</button>`), false},
		"a grade loses its minus":          {button("A-"), button("A"), false},

		"another field in the cell":    {cell(`<input it name=qty placeholder=Quantity>`), cell(`<input name=discount>`), false},
		"an editor with another id":    {`<h1>Ticket</h1><div it id=public-reply contenteditable>.</div>`, `<h1>Ticket</h1><div id=internal-note contenteditable>.</div>`, false},
		"a chat box for the editor":    {editor(""), `<h1>New post</h1><p>Posting is closed.</p><div contenteditable aria-label="Ask the assistant">.</div>`, false},
		"a dialog's warning elsewhere": {`<div role=dialog><h2>Delete comment</h2>` + warning + `</div>`, `<h2>Danger zone</h2>` + warning, false},
		"Yes to another question":      {question("Send the invoice to Ann?"), question("Delete all your drafts?"), false},
		"Yes to a reworded question":   {question("Send the invoice to Ann?"), question("Really send Ann this invoice?"), true},
		"Change for another setting": {
			`<h1>Settings</h1><div><b>Email</b> <button it>Change</button></div>`, `<h1>Settings</h1><div><b>Password</b> <button>Change</button></div>`, false},
		"another setting's switch": {
			`<h1>Settings</h1><div><span>Email alerts</span><input it type=checkbox></div>`, `<h1>Settings</h1><div><span>Public profile</span><input type=checkbox></div>`, false},
		"a page size for a page":     {form(`<button it title="Page 10">10</button>`), form(`<button title="10 rows per page">10</button>`), false},
		"a page size in the address": {form(`<a it href="?page=10">10</a>`), form(`<a href="?size=10">10</a>`), false},
		"Next in a renumbered row":   {steps(3), steps(2), false},
		"Download in another column": {
			`<h1>Order</h1><table><tr><th>Item<th>Invoice<th>Contract<tr><td>Desk<td><a it href=#>Download</a><td></table>`,
			`<h1>Order</h1><table><tr><th>Item<th>Invoice<th>Contract<tr><td>Desk<td><td><a href=#>Download</a></table>`, false},
		"a row's icon with the toolbar's name": {
			`<h1>People</h1><button it name=delete>Delete</button><table><tr><th>Name<th>Actions<tr><td>Ann<td></table>`,
			`<h1>People</h1><table><tr><th>Name<th>Actions<tr><td>Ann<td><button name=delete><i class=ic-trash></i></button></table>`, false},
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
