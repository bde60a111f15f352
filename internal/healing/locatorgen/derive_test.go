package locatorgen_test

import (
	"errors"
	"io"
	"net/http"
	"net/http/httptest"
	"testing"

	"github.com/rpa/rpa/internal/base/secret"
	"github.com/rpa/rpa/internal/browser"
	"github.com/rpa/rpa/internal/healing/locatorgen"
	"github.com/rpa/rpa/internal/lang/expr"
	"github.com/rpa/rpa/internal/lang/target"
	"github.com/rpa/rpa/internal/testing/flowtest"
)

func must[T any](value T, err error) T {
	if err != nil {
		panic(err)
	}
	return value
}

const (
	orders = `<table><tr><td>PO-1003<td>Bob Ray<td><button>Cancel</button>
		<tr><td>PO-1004<td>Ann Lee<td><button it>Cancel</button></table>`
	none = "none"
)

func TestLocatorsAreThoseACarefulPersonWouldWrite(t *testing.T) {
	flowtest.NeedsBrowser(t)
	var hiding secret.Redactor
	hiding.Add("hunter2")
	order := locatorgen.Rules{Values: []expr.Part{{Expr: "inputs.order", Text: "PO-1004"}}, AllValues: true}
	cases := []struct {
		page, want string
		rules      locatorgen.Rules
	}{
		{page: `<button it id=a data-testid=pay>Pay</button>`, want: `{test_id: pay}`},
		{page: `<button it id=a>Pay</button>`, want: `{role: button, name: Pay}`},
		{page: `<button it>Save</button><button>Save as</button>`, want: `{role: button, name: Save, exact: true}`},
		{page: `<a it href=/x>Inbox (3)</a>`, want: `{role: link, name: Inbox}`},
		{page: `<label>Email: * <input it value=typed></label>`, want: `{label: Email}`},
		{page: `<input it type=date placeholder=Day>`, want: `{placeholder: Day}`},
		{page: `<label it><input type=checkbox hidden> <span>Agree</span></label>`, want: `{text: Agree}`},
		{page: `<div it onclick=""><span>Open</span></div>`, want: `{text: Open}`},
		{page: `<div role=combobox class=ui>Milestone</div><div it role=combobox class=ui>Labels</div>`, want: `{role: combobox, has_text: Labels}`},
		{
			page: `<table><tr><td><input type=checkbox name=pick value=3><td>Sales<tr><td><input it type=checkbox name=pick value=4><td>Audit 2024</table>`,
			want: `{selector: "input[name=\"pick\"]", within: {role: row, has_text: Audit 2024}}`, rules: locatorgen.Rules{AnyText: true},
		},
		{
			page: `<table><tr><td>Bolts<td><td><tr><td>Nuts<td><td it></table>`,
			want: `{selector: td, nth: 2, within: {role: row, has_text: Nuts}}`, rules: locatorgen.Rules{AnyText: true},
		},
		{
			page: `<ul><li><span role=log style="position: absolute; padding: 4px; clip: rect(1px, 1px, 1px, 1px)">4 results</span>City <input it><li>Zip <input></ul>`,
			want: `{selector: input, within: {role: listitem, has_text: City}}`, rules: locatorgen.Rules{AnyText: true},
		},
		{
			page: `<main><button>Add</button><div id=left><button>Add</button></div><div id=right><p><button it>Add</button></div></main>`,
			want: `{role: button, name: Add, within: "#right"}`,
		},
		{page: `<div it id=query><textarea style="position: absolute; opacity: 0"></textarea><p>select 1</div>`, want: `"#query"`},
		{page: `<input id=line-1><p><input it id=line-2>`, want: `"#line-2"`},
		{page: `<button it>a "b" >> c\</button>`, want: `{role: button, name: "a \"b\" >> c\\"}`},
		{page: `<button it id=go>${{ secrets.x }}</button>`, want: `"#go"`},
		{page: `<button it id=go>Log in as hunter2</button>`, want: `"#go"`, rules: locatorgen.Rules{Redactor: &hiding}},
		{page: `<button it id=go>Pay Ann Lee</button>`, want: `"#go"`, rules: locatorgen.Rules{Private: []string{"ann lee"}}},
		{page: `<input it id=":r1:" name=city><input>`, want: `"input[name=\"city\"]"`},
		{page: `<input it id=ember482 class="is-open zip"><input>`, want: `"input.zip"`},
		{page: `<button it><i class="i i-bell">&nbsp;</i></button><button><i class="i i-cog">&nbsp;</i></button>`, want: `"button:has(.i-bell)"`},
		{page: `<button>OK</button><dialog open><button it id=a>OK</button></dialog>`, want: `{role: button, name: OK, within: {role: dialog}}`},
		{
			page: `<fieldset><legend>Billing</legend><label>City <input></label></fieldset><fieldset><legend>Shipping</legend><label>City <input it></label></fieldset>`,
			want: `{label: City, within: {role: group, name: Shipping}}`,
		},
		{page: orders, want: `{role: button, name: Cancel, nth: 1}`},
		{page: orders, want: `{role: button, name: Cancel, within: {role: row, has_text: PO-1004}}`, rules: locatorgen.Rules{AuthorWords: []string{"#cancel-1004"}}},
		{page: orders, want: `{role: button, name: Cancel, within: {role: row, has_text: PO-1004}}`, rules: locatorgen.Rules{AnyText: true}},
		{page: orders, want: `{role: button, name: Cancel, within: "tr:has(:text-is(\"${{ inputs.order }}\"))"}`, rules: order},
		{page: `<a it href=/x>Open PO-1004</a>`, want: `{role: link, name: "Open ${{ inputs.order }}", exact: true}`, rules: order},
		{page: `<a it href=/x>PO-1004 for Ann Lee</a>`, want: `{role: link, name: "${{ inputs.order }}"}`, rules: order},
		{page: `<button it>Cancel</button>`, want: none, rules: order},
		{page: `<input it type=file name=scan hidden>`, want: `"input[name=\"scan\"]"`, rules: locatorgen.Rules{Hidden: true}},
		{page: `<p><template shadowrootmode=open><button it>Deep</button></template></p>`, want: `{role: button, name: Deep}`},
		{
			page: `<iframe></iframe><iframe srcdoc="<iframe id=pay srcdoc='<button it>Pay</button>'></iframe>"></iframe>`,
			want: `{role: button, name: Pay, frame: ["iframe >> visible=true >> nth=1", "#pay"]}`,
		},
	}
	host := browser.NewHost(browser.Options{})
	t.Cleanup(host.Close)
	session := must(host.NewSession(t.Context(), browser.Settings{}))
	t.Cleanup(session.Close)
	for _, c := range cases {
		site := httptest.NewServer(http.HandlerFunc(func(w http.ResponseWriter, _ *http.Request) {
			_, _ = io.WriteString(w, "<!doctype html>"+c.page)
		}))
		must(0, session.Navigation.Goto(t.Context(), site.URL))
		site.Close()
		var element *browser.Element
		for _, frame := range must(session.Frames()) {
			if found := must(frame.Find(t.Context(), target.Target{Selector: "[it]"}, browser.Query{Among: browser.All})); found.Count == 1 {
				element = found.Elements[0]
			}
		}
		locator, err := locatorgen.For(t.Context(), element, c.rules)
		if c.want == none && errors.Is(err, locatorgen.ErrNone) {
			continue
		}
		if got := locator.String(); err != nil || got != c.want {
			t.Errorf("%s\ngot  %s (%v)\nwant %s", c.page, got, err, c.want)
		}
	}
}
