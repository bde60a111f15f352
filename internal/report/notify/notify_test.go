package notify

import (
	"encoding/json"
	"errors"
	"io"
	"net/http"
	"net/http/httptest"
	"slices"
	"strings"
	"sync"
	"testing"

	"github.com/rpa/rpa/pkg/result"
	"github.com/rpa/rpa/pkg/spec"
)

type request struct {
	header http.Header
	body   string
}

// fixture is a notifier whose one receiver answers with these statuses, and then with 200.
type fixture struct {
	Notifier
	server   *httptest.Server
	mutex    sync.Mutex
	requests []request
	warnings []string
}

// The example of the Standard Webhooks specification.
const exampleKey = "whsec_MfKQ9r8GKYqrTwjUPD8ILPZIo2LaLaSw"

func newFixture(t *testing.T, entries []spec.Receiver, statuses ...int) *fixture {
	f := &fixture{}
	f.server = httptest.NewServer(http.HandlerFunc(func(w http.ResponseWriter, r *http.Request) {
		body, _ := io.ReadAll(r.Body)
		f.mutex.Lock()
		defer f.mutex.Unlock()
		if f.requests = append(f.requests, request{r.Header, string(body)}); len(f.requests) <= len(statuses) {
			w.Header().Set("Location", "/elsewhere")
			w.WriteHeader(statuses[len(f.requests)-1])
		}
	}))
	t.Cleanup(f.server.Close)
	env := map[string]string{"URL": f.server.URL + "/T0KEN-of-the-hook", "RPA_WEBHOOK_SECRET": exampleKey, "BARE": "example.com"}
	f.RunID, f.Getenv = "run-1", func(name string) string { return env[name] }
	f.Warn = func(message string) { f.warnings = append(f.warnings, message) }
	f.Add([]*spec.Flow{{File: "pay.yaml", Name: "pay", Notify: entries}, {File: "other.yaml", Name: "other"}})
	return f
}

func entry(service string, on ...string) []spec.Receiver {
	return []spec.Receiver{{Service: service, Env: "URL", On: on}}
}

func runOf(flows ...result.Flow) *result.Run {
	return &result.Run{Status: result.Overall(flows), Flows: flows}
}

func row(number int, status result.Status, message string) result.Flow {
	return result.Flow{File: "pay.yaml", Name: "pay", Row: &number, Status: status, Error: &result.Failure{Message: message}}
}

func TestTheSignatureIsThatOfTheSpecification(t *testing.T) {
	f := newFixture(t, entry("webhook", "always"))
	if got := sign(f.receivers[0].key, "msg_p5jXN8AQM9LWM0D4loKWxJek", "1614265330", []byte(`{"test": 2432232314}`)); got != "v1,g0hM9SsE+OTPJTGt/tmIKtSyZlE3uFJELVlNIOLJ1OE=" {
		t.Error(got)
	}
}

func TestWhenAMessageIsSent(t *testing.T) {
	healed := row(1, result.Passed, "")
	healed.Healed = true
	for name, c := range map[string]struct {
		run *result.Run
		on  []string
	}{
		"passed":       {runOf(row(1, result.Passed, ""), row(2, result.Skipped, "")), []string{"always"}},
		"healed":       {runOf(healed), []string{"always", "heal"}},
		"in doubt":     {runOf(row(1, result.InDoubt, "")), []string{"always", "failure"}},
		"interrupted":  {&result.Run{Status: result.Interrupted}, []string{"always", "failure"}},
		"not started":  {nil, []string{"always", "failure"}},
		"another flow": {runOf(result.Flow{File: "other.yaml", Status: result.Failed}), []string{"always"}},
	} {
		for _, on := range []string{"always", "failure", "heal", "pause"} {
			f := newFixture(t, entry("webhook", on))
			f.Finish(t.Context(), c.run, map[bool]error{true: errors.New("no table")}[c.run == nil])
			if (len(f.requests) == 1) != slices.Contains(c.on, on) {
				t.Errorf("%s, on %s: %d messages", name, on, len(f.requests))
			}
		}
	}
}

func TestABatchSendsOneSignedMessageAndRetriesIt(t *testing.T) {
	f := newFixture(t, slices.Concat(entry("webhook", "failure"), entry("webhook", "always")), http.StatusBadGateway, http.StatusTooManyRequests)
	run := runOf(slices.Repeat([]result.Flow{row(1, result.Failed, "no")}, 500)...)
	run.Flows = append(run.Flows, row(501, result.Passed, ""), row(502, result.InDoubt, "at "+f.Getenv("URL")+" with "+exampleKey))
	f.Finish(t.Context(), run, nil)
	if len(f.requests) != 3 || f.warnings != nil {
		t.Fatalf("%d requests, warnings %q", len(f.requests), f.warnings)
	}
	id := f.requests[0].header.Get("Webhook-Id")
	for _, r := range f.requests {
		if r.body != f.requests[0].body || r.header.Get("Webhook-Signature") != sign(f.receivers[0].key, id, r.header.Get("Webhook-Timestamp"), []byte(r.body)) {
			t.Errorf("a try has another body or id, or a wrong signature: %v", r)
		}
	}
	var got message
	_ = json.Unmarshal([]byte(f.requests[0].body), &got)
	if d := got.Data; got.Type != "run.finished" || d.RunID != "run-1" || d.Status != result.Failed || d.Summary != "pay: 1 in doubt, 500 failed, 1 passed" ||
		d.More != 491 || len(d.Flows) != 10 || d.Flows[0] != (flowNote{Name: "pay", Row: 502, Status: result.InDoubt, Message: "at *** with ***"}) {
		t.Error(f.requests[0].body)
	}
}

func TestAPagesTextStaysText(t *testing.T) {
	run := runOf(row(3, result.Failed, "<!channel> & *[a](b)*\n{{DATE(x)}}\x1b"))
	for service, want := range map[string]string{
		"slack": `{"mrkdwn":false,"text":"pay: 1 failed\npay, row 3, failed: \u0026lt;!channel\u0026gt; \u0026amp; *[a](b)* {{DATE(x)}}\nhttps://rpa.example/1",` +
			`"unfurl_links":false,"unfurl_media":false}`,
		"teams": `{"attachments":[{"content":{"$schema":"http://adaptivecards.io/schemas/adaptive-card.json",` +
			`"actions":[{"title":"Open the run","type":"Action.OpenUrl","url":"https://rpa.example/1"}],"body":[` +
			`{"inlines":[{"text":"pay: 1 failed","type":"TextRun","weight":"Bolder"}],"type":"RichTextBlock"},` +
			`{"inlines":[{"text":"pay, row 3, failed: \u003c!channel\u003e \u0026 *[a](b)* {{ DATE(x)}}","type":"TextRun"}],"type":"RichTextBlock"}],` +
			`"type":"AdaptiveCard","version":"1.2"},"contentType":"application/vnd.microsoft.card.adaptive"}],"type":"message"}`,
	} {
		f := newFixture(t, entry(service, "failure"))
		f.Link = "https://rpa.example/1"
		if f.Finish(t.Context(), run, nil); f.requests[0].body != want {
			t.Errorf("got  %s\nwant %s", f.requests[0].body, want)
		}
	}
}

func TestTheLargestCardFitsTeams(t *testing.T) {
	f, long := newFixture(t, entry("teams", "failure")), strings.Repeat("<", 5000)
	flow := row(1, result.Failed, long)
	flow.Name, flow.Key = long, &long
	if f.Finish(t.Context(), runOf(slices.Repeat([]result.Flow{flow}, 50)...), nil); len(f.requests[0].body) > 28_000 {
		t.Errorf("it has %d bytes", len(f.requests[0].body))
	}
}

func TestManyPausesSendOneMessage(t *testing.T) {
	f := newFixture(t, entry("slack", "pause"))
	for number := range 5 {
		f.Event(t.Context(), result.Event{File: "pay.yaml", Pause: &result.Pause{Flow: "pay", Row: number + 1, Message: "Pay 12?"}})
	}
	if f.Finish(t.Context(), runOf(), nil); len(f.requests) != 1 || !strings.Contains(f.requests[0].body, "pay, row 1, paused: Pay 12?") {
		t.Error(f.requests)
	}
}

func TestTroubleIsAWarningWithoutTheAddress(t *testing.T) {
	down := newFixture(t, entry("slack", "always"))
	down.server.Close()
	for want, c := range map[string]struct {
		*fixture
		requests int
	}{
		"status 410":         {newFixture(t, entry("webhook", "always"), http.StatusGone), 1},
		"status 307":         {newFixture(t, entry("webhook", "always"), http.StatusTemporaryRedirect), 1},
		"receiver in URL: ":  {down, 0},
		"UNSET is not set":   {newFixture(t, []spec.Receiver{{Service: "slack", Env: "UNSET", On: []string{"always"}}}), 0},
		"KEY is not set":     {newFixture(t, []spec.Receiver{{Service: "webhook", Env: "URL", SecretEnv: "KEY", On: []string{"always"}}}), 0},
		"BARE does not hold": {newFixture(t, []spec.Receiver{{Service: "teams", Env: "BARE", On: []string{"always"}}}), 0},
	} {
		c.Finish(t.Context(), runOf(), nil)
		if len(c.fixture.requests) != c.requests || len(c.warnings) != 1 || !strings.Contains(c.warnings[0], want) || strings.Contains(c.warnings[0], "T0KEN") {
			t.Errorf("%s: %d requests, warnings %q", want, len(c.fixture.requests), c.warnings)
		}
	}
}
