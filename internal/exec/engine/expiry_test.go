package engine_test

import (
	"fmt"
	"net/http"
	"strings"
	"sync"
	"testing"

	"github.com/rpa/rpa/internal/testing/flowtest"
	"github.com/rpa/rpa/pkg/result"
)

// expiringSite ends its session when it is asked for a path for the first time. Its login page has the same button as its form.
type expiringSite struct {
	*flowtest.Site
	mu             sync.Mutex
	logins, ticket int
}

func newExpiringSite(t *testing.T, endsAt string, goodLogins int) *expiringSite {
	s := &expiringSite{Site: flowtest.Serve(t, flowtest.Pages{"/login": `<button onclick="hit('wrong button')">Send</button>`})}
	s.Handle("/enter", func(w http.ResponseWriter, _ *http.Request) {
		s.mu.Lock()
		defer s.mu.Unlock()
		if s.logins++; s.logins <= goodLogins {
			s.ticket++
			http.SetCookie(w, &http.Cookie{Name: "ticket", Value: fmt.Sprint(s.ticket)})
		}
		flowtest.WritePage(w, http.StatusOK, "")
	})
	s.Handle("*", func(w http.ResponseWriter, r *http.Request) {
		s.mu.Lock()
		defer s.mu.Unlock()
		if r.URL.Path == endsAt {
			s.ticket, endsAt = s.ticket+1, ""
		}
		if cookie, err := r.Cookie("ticket"); err != nil || cookie.Value != fmt.Sprint(s.ticket) {
			http.Redirect(w, r, "/login", http.StatusFound)
			return
		}
		flowtest.WritePage(w, http.StatusOK, fmt.Sprintf(`<button onclick="hit('%s')">Send</button>`, r.URL.Path))
	})
	return s
}

func (s *expiringSite) run(t *testing.T, workers int) (statuses string, flows []result.Flow) {
	project := flowtest.NewProject(t, s.Site)
	project.Write("login.yaml", "steps: [goto: /enter]\n")
	project.Write("rows.csv", "id\na\nb\nc\n")
	request := project.Options.Request
	request.Out, request.Workers, request.Paths = t.TempDir(), workers, []string{project.Write("flow.yaml", `
session: {flow: login.yaml, expired: page.url contains "/login"}
data: {file: rows.csv, key: id}
inputs: {id: {}}
timeout: 60s
steps:
  - goto: /form/${{ inputs.id }}
    continue_on_error: true
  - click: button
    once: true
  - goto: /done/${{ inputs.id }}
finally:
  - log: ended ${{ flow.status }}
`)}
	run, err := flowtest.NewRunner(t).Run(t.Context(), request)
	if err != nil {
		t.Fatal(err)
	}
	for _, flow := range run.Flows {
		statuses += string(flow.Status) + " "
		if got := strings.Count(fmt.Sprint(flow.Steps), "[ended "+string(flow.Status)+"]"); got != 1 || strings.Count(fmt.Sprint(flow.Steps), "[ended ") != 1 {
			t.Errorf("finally did not run once, with the row's status: %+v", flow.Steps)
		}
	}
	return strings.TrimSpace(statuses), run.Flows
}

func TestAnExpiredSession(t *testing.T) {
	for name, c := range map[string]struct {
		endsAt               string
		goodLogins           int
		statuses, hits, says string
		logins               int
	}{
		"before once, the row starts over":      {"/form/b", 9, "passed passed passed", "/form/a /form/b /form/c", "started over", 2},
		"after once, the row is in doubt":       {"/done/b", 9, "passed in_doubt passed", "/form/a /form/b /form/c", "expired after the `once` step", 2},
		"a wrong password is not tried for all": {"", 0, "failed failed failed", "", "logging in again did not help", 2},
	} {
		t.Run(name, func(t *testing.T) {
			t.Parallel()
			site := newExpiringSite(t, c.endsAt, c.goodLogins)
			statuses, flows := site.run(t, 1)
			said := fmt.Sprint(flows[1].Warnings, flows[1].Error)
			if statuses != c.statuses || site.logins != c.logins || !strings.Contains(said, c.says) {
				t.Errorf("ended as %s after %d logins, saying %s", statuses, site.logins, said)
			}
			site.ExpectHits(t, strings.Fields(c.hits)...)
		})
	}
}

func TestWorkersShareOneNewLogin(t *testing.T) {
	t.Parallel()
	site := newExpiringSite(t, "", 9)
	var arrived sync.WaitGroup
	arrived.Add(3)
	// Each row's first visit finds the session ended, once all three are there.
	for _, id := range []string{"a", "b", "c"} {
		var first sync.Once
		site.Handle("/form/"+id, func(w http.ResponseWriter, r *http.Request) {
			expired := false
			first.Do(func() { expired = true; arrived.Done(); arrived.Wait() })
			if expired {
				http.Redirect(w, r, "/login", http.StatusFound)
				return
			}
			flowtest.WritePage(w, http.StatusOK, "<button>Send</button>")
		})
	}
	if statuses, _ := site.run(t, 3); statuses != "passed passed passed" || site.logins != 2 {
		t.Errorf("ended as %s after %d logins", statuses, site.logins)
	}
}
