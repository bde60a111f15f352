package serve

import (
	"encoding/json"
	"fmt"
	"io"
	"net/http"
	"os"
	"path/filepath"
	"strings"
	"testing"

	"github.com/santhosh-tekuri/jsonschema/v5"

	"github.com/rpa/rpa/internal/lang/jsonvalue"
	"github.com/rpa/rpa/internal/testing/flowtest"
	"github.com/rpa/rpa/internal/testing/servetest"
	"github.com/rpa/rpa/internal/tools/serve/api"
	"github.com/rpa/rpa/pkg/result"
)

// sendFlow sends its id once. An id that starts with lost then fails, which leaves it in doubt.
const sendFlow = `inputs: {id: {}, count: {type: number, default: 1}, password: {default: ""}}
steps:
  - request: {url: "/hit?name=${{ inputs.id }}", method: POST}
    once: true
  - if: inputs.id startsWith "lost" and inputs.count == 1
    fail: no receipt for ${{ inputs.id }} ${{ inputs.password }}
`

func siteServer(t *testing.T, files map[string]string) (*testServer, *flowtest.Site) {
	s, site := newServer(t, 2, files), flowtest.Serve(t, nil)
	s.options.Request.BaseURL = site.URL
	return s, site
}

func TestARowIsSentOnceByFormOrTable(t *testing.T) {
	s, site := siteServer(t, map[string]string{"send.yaml": sendFlow, "east/send.yaml": sendFlow})
	s.start()
	// Two clicks without a key, and the second with a new password.
	first := s.Post(`{"flow": "send.yaml", "inputs": {"id": "a", "password": "canary-1"}}`).ID()
	second := s.Post(`{"flow": "send.yaml", "inputs": {"id": "a", "password": "canary-2"}}`).ID()
	s.Await(first, api.Passed)
	if run := s.Await(second, api.Passed); !strings.HasPrefix(run.Note, "skipped: ran 2") {
		t.Errorf("the second run says %q", run.Note)
	}
	s.showsNoCanary()
	run := s.start().Await(s.Upload("send.yaml", "rows.csv", "ID;Count\r\na;1\r\nb;2\r\n").ID(), api.Passed)
	if run.Counts[result.Skipped] != 1 || run.Counts[result.Passed] != 1 {
		t.Errorf("the table's rows ended as %v", run.Counts)
	}
	s.Await(s.Post(`{"flow": "send.yaml", "inputs": {"id": "b", "count": "2"}}`).ID(), api.Passed)
	site.ExpectHits(t, "a", "b")

	s.Await(s.Post(`{"flow": "east/send.yaml", "inputs": {"id": "a"}}`).ID(), api.Passed)
	if err := os.Rename(filepath.Join(s.options.Dir, "east"), filepath.Join(s.options.Dir, "west")); err != nil {
		t.Fatal(err)
	}
	if moved := s.Await(s.Post(`{"flow": "west/send.yaml", "inputs": {"id": "a"}}`).ID(), api.Errored); !strings.Contains(moved.Error.Hint, "west.send") {
		t.Errorf("a moved flow ends with %+v", moved.Error)
	}
	site.ExpectHits(t, "a", "b", "a")
}

func TestRowsInDoubtAreSettledOnceAndInOnePlace(t *testing.T) {
	s, site := siteServer(t, map[string]string{
		"one.yaml": sendFlow, "many.yaml": "data: {file: rows.csv, key: id}\n" + sendFlow, "rows.csv": "id\nlost-1\nlost-2\n",
	})
	s.start()
	night1 := s.Await(s.Post(`{"flow": "many.yaml"}`).ID(), api.InDoubt).ID
	night2 := s.Await(s.Upload("many.yaml", "fixed.csv", "id,count\nlost-1,2\nlost-2,2\n").ID(), api.InDoubt)
	if open := s.Runs("doubts=true&q=st-2"); len(open) != 1 || open[0].ID != night2.ID || len(night2.Doubts) != 2 {
		t.Fatalf("in doubt are %+v and %+v", open, night2.Doubts)
	}
	s.Act(night1, "resume", `{"rerun": ["lost-1"]}`).Is(409, night2.ID)
	s.Act(night2.ID, "resume", `{"rerun": ["lost-9"]}`).Is(422, "no row named")
	s.Act(night2.ID, "resume", `{"rerun": ["lost-1"], "mark_done": ["lost-1"]}`).Is(422, "twice")
	s.Act(night2.ID, "resume", `{"rerun": ["lost-1"], "mark_done": ["lost-2"], "attempt": 1}`).Is(202)
	s.Await(night2.ID, api.Passed)
	s.Act(night2.ID, "resume", `{"rerun": ["lost-1"], "attempt": 1}`).Is(409)
	site.ExpectHits(t, "lost-1", "lost-2", "lost-1")

	single := s.Await(s.Post(`{"flow": "one.yaml", "inputs": {"id": "lost-3", "password": "canary"}}`).ID(), api.InDoubt)
	if doubt := single.Doubts[0]; doubt.Name != "one.yaml" || doubt.Message != "no receipt for lost-3 ***" {
		t.Errorf("the doubt is %+v", doubt)
	}
	s.checkAgainstDescription("/api/v1/runs/"+single.ID, "Detail")
	s.checkAgainstDescription("/api/v1/runs", "Runs")
	s.checkAgainstDescription("/api/v1/flows", "Flows")
	s.checkAgainstDescription("/api/v1/runs/none", "Problem")
	s.Act(single.ID, "resume", `{"mark_done": ["one.yaml"], "inputs": {"password": "canary-2"}}`).Is(202)
	s.Await(single.ID, api.Passed)
	s.Get("/metrics").Is(200, "rpa_runs_in_doubt 0\n", `rpa_runs_total{flow="many.yaml",status="in_doubt"} 2`)
	s.showsNoCanary()
	site.ExpectHits(t, "lost-1", "lost-2", "lost-1", "lost-3")
}

func TestARowInDoubtWithoutAKeyShowsItsValuesButNoSecret(t *testing.T) {
	flow := strings.Replace(sendFlow, "inputs: {", "secrets: {key: {env: KEY}}\ninputs: {note: {default: ''}, ", 1)
	s, _ := siteServer(t, map[string]string{
		"send.yaml": flow, "own.yaml": "data: own.csv\n" + strings.Replace(flow, "steps:\n", "steps:\n  - pause: Go on?\n", 1), "own.csv": "id\nlost-5\n",
	})
	s.env["KEY"] = "canary-key"
	s.start()
	run := s.Await(s.Upload("send.yaml", "rows.csv", `ID,Password,Note,Unused
fine,,,
lost-1,canary-1,urgent,canary
lost-2,canary-2,it is canary-2,
lost-3,,with canary-key,
`).ID(), api.InDoubt)
	var values []map[string]any
	for _, doubt := range run.Doubts {
		values = append(values, doubt.Values)
	}
	if got := jsonvalue.JSON(values); got != `[{"id":"lost-1","note":"urgent"},{"id":"lost-2"},{"id":"lost-3"}]` {
		t.Errorf("the rows in doubt show %s", got)
	}

	// The table changes under the run, so its first row is no longer the one that was sent.
	id := s.Post(`{"flow": "own.yaml"}`).ID()
	s.Await(id, api.Paused)
	s.write("own.csv", "id\nanother\n")
	s.Act(id, "approve", "").Is(200)
	if doubt := s.Await(id, api.InDoubt).Doubts[0]; doubt.Values != nil {
		t.Errorf("the row in doubt shows %v", doubt.Values)
	}
}

// checkAgainstDescription checks an answer against one of the schemas in /openapi.json.
func (s *testServer) checkAgainstDescription(path, name string) {
	s.T.Helper()
	compiler := jsonschema.NewCompiler()
	if err := compiler.AddResource("openapi.json", strings.NewReader(s.Get("/openapi.json").Is(200).Body)); err != nil {
		s.T.Fatal(err)
	}
	schema := compiler.MustCompile("openapi.json" + schemaPath + name)
	if err := schema.Validate(servetest.Decode[any](s.Get(path))); err != nil || schema.Validate(object{}) == nil {
		s.T.Errorf("%s against %s: %#v", path, name, err)
	}
}

const approvalFlow = `inputs: {id: {}}
steps:
  - pause: Begin ${{ inputs.id }}?
  - pause: Pay ${{ inputs.id }}?
  - request: {url: "/hit?name=paid-${{ inputs.id }}", method: POST}
    once: true
finally:
  - request: {url: "/hit?name=${{ flow.status }}-${{ inputs.id }}", method: POST}
`

func TestAnAnswerCountsOnlyForItsPause(t *testing.T) {
	s, site := siteServer(t, map[string]string{"pay.yaml": approvalFlow, "other.yaml": "steps: [{log: hi}]", "rpa.yaml": "timeout: 60s\nnotify: [{on: pause, webhook: {env: HOOK}}]"})
	messages := make(chan []byte, 10)
	site.Handle("/hook", func(_ http.ResponseWriter, r *http.Request) {
		message, _ := io.ReadAll(r.Body)
		messages <- message
	})
	s.env["HOOK"], s.options.Workers = site.URL+"/hook", 1
	s.start()
	start := func(id string) string {
		return s.Post(fmt.Sprintf(`{"flow": "pay.yaml", "inputs": {"id": %q}}`, id)).ID()
	}
	a, b := start("a"), start("b")
	first := s.Await(a, api.Paused).Pauses[0]
	if picture := s.Get("/api/v1/runs/"+a+"/files/"+first.Screenshot).Is(200, "PNG"); first.Message != "Begin a?" || picture.Header.Get("Content-Type") != "image/png" {
		t.Errorf("the pause is %+v", first)
	}
	if message := string(<-messages); !strings.Contains(message, s.URL+"/#/runs/"+a) {
		t.Errorf("the notification has no link: %s", message)
	}
	// The paused run frees its worker, but not its flow's ledger.
	s.Await(s.Post(`{"flow": "other.yaml"}`).ID(), api.Passed)
	s.Await(b, api.Queued)

	s.Act(a, "approve", "").Is(200)
	second := s.Await(a, api.Paused).Pauses[0]
	s.Act(a, "approve", "").Is(409, "must name its pause")
	s.Act(a, "approve", `{"pause": "`+first.ID+`"}`).Is(409, "that pause is over")
	site.ExpectHits(t)
	s.Do("POST", "/api/v1/runs/"+a+"/approve", `{"pause": "`+second.ID+`"}`, "X-Forwarded-User", "ann\tB").Is(200)
	if done := s.Await(a, api.Passed).Actions; len(done) != 3 || done[2].By != "ann\tB (127.0.0.1)" || done[2].Detail != "Pay a?" {
		t.Errorf("the actions are %+v", done)
	}

	s.Act(b, "decline", `{"pause": "`+s.Await(b, api.Paused).Pauses[0].ID+`"}`).Is(200)
	s.Await(b, api.Failed)
	s.Act(b, "resume", "").Is(202)
	s.Await(b, api.Paused)
	s.Act(b, "approve", `{"pause": "`+first.ID+`"}`).Is(409)
	s.Act(b, "cancel", "").Is(200)
	s.Await(b, api.Cancelled)

	c, d := start("c"), start("d")
	s.Await(c, api.Paused)
	s.stop()
	site.ExpectHits(t, "paid-a", "passed-a", "failed-b", "interrupted-b", "interrupted-c")
	for _, line := range []string{"msg=start run=" + a, "msg=approve run=" + a, "msg=decline run=" + b, "msg=resume run=" + b, "msg=cancel run=" + b} {
		if !strings.Contains(s.log.String(), line) {
			t.Errorf("the log lacks %q:\n%s", line, &s.log)
		}
	}
	s.start().Await(c, api.Interrupted)
	s.Act(c, "approve", "").Is(409)
	s.Await(d, api.Paused)
}

func TestFilesStayInsideTheirFoldersAndCannotRun(t *testing.T) {
	s, site := siteServer(t, map[string]string{
		"get.yaml": "steps:\n  - goto: /\n  - download: a\n  - save_state: login.json\n  - screenshot: end.png",
		"read.yaml": `inputs: {bare: {default: ""}, name: {default: ""}, url: {default: ""}}
steps:
  - {if: 'inputs.bare != ""', read: "${{ inputs.bare }}", as: file}
  - {if: 'inputs.url != ""', goto: "${{ inputs.url }}"}
  - {read: "inbox/${{ inputs.name }}", as: file}
outputs: {text: "${{ vars.file.text }}"}`,
		"inbox/a.txt": "a letter", "seed.txt": "canary",
	})
	site.Set("/", `<a href=/invoice download=report.html>Invoice</a>`)
	site.Set("/invoice", "<script>alert(1)</script>")
	run := s.start().Await(s.Post(`{"flow": "get.yaml"}`).ID(), api.Passed)
	files, download := "/api/v1/runs/"+run.ID+"/files/", run.Files[len(run.Files)-1].Path
	header := s.Get(files+download).Is(200, "alert(1)").Header
	if len(run.Files) != 4 || header.Get("Content-Type") != "application/octet-stream" || !strings.HasPrefix(header.Get("Content-Disposition"), "attachment") ||
		!strings.HasPrefix(header.Get("Content-Security-Policy"), "sandbox;") || header.Get("X-Content-Type-Options") != "nosniff" {
		t.Errorf("of %v, the last has the headers %v", run.Files, header)
	}
	s.Get(files+"report.html").Is(200, "rpa report")
	work := filepath.Join(s.options.Data, "runs", run.ID, "results", "files")
	if _, err := os.Stat(filepath.Join(work, "login.json")); err != nil {
		t.Error(err)
	}
	_ = os.Symlink(filepath.Join(s.options.Data, TokenFile), filepath.Join(work, "link")) // Not every system allows one.
	for _, path := range []string{"files/login.json", "files/link", "files", "", "journal.jsonl", "..%2F..%2F..%2Ftoken", "%2e%2e/events-1.jsonl", "..%5C..%5C..%5Ctoken", "%2Fetc%2Fpasswd"} {
		s.Get(files + path).Is(404)
	}

	seed := filepath.ToSlash(filepath.Join(s.options.Dir, "seed.txt"))
	for inputs, saying := range map[string]string{
		`"bare": "seed.txt"`: "cannot choose", `"name": "../seed.txt"`: "would leave the folder", `"url": "file://` + seed + `"`: "not an http",
	} {
		if run := s.Await(s.Post(`{"flow": "read.yaml", "inputs": {`+inputs+`}}`).ID(), api.Failed); !strings.Contains(run.Error.Message, saying) {
			t.Errorf("%s ends with %+v", inputs, run.Error)
		}
	}
	id := s.Post(`{"flow": "read.yaml", "inputs": {"name": "a.txt"}}`).ID()
	stream := s.Get("/api/v1/runs/"+id+"/events").Is(200, `"type":"run_started"`, `"text":"a letter"`).Body
	events := strings.Split(strings.TrimSpace(stream), "\n\n")
	var last api.Run
	if err := json.Unmarshal([]byte(strings.TrimPrefix(events[len(events)-1], "event: run\ndata: ")), &last); err != nil || last.Status != api.Passed {
		t.Errorf("the stream ends with %s", events[len(events)-1])
	}
	_, after, _ := strings.Cut(stream, "id: ")
	firstID, _, _ := strings.Cut(after, "\n")
	if rest := s.Get("/api/v1/runs/"+id+"/events", "Last-Event-ID", firstID).Body; strings.Count(rest, "event: progress") != strings.Count(stream, "event: progress")-1 {
		t.Errorf("after %s comes %s", firstID, rest)
	}
	s.showsNoCanary()
}

func TestHealsAreAcceptedAndRejectedAsTheyWereShown(t *testing.T) {
	const flow = "timeout: 2s\nsteps:\n  - goto: /\n    timeout: 60s\n  - click: \"#save\"\n  - click: \"#print\"\n"
	s, site := siteServer(t, map[string]string{"a.yaml": flow})
	page := `<button id=save%s>Save the order</button> <a href=# id=print%[1]s>Print the receipt</a>`
	site.Set("/", fmt.Sprintf(page, ""))
	s.start().Await(s.Post(`{"flow": "a.yaml"}`).ID(), api.Passed)
	site.Set("/", fmt.Sprintf(page, "-new"))
	healed := s.Await(s.Post(`{"flow": "a.yaml"}`).ID(), api.Passed).Healed
	s.checkAgainstDescription("/api/v1/heals", "Heals")
	both := servetest.Decode[api.Heals](s.Get("/api/v1/heals")).Edits[0]
	if !healed || both.File != "a.yaml" || len(both.Heals) != 2 || !strings.HasPrefix(both.Diff, "--- a.yaml") {
		t.Fatalf("the edit is %+v", both)
	}
	one := servetest.Decode[api.Heals](s.Do("POST", "/api/v1/heals/"+both.Heals[1].ID+"/reject", "").Is(200)).Edits[0]
	s.Do("POST", "/api/v1/heals/"+both.ID+"/accept", "").Is(409)
	s.Do("POST", "/api/v1/heals/"+one.ID+"/accept", "").Is(200, `"edits":[]`)
	if text, _ := os.ReadFile(filepath.Join(s.options.Dir, "a.yaml")); strings.Contains(string(text), `"#save"`) || !strings.Contains(string(text), `"#print"`) {
		t.Errorf("the flow is now\n%s", text)
	}
}
