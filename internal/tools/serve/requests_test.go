package serve

import (
	"cmp"
	"net/http"
	"os"
	"path/filepath"
	"strings"
	"sync"
	"testing"

	"github.com/rpa/rpa/internal/base/fault"
	"github.com/rpa/rpa/internal/testing/servetest"
	"github.com/rpa/rpa/internal/tools/serve/api"
)

const orderFlow = `inputs:
  id: {}
  count: {type: number, default: 1}
  pin: {type: number, default: 0}
steps: [{log: "${{ inputs.id }}"}]
`

func TestOnlyRequestsWithTheTokenFromThisSiteGetThrough(t *testing.T) {
	s := newServer(t, 0, map[string]string{"order.yaml": orderFlow})
	s.options.URL = "https://rpa.example.com"
	s.start()
	for _, route := range new(Server).routes() {
		path := strings.NewReplacer("{id}", "x", "{path...}", "x").Replace(route.path)
		for _, token := range []string{"", "Bearer ", "Bearer wrong", "Basic " + s.Token} {
			s.Do(route.method, path+"?token="+s.Token, "", "Authorization", token).Is(map[bool]int{false: 401, true: 200}[path == "/healthz"])
		}
		s.Do(route.method, path, "", "Host", "evil.example").Is(403)
		s.Do(route.method, path, "", "Sec-Fetch-Site", "same-site", "Sec-Fetch-Dest", "empty").Is(403)
	}
	const body = `{"flow": "order.yaml", "inputs": {"id": "a"}}`
	s.Post(body, "Origin", "http://evil.example").Is(403)
	s.Post(body, "Sec-Fetch-Site", "cross-site", "Sec-Fetch-Dest", "document").Is(403)
	s.Post(body, "Host", "RPA.example.com", "Origin", "https://rpa.example.com").Is(202)
	s.Get("/", "Sec-Fetch-Site", "cross-site", "Sec-Fetch-Dest", "document", "Host", "localhost:8470").Is(200)

	s.Get("/", "Authorization", "").Is(401, "<form")
	if cookie := s.Get("/?token=wrong", "Authorization", "").Is(401).Header.Get("Set-Cookie"); cookie != "" {
		t.Errorf("a wrong token got the cookie %s", cookie)
	}
	s.Do("POST", "/", "token="+s.Token, "Authorization", "", "Content-Type", "application/x-www-form-urlencoded").Is(303)
	cookie, err := http.ParseSetCookie(s.Get("/?token="+s.Token, "Authorization", "").Is(303).Header.Get("Set-Cookie"))
	if err != nil || !cookie.HttpOnly || !cookie.Secure || cookie.SameSite != http.SameSiteLaxMode || strings.Contains(cookie.Value, s.Token) {
		t.Fatalf("the cookie is %v (%v)", cookie, err)
	}
	s.Get("/api/v1/flows", "Authorization", "", "Cookie", cookie.Name+"="+cookie.Value).Is(200)
	s.Get("/api/v1/flows", "Authorization", "", "Cookie", cookie.Name+"=0"+cookie.Value).Is(401)
}

func TestBadRequestsAreExplainedAndQueueNothing(t *testing.T) {
	s := newServer(t, 0, map[string]string{
		"order.yaml": orderFlow, "broken.yaml": "steps: [{clik: x}]", "plain.yaml": "steps: [{log: hi}]", ".hidden/flow.yaml": "steps: [{log: hi}]",
		"site.yaml":  "inputs: {host: {default: a.example}, id: {default: a}}\nbase_url: https://${{ inputs.host }}\nsteps: [{goto: /}]",
		"unset.yaml": "inputs: {host: {env: MAIL_HOST}}\nsteps: [{log: hi}]",
		"env.yaml":   "inputs: {limit: {type: number, env: LIMIT}}\nsteps: [{log: hi}]",
	})
	s.env["LIMIT"] = "canary"
	s.start()
	cutShort, kind := servetest.Form("order.yaml", "a.csv", "id\na\nb\n")
	for _, c := range []struct {
		reply  servetest.Reply
		status int
		saying string
	}{
		{s.Post(``), 422, "names no flow"},
		{s.Post(`{"flow": "order.yaml", "inputs": {"pin": "canary"`), 400, "not valid JSON"},
		{s.Post(`{"flow": "plain.yaml"} {}`), 400, "not valid JSON"},
		{s.Post("{\"flow\": \"order.yaml\", \"inputs\": {\"id\": \"M\xfcller\"}}"), 400, "not UTF-8"},
		{s.Post(`{"flow": "order.yaml", "inputs": "canary"}`), 422, "inputs has the wrong type"},
		{s.Post(`{"flow": "plain.yaml", "base_url": "canary"}`), 422, "base_url"},
		{s.Post(`{"flow": "` + strings.Repeat("x", maxJSON) + `"}`), 413, "1 MB"},
		{s.Post(`{"flow": "plain.yaml"}`, "Idempotency-Key", strings.Repeat("k", 256)), 400, "255"},
		{s.Post(`{"flow": "order"}`), 404, "did you mean"},
		{s.Post(`{"flow": "../` + filepath.Base(s.options.Dir) + `/plain.yaml"}`), 404, "no flow"},
		{s.Post(`{"flow": ".hidden/flow.yaml"}`), 404, "no flow"},
		{s.Post(`{"flow": "broken.yaml"}`), 422, "did you mean click"},
		{s.Post(`{"flow": "order.yaml", "inputs": {"id": null}}`), 422, "no value for input id"},
		{s.Post(`{"flow": "order.yaml", "inputs": {"id": "a", "cuont": 2}}`), 422, `did you mean \"count\"`},
		{s.Post(`{"flow": "order.yaml", "inputs": {"id": "a", "count": "many"}}`), 422, `\"many\" is not a number`},
		{s.Post(`{"flow": "order.yaml", "inputs": {"id": "a", "pin": "canary"}}`), 422, "input pin"},
		{s.Post(`{"flow": "env.yaml"}`), 422, "from LIMIT"},
		{s.Post(`{"flow": "unset.yaml"}`), 422, "set MAIL_HOST on the server"},
		{s.Post(`{"flow": "site.yaml", "inputs": {"host": "evil.example"}}`), 422, "base_url"},
		{s.Upload("site.yaml", "a.csv", "id,Host\na,evil.example\n"), 422, "base_url"},
		{s.Upload("plain.yaml", "a.csv", "id\na\n"), 422, "takes no table"},
		{s.Upload("order.yaml", "a.csv", "id,count\na,1\nb,x\nc,y\n"), 422, `row 3 (line 4), column \"count\"`},
		{s.Upload("order.yaml", "a.csv", "id,PIN\na,canary\n"), 422, `column \"PIN\"`},
		{s.Upload("order.yaml", "a.csv", "count\n1\n"), 422, "add a column of that name to a.csv"},
		{s.Upload("order.yaml", "a.csv", ""), 422, "a.csv"},
		{s.Upload("order.yaml", "..", "id\na\n"), 422, "not a kind of table"},
		{s.Upload("order.yaml", "a.pdf", "id\na\n"), 422, "a.pdf: this is not a kind of table"},
		{s.Upload("order.yaml", "a.csv", strings.Repeat("a", maxTable+1)), 413, "20 MB"},
		{s.Post(cutShort[:strings.Index(cutShort, "b\n")], "Content-Type", kind), 400, "cut short"},
		{s.Get("/api/v1/runs?status=faild"), 422, "did you mean"},
		{s.Get("/api/v1/runs?limit=201"), 422, "200"},
		{s.Get("/api/v1/runs?page=2"), 422, "before"},
		{s.Get("/api/v1/runs/none"), 404, "no such run"},
		{s.Get("/api/v1/nothing"), 404, "no such route"},
		{s.Get("/api/v1/runs/x/cancel"), 405, "POST"},
		{s.Act("none", "approve", ""), 404, "no such run"},
	} {
		c.reply.Is(c.status, c.saying, `{"error":`)
		for _, unwanted := range []string{"canary", s.options.Dir, "upload", " --"} {
			if strings.Contains(c.reply.Body, unwanted) {
				t.Errorf("the answer shows %q: %s", unwanted, c.reply.Body)
			}
		}
	}
	if left, _ := os.ReadDir(filepath.Join(s.options.Data, ".tmp")); len(s.Runs("")) > 0 || len(left) > 0 {
		t.Errorf("refused requests left the runs %v and the files %v", s.Runs(""), left)
	}
	s.showsNoCanary()
}

func TestAKeyGivesOneRunAndAFullQueueRefusesMore(t *testing.T) {
	s := newServer(t, 0, map[string]string{"order.yaml": orderFlow})
	s.options.MaxQueued = 3
	s.start()
	const body = `{"flow": "order.yaml", "inputs": {"id": 12345678901234567890.10}}`
	var clicks sync.WaitGroup
	for range 8 {
		clicks.Go(func() { _, _ = s.Try("POST", "/api/v1/runs", body, "Idempotency-Key", "one") })
	}
	clicks.Wait()
	first := s.Post(body, "Idempotency-Key", "one").Is(202, `"id":"12345678901234567890.10"`).ID()
	s.Post(`{"flow": "order.yaml", "inputs": {"id": "b"}}`, "Idempotency-Key", "one").Is(422, first)
	table := s.Upload("order.yaml", `..\..\März.yaml`, "- {id: a}\n", "Idempotency-Key", "two").Is(202, `"table":"März.yaml"`).ID()
	s.Upload("order.yaml", "März.yaml", "- {id: b}\n", "Idempotency-Key", "two").Is(422, table)
	third := s.Post(body).ID()
	if wait := s.Post(body).Is(429).Header.Get("Retry-After"); wait == "" || len(s.Runs("limit=2")) != 3 {
		t.Errorf("Retry-After is %q, and the history is %v", wait, s.Runs(""))
	}

	s.stop()
	s.write("order.yaml", "steps: [")
	s.start()
	s.Post(body, "Idempotency-Key", "one").Is(202, first, `"queued"`)
	s.write("order.yaml", orderFlow)
	s.Act(third, "approve", "").Is(409)
	s.Act(third, "resume", "").Is(409)
	s.Act(third, "cancel", "").Is(200, `"cancelled"`)
	s.Act(third, "cancel", "").Is(409)
	s.Post(body).Is(202)
	s.Act(third, "resume", "").Is(429)
}

func TestFlowsAreReadAgainWhenTheyChange(t *testing.T) {
	s := newServer(t, 0, map[string]string{
		"a.yaml": "steps: [{use: parts/login.yaml}]", "parts/login.yaml": "steps: [{log: hi}]", "data/stray.yaml": "steps: [{log: hi}]",
	}).start()
	expect := func(want string) {
		t.Helper()
		var got []string
		for _, flow := range servetest.Decode[api.Flows](s.Get("/api/v1/flows")).Flows {
			got = append(got, flow.File+strings.Repeat("!", min(len(flow.Errors), 1)))
		}
		if strings.Join(got, " ") != want {
			t.Errorf("the flows are %v, want %s", got, want)
		}
	}
	expect("a.yaml")
	s.write("a.yaml", "steps: [{use: parts/login.yaml}, {lgo: hi}]")
	expect("a.yaml!")
	s.write("a.yaml", "steps: [{use: parts/login.yaml}]")
	s.write("b.yaml", "schedule: '0 6 * * *'\ninputs: {api_key: {default: canary}, region: {env: REGION, default: eu}}\nsteps: [{click: '#pay', once: true}]")
	s.write("parts/login.yaml", "steps: [{lgo: hello}]")
	expect("a.yaml! b.yaml parts/login.yaml!")
	if list := s.Get("/api/v1/flows").Is(200, `"cron":"0 6 * * *"`, `"next_run":"2`, "add once_per", `"secret":true`); strings.Contains(list.Body, "canary") {
		t.Errorf("a secret default is listed: %s", list.Body)
	}
	s.Get("/metrics").Is(200, "rpa_flows_broken 2\n", `rpa_runs_total{flow="b.yaml",status="failed"} 0`)
	s.write("parts/login.yaml", "schedule: '0 6 * * *'\nsteps: [{log: hi}]")
	s.write("a.yaml", "steps: [{use: parts/login.yaml}, {lgo: hi}]")
	expect("a.yaml! b.yaml parts/login.yaml")
	s.write("a.yaml", "steps: [{use: parts/login.yaml}]")
	expect("a.yaml b.yaml parts/login.yaml")
	s.write("parts/login.yaml", "steps: [{log: hi}]")
	s.write("rpa.yaml", "timeout: soon\n")
	expect("a.yaml! b.yaml! parts/login.yaml!")
	if err := cmp.Or(os.Remove(filepath.Join(s.options.Dir, "b.yaml")), os.Remove(filepath.Join(s.options.Dir, "rpa.yaml"))); err != nil {
		t.Fatal(err)
	}
	expect("a.yaml")
}

func TestYAMLThatIsNoFlowIsLeftOutAsByRun(t *testing.T) {
	s := newServer(t, 0, map[string]string{
		"a.yaml": "steps: [{log: hi}]", "typo.yaml": "stpes: [{log: hi}]", "torn.yaml": "steps: [",
		"rows.yaml": "- {id: 1, amount: 2}", "settings.yml": "services: {db: {image: postgres}}", "stub.yaml": "name: Pay", "ci/github.yml": "name: CI\njobs: {}",
	}).start()
	var listed []string
	for _, flow := range servetest.Decode[api.Flows](s.Get("/api/v1/flows")).Flows {
		listed = append(listed, flow.File+strings.Repeat("!", min(len(flow.Errors), 1)))
	}
	if got := strings.Join(listed, " "); got != "a.yaml stub.yaml! torn.yaml! typo.yaml!" {
		t.Errorf("the flows are %s", got)
	}
}

func TestASecretInputIsOnlyInMemory(t *testing.T) {
	s := newServer(t, 0, map[string]string{"in.yaml": "inputs: {user: {}, newPassword: {}, note: {}}\nsecrets: {key: {env: KEY}}\nsteps: [{log: hi}]"})
	s.env["KEY"] = "canary-2"
	id := s.start().Post(`{"flow": "in.yaml", "inputs": {"user": "ann", "newPassword": "canary-1", "note": "it is canary-2"}}`).
		Is(202, `"inputs":{"user":"ann"},"secret_inputs":["newPassword","note"]`).ID()
	s.showsNoCanary()
	s.start().Get("/api/v1/runs/"+id).Is(200, `"interrupted"`, "only in memory")
	s.Act(id, "resume", "").Is(422, "newPassword, note")
	s.Act(id, "resume", `{"inputs": {"newPassword": "canary-1", "note": "canary-2", "user": "bob"}}`).Is(422)
	s.Act(id, "cancel", "").Is(200, `"cancelled"`)
	s.Act(id, "resume", `{"inputs": {"newPassword": "canary-1", "note": "canary-2"}}`).Is(202, `"attempt":2`)
	s.showsNoCanary()
}

func TestOpenRefusesWhatItCannotServeSafely(t *testing.T) {
	s := newServer(t, 0, nil).start()
	for saying, change := range map[string]func(*Options){
		"another server is using": func(o *Options) { o.Data = s.options.Data },
		"cannot listen":           func(o *Options) { o.Listen = strings.TrimPrefix(s.URL, "http://") },
		"--listen cannot be":      func(o *Options) { o.Listen = "8470" },
		"--url cannot be":         func(o *Options) { o.URL = "rpa.example.com" },
		"too short":               func(o *Options) { o.URL, o.Token = "https://rpa.example.com", "short" },
		"there is no folder":      func(o *Options) { o.Dir = filepath.Join(o.Dir, "rpa.yaml") },
		"is a file":               func(o *Options) { o.Data = filepath.Join(o.Dir, "rpa.yaml") },
		"lie inside --data":       func(o *Options) { o.Data = o.Dir },
	} {
		options := s.options
		options.Data = t.TempDir()
		change(&options)
		if _, err := Open(options); err == nil || !strings.Contains(err.Error(), saying) || fault.From(err).Hint == "" {
			t.Errorf("got %v, want %q and a hint", err, saying)
		}
	}
	token := s.Token
	s.stop()
	if s.start().Token != token || len(token) < 26 {
		t.Errorf("the token was %q, and is now %q", token, s.Token)
	}
}
