package fingerprint_test

import (
	"slices"
	"strings"
	"testing"

	"github.com/rpa/rpa/internal/healing/fingerprint"
)

func button(name string) string {
	return form(`<button it id=main class=primary>` + name + `</button>`)
}

func icon(class string) string { return form(`<button it><i class="` + class + `"></i></button>`) }

func drawn(path string) string {
	return form(`<button it class=round><svg width=9 height=9><path d="` + path + `"/></svg></button>`)
}

func TestChooseHeals(t *testing.T) {
	people := table("Ann|Admin", "*Bob|Admin", "Cy|Guest")
	for name, pages := range map[string][2]string{
		"new id and class":    {button("Save"), form(`<div><button it class=x1>Save</button></div><button>Cancel</button>`)},
		"a link for a button": {button("Save"), form(`<a it href=#>SAVE</a>`)},
		"a div with no role":  {button("Save"), form(`<div it style="cursor: pointer"><span>Save</span></div>`)},
		"a shadow root":       {button("Save"), form(`<x-b><template shadowrootmode=open><button it><slot></slot></button></template>Save</x-b>`)},
		"a synonym":           {button("Log in"), button("Sign in")},
		"padding":             {button("Save"), button("Save changes")},
		"a shorter name":      {button("Sort contents"), button("Sort")},
		"a login page written anew": {
			`<h2>Login</h2><form id=f><label>User name <input></label><label>Password <input type=password></label><input it type=submit value=Login></form>`,
			`<main style="margin: 400px"><h1>Welcome back</h1><div><label for=u>Username</label><input id=u></div>
			<div><label for=p>Password</label><input id=p type=password></div><a href=#>Forgot your password?</a><div><button it>Log in</button></div></main>`},
		"another count":       {button("Inbox (3)"), button("Inbox (12)")},
		"text became an icon": {button("Delete"), icon("ic ic-trash")},
		"another icon set":    {icon("aa aa-trash-o"), icon("bb-trash")},
		"the same drawing":    {drawn("M0 0L9 9"), drawn("M0 0L9 9") + `<button><svg width=9 height=9><path d="M1 1"/></svg></button>`},
		"a placeholder became a label": {
			form(`<input it placeholder=Email><input placeholder=Phone>`), form(`<label>Phone <input></label><label>E-mail address <input it></label>`)},
		"a label hides its checkbox": {
			form(`<label><input it type=checkbox> Remember me</label>`), form(`<input id=r type=checkbox hidden><label it for=r>Remember me</label>`)},
		"fields with only text beside them": {
			`<table><tr><td>User<td><input><tr><td>Branch<td><input it></table>`, `<div>Branch</div><input it><div>User</div><input>`},
		"rows in another order": {people, table("*Bob|Admin", "Cy|Guest", "Ann|Admin")},
		"a new column":          {people, table("Ann|Admin|Oslo", "*Bob|Admin|Rome", "Cy|Guest|Oslo")},
		"a table became cards":  {people, cards("Cy|Guest", "Ann|Admin", "*Bob|Admin")},
		"the other rows went":   {people, table("*Bob|Admin")},
		"a row of a long table": {
			table(slices.Insert(numbered(5000, "%d|Open"), 2500, "*77|Open")...), table(append(numbered(300, "%d|Open"), "*77|Open")...)},
		"Chinese":  {button("保存设置"), form(`<a href=#>删除设置</a> <a it href=#>保存设置</a>`)},
		"Cyrillic": {button("Сохранить"), form(`<a href=#>Удалить</a> <a it href=#>СОХРАНИТЬ</a>`)},
		"Arabic":   {button("حفظ الملف"), form(`<a href=#>حذف الملف</a> <a it href=#>حفظ الملف</a>`)},
	} {
		t.Run(name, func(t *testing.T) {
			f := take(t, pages[0])
			controls := list(t, pages[1])
			if choice := f.Choose(controls, fingerprint.Run{}); !choice.Healed || !isIt(t, controls[choice.Index]) {
				t.Errorf("got %+v among %d controls", choice, len(controls))
			}
		})
	}
}

func TestChooseRefuses(t *testing.T) {
	people := table("Ann|Admin", "*Bob|Admin", "Cy|Guest")
	for name, c := range map[string]struct{ before, after, reason string }{
		"Delete in the place of Save":  {button("Save"), button("Delete"), "opposite"},
		"Next is gone":                 {form(`<a href=#>Previous</a> <a it href=#>Next</a>`), form(`<a href=#>Previous</a>`), "opposite"},
		"» is gone":                    {form(`<a href=#>«</a> <a it href=#>»</a>`), form(`<a href=#>«</a>`), "opposite"},
		"Delete all":                   {button("Delete"), button("Delete all"), "same things"},
		"Delete account":               {button("Delete"), button("Delete account"), "something else"},
		"Don't save":                   {button("Save"), button("Don’t save"), "opposite"},
		"Save as draft":                {button("Save as draft"), button("Save"), "something else"},
		"Unsubscribe":                  {button("Subscribe"), button("Unsubscribe"), "opposite"},
		"a rename":                     {button("Try it"), button("Execute"), "something else"},
		"Delete address":               {button("Delete"), button("Delete address"), "something else"},
		"another letter":               {button("Plan B"), button("Plan A"), "something else"},
		"other punctuation":            {button("?"), button("..."), "something else"},
		"a shorter name in a list":     {results("Ann Lee", "Bob"), results("Ann", "Bob"), "something else"},
		"another page number":          {button("Page 2"), button("Page 3"), "something else"},
		"another icon":                 {icon("ic-user"), icon("ic-bell"), "something else"},
		"an icon that gains an action": {icon("ic-user"), icon("ic-user-minus"), "something else"},
		"another drawing":              {drawn("M0 0L9 9"), drawn("M9 0L0 9"), "something else"},
		"the confirming field": {
			form(`<label>Password <input it type=password></label>`), form(`<label>Confirm password <input type=password placeholder=Password></label>`), "something else"},
		"a checkbox for a button": {button("Save"), form(`<label><input type=checkbox>Save</label>`), "nothing like"},
		"disabled":                {button("Save"), form(`<button disabled>Save</button>`), "disabled"},
		"two equally good":        {button("Save"), form(`<button>Save</button><button>Save</button>`), "about as well"},
		"one of two twins is left": {
			form(`<button it>Save</button><button>Save</button>`), form(`<button>Save</button>`), "several"},
		"a namesake on another page": {
			button("Submit"), `<div style="margin: 500px"><h2>Close the account</h2><p>There is no way back.</p><button>Submit</button></div>`, "too little"},
		"the other section's button": {
			`<div><h2>Billing</h2><button it>Save</button></div><div><h2>Delivery</h2><button>Save</button></div>`,
			`<div><h2>Delivery</h2><button>Save</button></div>`, "another"},
		"a namesake in a new section": {
			`<div><h2>Open orders</h2><p>Newest first</p><input it placeholder=Search><button>Go</button></div>`,
			`<div><h2>Open orders</h2><p>Newest first</p><button>Go</button></div><div><h2>Closed orders</h2><p>Newest first</p><input placeholder=Search></div>`, "another heading"},
		"a list with no element for a row": {
			`<div>Ann <button id=b0>Delete</button><br>Bob <button it id=b1>Delete</button><br>Cy <button id=b2>Delete</button></div>`,
			`<div>Ann <button id=b0>Delete</button><br>Cy <button id=b1>Delete</button></div>`, "several"},
		"the row is gone":             {people, table("Ann|Admin", "Cy|Guest"), "another row"},
		"the card is gone":            {cards("Ann|Admin", "*Bob|Admin", "Cy|Guest"), cards("Ann|Admin", "Cy|Guest"), "another row"},
		"all rows have changed":       {people, table("Di|Admin", "Ed|Admin", "Flo|Guest"), "another row"},
		"the only row has changed":    {table("*Bob|Admin"), table("Ed|Admin"), "another row"},
		"rows that are only numbered": {table("1", "*2", "3"), table("1", "2"), "several"},
		"a longer name":               {people, table("Ann|Admin", "Bob Lee|Admin", "Cy|Guest"), "another row"},
		"only the number differs": {
			table("1|Ann|Oslo|Paid", "*2|Bob|Rome|Open"), table("1|Ann|Oslo|Paid", "3|Bob|Rome|Open"), "another row"},
		"a link to another record": {form(`<a it href=/orders/1001>View</a>`), form(`<a href=/orders/1002>View</a>`), "another number"},
		"the same day of another month": {
			form(`<button it title="6 May 2030">6</button>`), form(`<button title="6 June 2030">6</button>`), "another number"},
		"Chinese opposite":     {button("保存设置"), button("删除设置"), "opposite"},
		"Chinese negation":     {button("保存"), button("不保存"), "opposite"},
		"Chinese, other words": {button("导出报告"), button("导入报告"), "something else"},
		"Chinese row":          {table("张伟|北京", "*张伟明|北京"), table("张伟|北京"), "another row"},
		"Japanese negation":    {button("保存"), button("保存しない"), "opposite"},
		"Cyrillic negation":    {button("Сохранить"), button("Не сохранить"), "opposite"},
		"Arabic gains a word":  {button("حذف"), button("حذف الكل"), "same things"},
	} {
		t.Run(name, func(t *testing.T) {
			choice := take(t, c.before).Choose(list(t, c.after), fingerprint.Run{})
			if choice.Healed {
				t.Fatalf("healed: %+v", choice)
			}
			wantReason(t, choice.Reason, c.reason)
		})
	}
}

func TestChooseWithRunValues(t *testing.T) {
	for name, c := range map[string]struct {
		before, first, after, now string
		heals                     bool
	}{
		"this run's row":       {table("*Ann|Oslo", "Bob|Rome"), "Ann", cards("Ann|Oslo", "*Bob|Rome"), "Bob", true},
		"its row is gone":      {table("*Ann|Oslo", "Bob|Rome"), "Ann", cards("Ann|Oslo", "Cy|Rome"), "Bob", false},
		"the only row is gone": {table("*Ann|Oslo", "Bob|Rome"), "Ann", table("Ann|Oslo"), "Bob", false},
		"a longer name":        {table("*Anna|Oslo", "Cy|Rome"), "Anna", table("Bobby Lee|Rome", "Cy|Rome"), "Bobby", false},
		"a longer number":      {table("*11|Oslo", "13|Rome"), "11", table("120|Rome", "13|Rome"), "12", false},
		"another column":       {table("*5|1", "6|2"), "5", table("6|7", "8|1"), "7", false},
		"two rows bear it":     {table("*Ann|Oslo", "Bob|Rome"), "Ann", table("Bob|Oslo", "Bob|Rome"), "Bob", false},
		"its row is in another table": {
			"<div>" + table("*Ann|Oslo", "Bob|Rome") + "</div>", "Ann",
			"<div>" + table("Ann|Oslo") + "</div><div>" + strings.Replace(table("Bob|Rome"), "People", "Archive", 1) + "</div>", "Bob", false},
		"in the name": {
			`<button it>Open Ann</button><button>Open Bob</button>`, "Ann", `<a href=#>Open Ann</a> <a href=#>Call Bob</a> <a it href=#>Open Bob</a>`, "Bob", true},
		"the whole name": {
			`<ul><li><a it href=#>Anna</a><li><a href=#>Bobby</a></ul>`, "Anna", `<button>Anna</button><button it>Bobby</button>`, "Bobby", true},
		"only Edit is left in its row": {
			table("*Ann|Oslo", "Bob|Rome"), "Ann", `<table><tr><td>Bob<td>Rome<td><button class=act>Edit</button></table>`, "Bob", false},
	} {
		t.Run(name, func(t *testing.T) {
			f := take(t, c.before, c.first)
			controls := list(t, c.after)
			choice := f.Choose(controls, fingerprint.Run{Values: []string{c.now}})
			if choice.Healed != c.heals || choice.Healed && !isIt(t, controls[choice.Index]) {
				t.Errorf("got %+v, want healed = %v", choice, c.heals)
			}
		})
	}
}
