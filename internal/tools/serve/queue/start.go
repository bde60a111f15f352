package queue

import (
	"crypto/rand"
	"crypto/sha256"
	"encoding/hex"
	"encoding/json"
	"errors"
	"fmt"
	"maps"
	"net/http"
	"os"
	"path/filepath"
	"slices"
	"time"

	"github.com/rpa/rpa/internal/base/safefile"
	"github.com/rpa/rpa/internal/base/secret"
	"github.com/rpa/rpa/internal/base/suggest"
	"github.com/rpa/rpa/internal/batch/suite"
	"github.com/rpa/rpa/internal/lang/expr"
	"github.com/rpa/rpa/internal/lang/jsonvalue"
	"github.com/rpa/rpa/internal/tools/serve/api"
	"github.com/rpa/rpa/internal/tools/serve/catalog"
	"github.com/rpa/rpa/internal/tools/serve/store"
)

// Start is a caller's request for a run.
type Start struct {
	api.Start
	IdempotencyKey, By string
	// Table is an upload that has a folder of its own under TempDir, or empty. TableHash is of its content.
	Table, TableHash string
}

// Start checks a request and queues its run, which is stored when it returns. A request that it has seen gives the same run again.
func (q *Queue) Start(start Start) (api.Run, error) {
	flow, err := q.Catalog.Find(start.Flow)
	if err != nil {
		return api.Run{}, err
	}
	hash := requestHash(start)
	plainInputs(start.Inputs, flow)
	// This is asked again below. Here it spares the reading of a table, and gives an accepted run even if its flow has broken since.
	q.mutex.Lock()
	earlier, err := q.admit(start, hash)
	q.mutex.Unlock()
	if earlier != nil || err != nil {
		return orZero(earlier), err
	}
	if err := q.refuseUnusable(flow, start.Flow); err != nil {
		return api.Run{}, err
	}
	checked, err := q.check(flow, start.Inputs, start.Table)
	if err != nil {
		return api.Run{}, err
	}
	run := newRun(flow)
	run.IdempotencyKey, run.RequestHash, run.Total = start.IdempotencyKey, hash, checked.Total
	e := newEntry(run, q.takeInputs(run, flow, start.Inputs))
	secretColumn := slices.ContainsFunc(checked.Columns, func(name string) bool { return slices.Contains(flow.Secret, name) })
	if q.Request.Cluster != nil && (len(e.secrets) > 0 || secretColumn) {
		return api.Run{}, api.Refuse(http.StatusUnprocessableEntity, "a secret input cannot go to a worker, as Temporal would store it").
			WithHint("declare it under secrets in the flow, and set it on the workers")
	}

	q.mutex.Lock()
	defer q.mutex.Unlock()
	if earlier, err := q.admit(start, hash); earlier != nil || err != nil {
		return orZero(earlier), err
	}
	if err = q.keepTable(run, start.Table); err == nil {
		err = q.change(e, func(*store.Run) {}, action("start", start.By, run.Table))
	}
	if err != nil {
		return api.Run{}, errors.Join(err, os.RemoveAll(q.runDir(run.ID)))
	}
	q.entries = append(q.entries, e)
	return run.Run, nil
}

func orZero(run *store.Run) api.Run {
	if run == nil {
		return api.Run{}
	}
	return run.Run
}

func newRun(flow *catalog.Flow) *store.Run {
	now := time.Now()
	id := now.UTC().Format("20060102-150405-") + rand.Text()[:8]
	return &store.Run{Run: api.Run{ID: id, Status: api.Queued, Flow: flow.File, Name: flow.Name, CreatedAt: now, Attempt: 1}}
}

// plainInputs gives numbers their types. An input that is null counts as left out.
func plainInputs(inputs map[string]any, flow *catalog.Flow) {
	for name, value := range inputs {
		// For a text input, 1.10 or a long account number must keep its digits.
		isText := func(input api.Input) bool { return input.Name == name && input.Type == "string" }
		if number, is := value.(json.Number); is && flow != nil && slices.ContainsFunc(flow.Inputs, isText) {
			inputs[name] = number.String()
		} else if inputs[name] = jsonvalue.Settle(value); value == nil {
			delete(inputs, name)
		}
	}
}

// requestHash leaves out the secret inputs, which could be guessed from it.
func requestHash(start Start) string {
	inputs := map[string]any{}
	for name, value := range start.Inputs {
		if !catalog.IsSecretName(name) {
			inputs[name] = value
		}
	}
	hash := sha256.Sum256([]byte(jsonvalue.JSON([]any{start.Flow, inputs, start.TableHash})))
	return hex.EncodeToString(hash[:16])
}

// admit gives the run that this request has already started, or else refuses it where there is no room. It needs the mutex.
func (q *Queue) admit(start Start, hash string) (*store.Run, error) {
	earlier, err := q.Store.WithKey(start.IdempotencyKey)
	switch {
	case errors.Is(err, store.ErrNoRun):
		return nil, q.refuseFull()
	case err == nil && earlier.RequestHash != hash:
		return nil, api.Refuse(http.StatusUnprocessableEntity, "this Idempotency-Key started the run %s, with another flow, other inputs or another table", earlier.ID).
			WithHint("give each request a key of its own")
	}
	return earlier, err
}

func (q *Queue) refuseFull() error {
	if q.stopping {
		return api.Refuse(http.StatusServiceUnavailable, "the server is stopping").WithHint("try again when it is back")
	}
	if q.count(api.Queued) >= q.MaxQueued {
		return api.Refuse(http.StatusTooManyRequests, "the queue is full, with %d waiting", q.MaxQueued).WithHint("try again later, or send many rows as one table")
	}
	return nil
}

// refuseUnusable refuses a flow that is not there, or has errors.
func (q *Queue) refuseUnusable(flow *catalog.Flow, file string) error {
	switch {
	case file == "":
		return api.Refuse(http.StatusUnprocessableEntity, "the request names no flow").WithHint(`give "flow" a file from /api/v1/flows`)
	case flow == nil:
		flows, _ := q.Catalog.Flows()
		var files []string
		for _, each := range flows {
			files = append(files, each.File)
		}
		refusal := api.Refuse(http.StatusNotFound, "there is no flow %.200q", file).WithHint("/api/v1/flows lists them")
		for _, name := range []string{file, file + ".yaml"} {
			if near := suggest.Closest(fmt.Sprintf("%.200s", name), files); near != "" {
				return refusal.WithHint("did you mean %q?", near)
			}
		}
		return refusal
	case flow.Spec == nil:
		refusal := api.Refuse(http.StatusUnprocessableEntity, "%s cannot run until its mistakes are mended: %s", file, flow.Errors[0].Message)
		refusal.Errors = flow.Errors
		return refusal
	}
	return nil
}

// check reads a flow's inputs and table as its run will.
func (q *Queue) check(flow *catalog.Flow, inputs map[string]any, table string) (suite.Checked, error) {
	if table != "" && flow.Table == nil {
		return suite.Checked{}, api.Refuse(http.StatusUnprocessableEntity, "%s has no inputs, so it takes no table", flow.File)
	}
	if err := refuseFixed(flow, slices.Sorted(maps.Keys(inputs))); err != nil {
		return suite.Checked{}, err
	}
	checked, err := suite.Check(suite.Options{
		Paths: []string{flow.Path}, Verbs: q.Catalog.Verbs, Environment: q.Request.Environment, Getenv: q.Request.Getenv,
		Inputs: inputs, Data: table, Out: q.Data,
	})
	if err != nil {
		failures := q.explain(err, flow, inputs, table)
		refusal := &api.Refusal{Status: http.StatusUnprocessableEntity, Problem: api.Problem{Error: failures[0]}}
		if len(failures) > 1 {
			refusal.Errors = failures
		}
		return checked, refusal
	}
	if table != "" {
		err = refuseFixed(flow, checked.Columns)
	}
	return checked, err
}

func refuseFixed(flow *catalog.Flow, names []string) error {
	for _, name := range names {
		if setting := flow.Fixed[name]; setting != "" {
			return api.Refuse(http.StatusUnprocessableEntity, "the input %s decides the flow's %s, which a caller cannot choose", name, setting).
				WithHint("leave it out; it takes its default, or its variable on the server")
		}
	}
	return nil
}

// takeInputs puts the inputs into a run, apart from the secret ones, which it returns.
func (q *Queue) takeInputs(run *store.Run, flow *catalog.Flow, inputs map[string]any) (secrets map[string]any) {
	known := q.Catalog.Redactor(flow, inputs)
	run.Given, run.Inputs, secrets = map[string]any{}, map[string]any{}, map[string]any{}
	for name, value := range inputs {
		if slices.Contains(flow.Secret, name) || secret.Shows(known, value) {
			secrets[name] = value
			continue
		}
		run.Given[name], run.Inputs[name] = value, shortened(value)
	}
	run.SecretInputs = slices.Sorted(maps.Keys(secrets))
	return secrets
}

// shortened is a value as lists show it.
func shortened(value any) any {
	const longest = 200
	if text := expr.Format(value); len([]rune(text)) > longest {
		return fmt.Sprintf("%.*s…", longest, text)
	}
	return value
}

// keepTable moves an upload into its run's folder.
func (q *Queue) keepTable(run *store.Run, upload string) error {
	if upload == "" {
		return nil
	}
	run.Table = filepath.Base(upload)
	dir := q.runDir(run.ID)
	if err := os.MkdirAll(dir, 0o700); err != nil {
		return err
	}
	err := os.Rename(filepath.Dir(upload), filepath.Join(dir, uploadFolder))
	safefile.SyncFolders(filepath.Join(dir, uploadFolder), dir, filepath.Dir(dir))
	return err
}
