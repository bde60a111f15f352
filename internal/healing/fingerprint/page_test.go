package fingerprint_test

import (
	"context"
	"fmt"
	"net/http"
	"net/http/httptest"
	"os"
	"strings"
	"sync"
	"testing"

	"gopkg.in/yaml.v3"

	"github.com/rpa/rpa/internal/browser"
	"github.com/rpa/rpa/internal/browser/page"
	"github.com/rpa/rpa/internal/healing/fingerprint"
	"github.com/rpa/rpa/internal/lang/target"
	"github.com/rpa/rpa/internal/testing/flowtest"
)

// The tests take turns on one page. In their markup, the attribute "it" marks the element that is meant.
var (
	host = browser.NewHost(browser.Options{})
	site = httptest.NewServer(http.HandlerFunc(func(w http.ResponseWriter, _ *http.Request) {
		_, _ = fmt.Fprint(w, `<!doctype html><meta charset="utf-8"><body>`)
	}))
	openPage = sync.OnceValues(func() (*browser.Session, error) {
		session, err := host.NewSession(context.Background(), browser.Settings{})
		if err != nil {
			return nil, err
		}
		if err := session.Navigation.Goto(context.Background(), site.URL); err != nil {
			return nil, err
		}
		return session, nil
	})
)

func TestMain(m *testing.M) {
	code := m.Run()
	host.Close()
	site.Close()
	os.Exit(code)
}

// runScript gives the script the element that has the attribute "it", if there is one.
func runScript(t testing.TB, script page.Function, markup string) (answer string) {
	t.Helper()
	flowtest.NeedsBrowser(t)
	check := func(err error) {
		t.Helper()
		if err != nil {
			t.Fatal(err)
		}
	}
	session, err := openPage()
	check(err)
	_, err = session.Script(t.Context(), "(markup) => document.body.setHTMLUnsafe(markup)", markup)
	check(err)
	found, err := session.Find(t.Context(), target.Target{Selector: "[it]"}, browser.Query{Among: browser.All})
	check(err)
	if script != fingerprint.ListScript {
		check(found.Elements[0].Call(t.Context(), script, &answer))
		return answer
	}
	top, err := session.MainFrame()
	check(err)
	check(top.Call(t.Context(), script, &answer, true))
	return answer
}

func describe(t testing.TB, script page.Function, markup string) fingerprint.Description {
	t.Helper()
	seen, err := fingerprint.ParseDescription(runScript(t, script, markup))
	if err != nil {
		t.Fatal(err)
	}
	return seen
}

func list(t testing.TB, markup string) []fingerprint.Control {
	t.Helper()
	controls, err := fingerprint.ParseControls(runScript(t, fingerprint.ListScript, markup))
	if err != nil {
		t.Fatal(err)
	}
	return controls
}

func isIt(t testing.TB, control fingerprint.Control) (marked bool) {
	t.Helper()
	session, _ := openPage()
	top, _ := session.MainFrame()
	element := browser.Element{Summary: browser.Summary{ID: int64(control.ID)}, Frame: top}
	if err := element.Call(t.Context(), page.Core("matchesCSS"), &marked, "[it]"); err != nil {
		t.Fatal(err)
	}
	return marked
}

func stored(t testing.TB, markup string, run fingerprint.Run) string {
	t.Helper()
	text, err := yaml.Marshal(fingerprint.New(describe(t, fingerprint.DescribeScript, markup), run))
	if err != nil {
		t.Fatal(err)
	}
	return string(text)
}

// take gives a fingerprint as a later run has it: read back from its YAML.
func take(t testing.TB, markup string, values ...string) (f fingerprint.Fingerprint) {
	t.Helper()
	if err := yaml.Unmarshal([]byte(stored(t, markup, fingerprint.Run{Values: values})), &f); err != nil {
		t.Fatal(err)
	}
	return f
}

func form(controls string) string {
	return `<h1>Your profile</h1><form><p>Changes apply to every device.</p><label>City <input name=city></label>` + controls + `</form>`
}

// table and cards take rows such as "Ann|Admin". The Delete button of a row that starts with * is the one meant.
func table(rows ...string) string {
	return `<h1>People</h1><table>` + eachRow(rows, "<tr><td>", "<td>",
		`<td><button class=act>Edit</button> <button class=act id=del-%d %s>Delete</button>`) + `</table>`
}

func cards(rows ...string) string {
	return `<h1>People</h1><section>` + eachRow(rows, "<div class=card><p>", "</p><p>",
		`</p><div><a href=# class=link>Edit</a> <a href=# class=link id=item-%d %s>Delete</a></div></div>`) + `</section>`
}

func eachRow(rows []string, start, between, end string) string {
	var markup strings.Builder
	for i, row := range rows {
		mark := ""
		if rest, meant := strings.CutPrefix(row, "*"); meant {
			row, mark = rest, "it"
		}
		markup.WriteString(start + strings.ReplaceAll(row, "|", between) + fmt.Sprintf(end, i, mark))
	}
	return markup.String()
}

func numbered(count int, format string) []string {
	rows := make([]string, count)
	for i := range rows {
		rows[i] = fmt.Sprintf(format, 1000+i)
	}
	return rows
}

func wantReason(t *testing.T, got, want string) {
	t.Helper()
	if want == "" && got != "" || !strings.Contains(got, want) {
		t.Errorf("reason = %q, want %q", got, want)
	}
}
