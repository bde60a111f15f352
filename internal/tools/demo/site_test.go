package demo_test

import (
	"io"
	"net/http"
	"net/http/cookiejar"
	"net/http/httptest"
	"net/url"
	"reflect"
	"regexp"
	"strings"
	"testing"
	"time"

	"github.com/pquerna/otp/totp"

	"github.com/rpa/rpa/internal/tools/demo"
)

// visitor is a browser without scripts.
type visitor struct {
	t      *testing.T
	site   *demo.Site
	base   string
	client *http.Client
}

func visit(t *testing.T) visitor {
	t.Helper()
	site := demo.New()
	server := httptest.NewServer(site)
	t.Cleanup(server.Close)
	jar, _ := cookiejar.New(nil)
	return visitor{t, site, server.URL, &http.Client{Jar: jar}}
}

// expect asks for "METHOD path?form" and wants these words in the answer.
func (v visitor) expect(request string, words ...string) string {
	v.t.Helper()
	method, path, _ := strings.Cut(request, " ")
	asked, err := http.NewRequestWithContext(v.t.Context(), method, v.base+path, http.NoBody)
	if err != nil {
		v.t.Fatal(err)
	}
	response, err := v.client.Do(asked)
	if err != nil {
		v.t.Fatal(err)
	}
	defer func() { _ = response.Body.Close() }()
	body, _ := io.ReadAll(response.Body)
	for _, word := range words {
		if !strings.Contains(string(body), word) {
			v.t.Fatalf("%s lacks %q:\n%s", request, word, body)
		}
	}
	return string(body)
}

func (v visitor) loggedIn() visitor {
	v.t.Helper()
	v.expect("POST /login?username=buyer&password="+demo.Password, "Welcome back, buyer.")
	return v
}

func TestLogin(t *testing.T) {
	v := visit(t)
	v.expect("GET /orders", demo.User, demo.Password)
	v.expect("POST /login?username=buyer&password=x", "Wrong username or password")
	v.loggedIn().expect("GET /logout", "logged out")

	code, err := totp.GenerateCode(demo.TOTPSecret, time.Now())
	if err != nil {
		t.Fatal(err)
	}
	v.expect("POST /login/code?code="+code, "Username")
	v.expect("POST /login?username=auditor&password="+demo.Password, "Authentication code")
	v.expect("GET /orders", "Username")
	v.expect("POST /login/code?code=1", "That code is wrong")
	v.expect("POST /login/code?code="+code, "Welcome back, auditor.")
	if logins := v.site.State().Logins; logins != 2 {
		t.Errorf("counted %d logins", logins)
	}
}

func TestStateShowsWhatWasDone(t *testing.T) {
	v := visit(t).loggedIn()
	v.expect("GET /orders?status=Open&q=po-100", "2 found", "PO-1004", "PO-1007")
	v.expect("POST /orders/PO-1004/cancel", "Order PO-1004 was cancelled.")
	v.expect("POST /orders/PO-1001/cancel", "cannot be cancelled")
	v.expect("POST /orders?reference=R&item=Hand+truck&quantity=0", "The quantity must be")
	for _, number := range []string{"PO-1024", "PO-1025"} {
		v.expect("POST /orders?reference=R&item=Hand+truck&quantity=10&notes="+url.QueryEscape("<b>"), number+" was placed", "$1,275.00", "&lt;b&gt;")
	}
	v.expect("GET /invoices/INV-2601.pdf", "%PDF", "$2,914.75")
	v.expect("POST /settings?company=C&email=e&weekly=on", "Settings saved.")
	v.expect("POST /settings/alerts", "Alerts: on")
	v.expect("POST /settings/colour?colour=green", "Labels are now green.")
	v.expect("POST /settings/delete", "deleted")

	state := v.site.State()
	if state.Order("PO-1004").Status != demo.Cancelled || state.Order("PO-1001").Status != demo.Delivered || state.Submissions["R"] != 2 ||
		len(state.Downloads) != 1 || state.Saves != 1 || !state.AccountDeleted ||
		state.Settings != (demo.Settings{Company: "C", Email: "e", WeeklySummary: true, Alerts: true, Colour: "green"}) {
		t.Errorf("the state is %+v", state)
	}
	v.expect("POST /demo/reset")
	if !reflect.DeepEqual(v.site.State(), demo.New().State()) {
		t.Errorf("after a reset the state is %+v", v.site.State())
	}
}

func TestLastPageHasNoNext(t *testing.T) {
	if page := visit(t).loggedIn().expect("GET /orders?page=99", "page 3 of 3", ">Previous<"); strings.Contains(page, ">Next<") {
		t.Error("the last page has a Next link")
	}
}

func TestRedesignKeepsTheWordsOfControlsAndNoneOfTheirIDs(t *testing.T) {
	v := visit(t).loggedIn()
	controlID := regexp.MustCompile(`<(?:a|button|input|select|textarea) (id="[^"]+")`)
	for path, words := range map[string][]string{
		"/login":      {">Username<", ">Password<", ">Log in<"},
		"/login/code": {">Authentication code<", ">Verify<"},
		"/orders":     {">Search<", ">Filter<", ">Cancel<", ">Next<", ">Log out<"},
		"/orders/new": {">Reference<", "Express<", "Insure this shipment<", ">Place order<"},
		"/invoices":   {">PDF<"},
		"/settings":   {">Notification email<", ">Save<", ">Delete account<", "<canvas"},
	} {
		v.site.SetLook(demo.Old)
		ids := controlID.FindAllStringSubmatch(v.expect("GET "+path, words...), -1)
		v.site.SetLook(demo.Redesigned)
		redesigned := v.expect("GET "+path, words...)
		for _, id := range ids {
			if strings.Contains(redesigned, id[1]) {
				t.Errorf("%s keeps %s", path, id[1])
			}
		}
	}
	v.expect("POST /demo/look?look=removed", "The look is now: removed.")
	if strings.Contains(v.expect("GET /settings", ">Delete account<"), ">Save<") {
		t.Error("Save was not removed")
	}
}
