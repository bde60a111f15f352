// Package servetest calls the API of rpa serve for tests.
package servetest

import (
	"bytes"
	"cmp"
	"encoding/json"
	"io"
	"mime/multipart"
	"net/http"
	"slices"
	"strings"
	"testing"
	"time"

	"github.com/rpa/rpa/internal/tools/serve/api"
)

// Client fails its test where a server does not answer as expected.
type Client struct {
	T          testing.TB
	URL, Token string
}

// Reply is an answer that has been read to its end.
type Reply struct {
	Status int
	Header http.Header
	Body   string
	t      testing.TB
}

// Try sends a request with the token. Headers are names and values in turn, and an empty value removes one.
func (c Client) Try(method, path, body string, headers ...string) (Reply, error) {
	request, err := http.NewRequest(method, c.URL+path, strings.NewReader(body))
	if err != nil {
		return Reply{}, err
	}
	request.Header.Set("Authorization", "Bearer "+c.Token)
	for pair := range slices.Chunk(headers, 2) {
		if request.Header.Set(pair[0], pair[1]); pair[1] == "" {
			request.Header.Del(pair[0])
		}
	}
	request.Host = cmp.Or(request.Header.Get("Host"), request.Host)
	client := http.Client{Timeout: 5 * time.Minute, CheckRedirect: func(*http.Request, []*http.Request) error { return http.ErrUseLastResponse }}
	response, err := client.Do(request)
	if err != nil {
		return Reply{}, err
	}
	defer func() { _ = response.Body.Close() }()
	text, err := io.ReadAll(response.Body)
	return Reply{response.StatusCode, response.Header, string(text), c.T}, err
}

// Do is Try for a server that must answer.
func (c Client) Do(method, path, body string, headers ...string) Reply {
	c.T.Helper()
	reply, err := c.Try(method, path, body, headers...)
	if err != nil {
		c.T.Fatal(err)
	}
	return reply
}

// Get asks for a path.
func (c Client) Get(path string, headers ...string) Reply {
	c.T.Helper()
	return c.Do(http.MethodGet, path, "", headers...)
}

// Post asks for a run.
func (c Client) Post(body string, headers ...string) Reply {
	c.T.Helper()
	return c.Do(http.MethodPost, "/api/v1/runs", body, headers...)
}

// Act sends a run one of cancel, approve, decline and resume.
func (c Client) Act(id, action, body string) Reply {
	c.T.Helper()
	return c.Do(http.MethodPost, "/api/v1/runs/"+id+"/"+action, body)
}

// Form is the body of a request with a table, and its Content-Type.
func Form(flow, name, table string) (body, kind string) {
	var text bytes.Buffer
	form := multipart.NewWriter(&text)
	// Writing to memory cannot fail.
	_ = form.WriteField("flow", flow)
	file, _ := form.CreateFormFile("table", name)
	_, _ = io.WriteString(file, table)
	_ = form.Close()
	return text.String(), form.FormDataContentType()
}

// Upload asks for a run with a table.
func (c Client) Upload(flow, name, table string, headers ...string) Reply {
	c.T.Helper()
	body, kind := Form(flow, name, table)
	return c.Post(body, append(headers, "Content-Type", kind)...)
}

// Is requires a status, and texts in the body.
func (r Reply) Is(status int, saying ...string) Reply {
	r.t.Helper()
	if r.Status != status {
		r.t.Fatalf("status %d, want %d: %.2000s", r.Status, status, r.Body)
	}
	for _, text := range saying {
		if !strings.Contains(r.Body, text) {
			r.t.Errorf("the answer lacks %q: %.2000s", text, r.Body)
		}
	}
	return r
}

// ID is that of the run that was accepted.
func (r Reply) ID() string {
	r.t.Helper()
	return Decode[api.Run](r.Is(http.StatusAccepted)).ID
}

// Decode reads a reply's JSON.
func Decode[T any](r Reply) (value T) {
	r.t.Helper()
	if err := json.Unmarshal([]byte(r.Body), &value); err != nil {
		r.t.Fatalf("%v: %.2000s", err, r.Body)
	}
	return value
}

// Run gets a run.
func (c Client) Run(id string) api.Detail {
	c.T.Helper()
	return Decode[api.Detail](c.Get("/api/v1/runs/" + id).Is(http.StatusOK))
}

// Runs gets every page of the history for a query, which may be empty.
func (c Client) Runs(query string) (runs []api.Run) {
	c.T.Helper()
	for page := (api.Runs{}); ; {
		page = Decode[api.Runs](c.Get("/api/v1/runs?before=" + page.Next + "&" + query).Is(http.StatusOK))
		if runs = append(runs, page.Runs...); page.Next == "" {
			return runs
		}
	}
}

// Await waits until a run has this status, and fails the test if it ends with another.
func (c Client) Await(id string, status api.Status) api.Detail {
	c.T.Helper()
	for deadline := time.Now().Add(5 * time.Minute); ; time.Sleep(10 * time.Millisecond) {
		run := c.Run(id)
		if run.Status == status {
			return run
		}
		if run.Status.Final() || time.Now().After(deadline) {
			c.T.Fatalf("the run is %s, want %s: %+v", run.Status, status, run.Error)
		}
	}
}
