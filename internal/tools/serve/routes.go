package serve

import (
	"errors"
	"io"
	"net/http"
	"slices"
	"strings"

	"github.com/rpa/rpa/internal/base/fault"
	"github.com/rpa/rpa/internal/lang/jsonvalue"
	"github.com/rpa/rpa/internal/tools/serve/api"
	"github.com/rpa/rpa/internal/tools/serve/store"
	"github.com/rpa/rpa/internal/tools/serve/web"
)

// route is one line of the API. The mux and the OpenAPI description are both made from it.
type route struct {
	method, path, name, summary string
	parameters                  []parameter
	// takes and gives are values of the bodies' types. Where gives is text, it is the media type of an answer that handle writes itself.
	takes, gives any
	status       int
	handle       func(http.ResponseWriter, *http.Request) (any, error)
}

type parameter struct{ in, name, kind, description string }

func (s *Server) routes() []route {
	const get, post, ok, accepted, run = http.MethodGet, http.MethodPost, http.StatusOK, http.StatusAccepted, "/api/v1/runs/{id}"
	filters := []parameter{
		{"query", "q", "string", "Words to find in the run's ID, flow, inputs, table, keys and error."},
		{"query", "status", "string", "One status, or several with commas between them."},
		{"query", "flow", "string", "A flow's file."},
		{"query", "doubts", "boolean", "Only runs with rows that are still in doubt."},
		{"query", "limit", "integer", "The size of a page, from 1 to 200. It is 50 by default."},
		{"query", "before", "string", "The next of the previous page."},
	}
	key := []parameter{{"header", "Idempotency-Key", "string", "The same key gives the same run, for as long as the history has it."}}
	return []route{
		{get, "/api/v1/flows", "listFlows", "List the flows, with their last and next runs", nil, nil, api.Flows{}, ok, s.listFlows},
		{post, "/api/v1/runs", "startRun", "Check the inputs and the table, and queue a run", key, api.Start{}, api.Run{}, accepted, s.startRun},
		{get, "/api/v1/runs", "listRuns", "List the history, newest first", filters, nil, api.Runs{}, ok, s.listRuns},
		{get, run, "getRun", "Get a run with its result", nil, nil, api.Detail{}, ok, s.getRun},
		{get, run + "/events", "watchRun", "Follow a run: `run` events hold a Run, and `progress` events a line of events.jsonl", nil, nil, "text/event-stream", ok, s.watchRun},
		{get, run + "/files/{path...}", "getFile", "Get one of a run's reports, pictures or files", nil, nil, "*/*", ok, s.getFile},
		{post, run + "/cancel", "cancelRun", "Cancel a run: one in progress ends after its finally, and an interrupted one is given up", nil, nil, api.Run{}, ok, s.cancelRun},
		{post, run + "/approve", "approve", "Approve a pause", nil, api.Answer{}, api.Run{}, ok, s.answer(true)},
		{post, run + "/decline", "decline", "Decline a pause", nil, api.Answer{}, api.Run{}, ok, s.answer(false)},
		{post, run + "/resume", "resumeRun", "Go on with a run that has ended, and settle its rows in doubt", nil, api.Resume{}, api.Run{}, accepted, s.resumeRun},
		{get, "/api/v1/heals", "listHeals", "List the heals to review, by file", nil, nil, api.Heals{}, ok, s.listHeals},
		{post, "/api/v1/heals/{id}/accept", "acceptEdit", "Write an edit into its file", nil, nil, api.Heals{}, ok, s.acceptEdit},
		{post, "/api/v1/heals/{id}/reject", "rejectHeal", "Forget the heals of this heal's step, and never make them again", nil, nil, api.Heals{}, ok, s.rejectHeal},
		{get, "/openapi.json", "describe", "Get this description", nil, nil, "application/json", ok, s.describe},
		{get, "/metrics", "getMetrics", "Get the metrics, for Prometheus", nil, nil, "text/plain", ok, s.getMetrics},
		{get, "/healthz", "getHealth", "See that the server is up; this alone needs no token", nil, nil, "text/plain", ok, getHealth},
	}
}

func (s *Server) handler() http.Handler {
	mux := http.NewServeMux()
	methods := map[string][]string{}
	for _, route := range s.routes() {
		methods[route.path] = append(methods[route.path], route.method)
		mux.HandleFunc(route.method+" "+route.path, func(w http.ResponseWriter, r *http.Request) {
			if body, err := route.handle(w, r); err != nil {
				s.fail(w, r, err)
			} else if body != nil {
				writeJSON(w, route.status, body)
			}
		})
	}
	// The mux's own refusals are not JSON.
	for path, allowed := range methods {
		mux.HandleFunc(path, func(w http.ResponseWriter, r *http.Request) {
			w.Header().Set("Allow", strings.Join(slices.Sorted(slices.Values(allowed)), ", "))
			s.fail(w, r, api.Refuse(http.StatusMethodNotAllowed, "this route takes only %s", strings.Join(allowed, " and ")))
		})
	}
	mux.HandleFunc("/api/", func(w http.ResponseWriter, r *http.Request) {
		s.fail(w, r, api.Refuse(http.StatusNotFound, "there is no such route").WithHint("/openapi.json lists them"))
	})
	mux.Handle("GET /{$}", web.Handler())
	return s.guard(mux)
}

func getHealth(w http.ResponseWriter, _ *http.Request) (any, error) {
	_, _ = io.WriteString(w, "ok\n")
	return nil, nil
}

func writeJSON(w http.ResponseWriter, status int, body any) {
	w.Header().Set("Content-Type", "application/json")
	w.WriteHeader(status)
	_ = jsonvalue.WriteJSON(w, body, "") // The caller has gone.
}

// fail answers with an error. The text of an unexpected one goes only to the log.
func (s *Server) fail(w http.ResponseWriter, r *http.Request, err error) {
	refusal, refused := errors.AsType[*api.Refusal](err)
	_, explained := errors.AsType[*fault.Error](err)
	switch {
	case refused:
	case errors.Is(err, store.ErrNoRun):
		refusal = api.Refuse(http.StatusNotFound, "there is no such run").WithHint("old runs are pruned")
	case explained:
		refusal = &api.Refusal{Status: http.StatusInternalServerError, Problem: api.Problem{Error: s.flows.Failures(err)[0]}}
	default:
		refusal = api.Refuse(http.StatusInternalServerError, "the server could not do that").WithHint("its log says why")
	}
	switch refusal.Status {
	case http.StatusInternalServerError:
		s.log.Error("a request failed", "route", r.Pattern, "error", err)
	case http.StatusTooManyRequests, http.StatusServiceUnavailable:
		w.Header().Set("Retry-After", "10")
	}
	writeJSON(w, refusal.Status, refusal.Problem)
}
