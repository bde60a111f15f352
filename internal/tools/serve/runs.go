package serve

import (
	"errors"
	"io/fs"
	"mime"
	"net/http"
	"os"
	"path/filepath"
	"slices"
	"strconv"
	"strings"
	"time"

	"github.com/rpa/rpa/internal/base/suggest"
	"github.com/rpa/rpa/internal/report"
	"github.com/rpa/rpa/internal/tools/serve/api"
	"github.com/rpa/rpa/internal/tools/serve/queue"
	"github.com/rpa/rpa/internal/tools/serve/store"
)

func (s *Server) listFlows(http.ResponseWriter, *http.Request) (any, error) {
	flows, err := s.flows.Flows()
	if err != nil {
		return nil, err
	}
	list := api.Flows{Flows: make([]api.Flow, len(flows))}
	for i, flow := range flows {
		list.Flows[i] = flow.Flow
		last, err := s.queue.List(store.Filter{Flow: flow.File, Limit: 1})
		if err != nil {
			return nil, err
		}
		if len(last.Runs) > 0 {
			list.Flows[i].LastRun = &last.Runs[0]
		}
		if flow.Schedule != nil {
			list.Flows[i].NextRun = new(flow.Spec.Schedule.Next(time.Now()))
		}
	}
	return list, nil
}

func (s *Server) startRun(w http.ResponseWriter, r *http.Request) (_ any, err error) {
	const longestKey = 255
	start := queue.Start{IdempotencyKey: r.Header.Get("Idempotency-Key"), By: caller(r)}
	if len(start.IdempotencyKey) > longestKey {
		return nil, api.Refuse(http.StatusBadRequest, "the Idempotency-Key is longer than the limit of %d bytes", longestKey)
	}
	if kind, _, _ := mime.ParseMediaType(r.Header.Get("Content-Type")); kind != "multipart/form-data" {
		err = readJSON(r.Body, "the body", &start.Start)
	} else {
		var dir string
		if dir, err = os.MkdirTemp(s.queue.TempDir(), "upload"); err != nil {
			return nil, err
		}
		defer func() { _ = os.RemoveAll(dir) }() // The next start removes what is left.
		err = readForm(w, r, dir, &start)
	}
	if err != nil {
		return nil, err
	}
	if start.Table != "" {
		s.uploads <- struct{}{}
		defer func() { <-s.uploads }()
	}
	run, err := s.queue.Start(start)
	if err == nil {
		w.Header().Set("Location", "/api/v1/runs/"+run.ID)
	}
	return run, err
}

func (s *Server) listRuns(_ http.ResponseWriter, r *http.Request) (any, error) {
	const largestPage, longestSearch = 200, 200
	filter := store.Filter{Limit: 50}
	for name, values := range r.URL.Query() {
		value, hint := strings.Join(values, ","), ""
		var err error
		switch {
		case value == "":
		case name == "q":
			if filter.Search = value; len([]rune(value)) > longestSearch {
				hint = "give at most 200 characters"
			}
		case name == "flow":
			filter.Flow = value
		case name == "status":
			filter.Statuses, hint = readStatuses(value)
		case name == "doubts":
			if filter.InDoubt, err = strconv.ParseBool(value); err != nil {
				hint = "give true or false"
			}
		case name == "limit":
			if filter.Limit, _ = strconv.Atoi(value); filter.Limit < 1 || filter.Limit > largestPage {
				hint = "give a number from 1 to 200"
			}
		case name == "before":
			if filter.Before, _ = strconv.ParseInt(value, 10, 64); filter.Before < 1 {
				hint = "give the next of the previous page"
			}
		default:
			hint = "the parameters are q, status, flow, doubts, limit and before"
		}
		if hint != "" {
			return nil, api.Refuse(http.StatusUnprocessableEntity, "the parameter %.60q cannot be used so", name).WithHint("%s", hint)
		}
	}
	return s.queue.List(filter)
}

func readStatuses(list string) (statuses []api.Status, hint string) {
	var known []string
	for _, status := range api.Statuses() {
		known = append(known, string(status))
	}
	for name := range strings.SplitSeq(list, ",") {
		if !slices.Contains(known, name) {
			return nil, suggest.Hint(name[:min(len(name), 60)], known, "the statuses are")
		}
		statuses = append(statuses, api.Status(name))
	}
	return statuses, ""
}

func (s *Server) getRun(_ http.ResponseWriter, r *http.Request) (any, error) {
	run, _, err := s.queue.Get(r.PathValue("id"))
	if err != nil {
		return nil, err
	}
	detail := api.Detail{Run: run.Run, Doubts: []api.Doubt{}, Files: []api.File{}}
	detail.Inputs = run.Given
	if detail.Actions, err = s.store.Actions(run); err != nil || !run.Status.Final() {
		return detail, err
	}
	dir := s.queue.ResultsDir(run.ID)
	detail.Doubts, detail.Files = append(detail.Doubts, run.Doubts...), listFiles(dir, run.Fetched)
	if !run.HasResult {
		return detail, nil
	}
	if detail.Result, err = os.ReadFile(filepath.Join(dir, report.ResultsFile)); errors.Is(err, fs.ErrNotExist) {
		return detail, nil
	}
	return detail, err
}

func (s *Server) cancelRun(_ http.ResponseWriter, r *http.Request) (any, error) {
	return s.queue.Cancel(r.PathValue("id"), caller(r))
}

func (s *Server) answer(approved bool) func(http.ResponseWriter, *http.Request) (any, error) {
	return func(_ http.ResponseWriter, r *http.Request) (any, error) {
		var answer api.Answer
		if err := readJSON(r.Body, "the body", &answer); err != nil {
			return nil, err
		}
		return s.queue.Answer(r.PathValue("id"), answer.Pause, approved, caller(r))
	}
}

func (s *Server) resumeRun(_ http.ResponseWriter, r *http.Request) (any, error) {
	var resume api.Resume
	if err := readJSON(r.Body, "the body", &resume); err != nil {
		return nil, err
	}
	return s.queue.Resume(r.PathValue("id"), resume, caller(r))
}
