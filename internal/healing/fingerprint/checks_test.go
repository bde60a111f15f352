package fingerprint_test

import (
	"testing"

	"github.com/rpa/rpa/internal/healing/fingerprint"
)

type change struct{ before, after, reason string }

func TestCheckPointed(t *testing.T) {
	for name, c := range map[string]change{
		"a rename":            {button("Try it"), button("Execute"), ""},
		"another language":    {button("Save"), button("保存"), ""},
		"a rename in a row":   {table("Ann", "*Bob"), `<table><tr><td>Ann<td><button>Erase</button><tr><td>Bob<td><button it>Erase</button></table>`, ""},
		"a move into a table": {button("Export"), `<table><tr><th>Name<th><button it>Export</button></table>`, ""},
		"an opposite":         {button("Save"), button("Delete"), "opposite"},
		"an opposite icon":    {icon("ic-arrow-right"), icon("ic-arrow-left"), "opposite"},
		"Previous for Next":   {button("Next"), button("Previous"), "opposite"},
		"Delete all":          {button("Delete"), button("Delete all"), "same things"},
		"another number":      {button("Page 2"), button("Page 3"), "another number"},
		"another row":         {table("Ann", "*Bob", "Cy"), table("Ann", "*Cy"), "another row"},
		"a stored neighbour":  {form(`<button it>Archive</button><button>Print</button>`), form(`<button it>Print</button>`), "another control"},
	} {
		t.Run(name, func(t *testing.T) {
			f := take(t, c.before)
			wantReason(t, fingerprint.CheckPointed(&f, nil, describe(t, fingerprint.DescribeScript, c.after), fingerprint.Run{}), c.reason)
		})
	}
}

func TestCheckPointedWithOnlyWords(t *testing.T) {
	for _, c := range []struct{ words, page, reason string }{
		{"Log in", button("Continue"), ""},
		{"#login-button", button("Sign in"), ""},
		{"the button in the top right corner", button("Check out"), ""},
		{"the Save button next to Cancel", button("Apply"), ""},
		{"the button that submits the form", button("Send"), ""},
		{"the Delete button in the row of Bob", table("Ann", "*Bob"), ""},
		{"the Delete button of the first row", table("*Ann", "Bob"), ""},
		{"the Save button next to Cancel", button("Cancel"), "opposite"},
		{"#save-button", button("Delete"), "opposite"},
		{"#login-button", button("Sign up"), "opposite"},
		{"Subscribe", button("Unsubscribe"), "opposite"},
		{"下一页", button("上一页"), "opposite"},
		{"page 2", button("3"), "another number"},
		{"the Delete button in the row of Bob", table("Ann", "*Cy"), "row"},
		{"Delete for order 1001", table("*1002", "1003"), "row"},
	} {
		t.Run(c.words, func(t *testing.T) {
			seen := describe(t, fingerprint.DescribeScript, c.page)
			wantReason(t, fingerprint.CheckPointed(nil, []string{c.words}, seen, fingerprint.Run{}), c.reason)
		})
	}
}

func TestCheckPointedWantsTheRunValues(t *testing.T) {
	f, run := take(t, table("*Ann", "Bob"), "Ann"), fingerprint.Run{Values: []string{"Bob"}}
	wantReason(t, fingerprint.CheckPointed(&f, nil, describe(t, fingerprint.DescribeScript, table("Ann", "*Bob")), run), "")
	wantReason(t, fingerprint.CheckPointed(&f, nil, describe(t, fingerprint.DescribeScript, table("*Ann", "Bob")), run), `does not bear "Bob"`)
}

func results(first, second string) string {
	return `<h1>Results</h1><ul><li><a it href=/a>` + first + `</a><li><a href=/b>` + second + `</a></ul>`
}

func TestCheckSavedHeal(t *testing.T) {
	people := table("Ann|Admin", "*Bob|Admin", "Cy|Guest")
	for name, c := range map[string]change{
		"unchanged":              {people, people, ""},
		"unchanged, with a twin": {form(`<button>Go</button><button it>Go</button>`), form(`<button>Go</button><button it>Go</button>`), ""},
		"other data":             {people, table("Di|Guest", "*Ed|Owner", "Flo|Admin"), ""},
		"its row has moved":      {people, table("Cy|Guest", "Di|Guest", "Ann|Admin", "*Bob|Owner"), ""},
		"another amount":         {button("Pay $20"), button("Pay $35"), ""},
		"an opposite":            {button("Save"), button("Delete"), "opposite"},
		"the next row moved up":  {people, table("Ann|Admin", "*Cy|Guest"), "another control"},
	} {
		t.Run(name, func(t *testing.T) {
			wantReason(t, take(t, c.before).CheckSavedHeal(describe(t, fingerprint.DescribeScript, c.after), fingerprint.Run{}), c.reason)
		})
	}
}

func TestCheckDrift(t *testing.T) {
	for name, c := range map[string]change{
		"unchanged":             {button("Save"), button("Save"), ""},
		"other rows":            {table("*Ann", "Bob"), table("*Cy", "Di"), ""},
		"rows in another order": {table("*Ann", "Bob"), table("*Bob", "Ann"), ""},
		"other results":         {results("How to start a garden", "Soil"), results("When to stop watering", "Roses"), ""},
		"results swapped":       {results("Roses", "Soil"), results("Soil", "Roses"), ""},
		"another amount":        {button("Pay $20"), button("Pay $35"), ""},
		"another user's menu":   {`<button it id=account>Ann</button>`, `<button it id=account>Bob</button>`, ""},
		"another row's own name": {
			`<ul><li><button it>Edit Ann</button><li><button>Edit Bob</button></ul>`, `<ul><li><button it>Edit Bob</button><li><button>Edit Cy</button></ul>`, ""},
		"an opposite":           {button("Save"), button("Delete"), "opposite"},
		"another kind":          {button("Save"), form(`<input it type=checkbox>`), "another kind"},
		"an icon gains a name":  {icon("ic-cog"), form(`<button it title="Open the options"><i class=ic-cog></i></button>`), ""},
		"an icon gains a class": {icon("ic-print"), icon("ic-print text-muted"), ""},
		"another icon":          {icon("ic-print"), icon("ic-bell"), "another control"},
		"a new tool":            {form(`<button it>Print</button>`), form(`<button it>Archive</button><button>Print</button>`), "another control"},
		"a new menu entry":      {`<nav>` + results("Reports", "Team") + `</nav>`, `<nav>` + results("Billing", "Reports") + `</nav>`, "another control"},
		"another field": {
			form(`<label>Home phone <input it></label><label>Work phone <input></label>`), form(`<label>Work phone <input it></label>`), "another control"},
		"a new field": {form(`<label>First name <input it></label>`), form(`<label>Company name <input it></label>`), "another control"},
		"another button of the row": {
			table("*Ann", "Bob"), `<table><tr><td>Ann<td><button it class=act>Archive</button><tr><td>Bob<td><button class=act>Archive</button></table>`, "another control"},
	} {
		t.Run(name, func(t *testing.T) {
			wantReason(t, take(t, c.before).CheckDrift(describe(t, fingerprint.DescribeAloneScript, c.after), fingerprint.Run{}), c.reason)
		})
	}
}

func TestCheckOpposite(t *testing.T) {
	for _, c := range []struct {
		wanted, name string
		opposite     bool
	}{
		{"Subscribe", "Unsubscribe", true},
		{"activate", "Deactivate account", true},
		{"Agree", "Disagree", true},
		{"Save", "Don't save", true},
		{"Accept", "Do not accept", true},
		{"订阅", "取消订阅", true},
		{"сохранять", "Не сохранять", true},
		{"Subscribe", "Subscribe now", false},
		{"Unsubscribe", "Unsubscribe", false},
		{"Subscribe", "Subscribe or unsubscribe", false},
		{"Register", "No account? Register", false},
		{"Continue", "Continue without an account", false},
		{"Invoice", "Invoice no. 12", false},
		{"Don't save", "Don't save changes", false},
	} {
		if reason := fingerprint.CheckOpposite(c.wanted, c.name); (reason != "") != c.opposite {
			t.Errorf("CheckOpposite(%q, %q) = %q", c.wanted, c.name, reason)
		}
	}
}
