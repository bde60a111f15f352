package cluster

import (
	"bytes"
	"context"
	"encoding/json"
	"errors"
	"fmt"
	"os"
	"path/filepath"
	"sync"
	"time"

	"go.temporal.io/sdk/client"

	"github.com/rpa/rpa/internal/base/fault"
	"github.com/rpa/rpa/internal/base/safefile"
	"github.com/rpa/rpa/internal/batch/job"
	"github.com/rpa/rpa/internal/batch/s3"
	"github.com/rpa/rpa/internal/healing/lockfile"
	"github.com/rpa/rpa/internal/lang/jsonvalue"
	"github.com/rpa/rpa/pkg/result"
	"github.com/rpa/rpa/pkg/spec"
)

// workspace is one client's run on this worker: a copy of the files that it sent, and a runner.
type workspace struct {
	id, cwd string
	// root stands for the root of the client's disk.
	root   string
	server client.Client
	// store is nil for a run that has none.
	store *s3.Store
	// own maps the path that a file of secrets would have under root to that of the worker's own file.
	own    sync.Map
	loader *spec.Loader
	runner job.Runner

	// jobs and expiry are guarded by the jobWorker.
	jobs   int
	expiry *time.Timer

	mu    sync.Mutex
	flows map[string]*spec.Flow
	// locks has each lock file as the client last knew it.
	locks map[string][]byte
}

func (s *jobWorker) enter(ctx context.Context, request *jobRequest) (*workspace, error) {
	if request.Version > wireVersion {
		return nil, fault.Broken("the job is of format %d, and this worker reads up to %d", request.Version, wireVersion).WithHint("update rpa on the workers")
	}
	if !filepath.IsLocal(request.Run) || !filepath.IsLocal(request.Dir) || !filepath.IsLocal(request.Flow) {
		return nil, fault.Broken("the job names a path outside the worker's folders")
	}
	store, err := s.openStore(ctx, request)
	if err != nil {
		return nil, err
	}
	s.mu.Lock()
	defer s.mu.Unlock()
	w := s.runs[request.Run]
	if w == nil {
		w = &workspace{id: request.Run, cwd: request.Cwd, server: s.server, store: store, flows: map[string]*spec.Flow{}, locks: map[string][]byte{}}
		if w.loader, err = spec.NewLoader(s.Verbs); err != nil {
			return nil, err
		}
		w.loader = w.loader.InEnvironment(request.Environment)
		if w.root, err = os.MkdirTemp(s.scratch, ""); err != nil {
			return nil, err
		}
		if w.runner, err = s.NewRunner(request.Settings, filepath.Join(s.Out, request.Run), w.ownFile); err != nil {
			return nil, errors.Join(err, os.Remove(w.root))
		}
		w.expiry, s.runs[request.Run] = time.AfterFunc(idleTimeout, func() { s.expire(w) }), w
	}
	w.jobs++
	return w, nil
}

func (s *jobWorker) leave(w *workspace) {
	s.mu.Lock()
	defer s.mu.Unlock()
	w.jobs--
	w.expiry.Reset(idleTimeout)
}

func (s *jobWorker) expire(w *workspace) {
	s.mu.Lock()
	defer s.mu.Unlock()
	if w.jobs == 0 && s.runs[w.id] == w {
		delete(s.runs, w.id)
		_ = os.RemoveAll(w.root)
	}
}

func (w *workspace) run(ctx context.Context, request jobRequest, j job.Job) (result.Flow, []lockChange, error) {
	j.Row, j.Key, j.Dir = request.Row, request.Key, request.Dir
	if request.Try > 1 {
		j.Dir += fmt.Sprintf(".try-%d", request.Try) // Workers may share their folders.
	}
	err := errors.Join(jsonvalue.Unmarshal(request.Inputs, &j.Inputs), jsonvalue.Unmarshal(request.SessionInputs, &j.SessionInputs))
	if err == nil {
		j.Flow, err = w.unpack(ctx, request)
	}
	if err != nil {
		return result.Flow{}, nil, err
	}
	jsonvalue.Settle(j.Inputs)
	jsonvalue.Settle(j.SessionInputs)
	flow := w.runner.Run(ctx, j)
	return flow, w.lockChanges(j.Flow), nil
}

// unpack writes the files that are new. A lock that is here already stays, with the heals that it has gained.
func (w *workspace) unpack(ctx context.Context, request jobRequest) (*spec.Flow, error) {
	w.mu.Lock()
	defer w.mu.Unlock()
	for _, f := range request.Files {
		if err := w.place(ctx, f); err != nil {
			return nil, fault.Broken("the worker cannot take in %s: %w", filepath.Base(f.Path), err)
		}
	}
	if flow := w.flows[request.Flow]; flow != nil {
		return flow, nil
	}
	flow, err := w.loader.Load(filepath.Join(w.root, request.Flow))
	if err != nil {
		return nil, fault.Broken("the worker cannot load the flow: %w", err).WithHint("use the same release of rpa on the client and the workers")
	}
	if err := w.runner.Prepare(flow); err != nil {
		return nil, err
	}
	w.flows[request.Flow] = flow
	return flow, nil
}

func (w *workspace) place(ctx context.Context, f file) error {
	if !filepath.IsLocal(f.Path) {
		return errors.New("its path leads outside the worker's folders")
	}
	path := filepath.Join(w.root, f.Path)
	if f.Own != "" {
		w.own.Store(path, safefile.Abs(f.Own))
		return nil
	}
	if _, err := os.Lstat(path); err == nil {
		return nil
	}
	if err := os.MkdirAll(filepath.Dir(path), 0o700); err != nil {
		return err
	}
	err := w.fetch(ctx, f, path)
	if err == nil && filepath.Ext(path) == lockfile.Suffix {
		w.locks[path], err = os.ReadFile(path)
	}
	return err
}

// fetch writes all of a file or none, so that the next job cannot use half of it.
func (w *workspace) fetch(ctx context.Context, f file, path string) error {
	if f.Object != nil && w.store != nil {
		return getFile(ctx, w.store, *f.Object, path)
	}
	data, err := f.content(ctx, w.server)
	if err != nil {
		return err
	}
	return safefile.WriteBytes(path, safefile.Options{Private: true}, data)
}

// ownFile maps a path to the worker's own file of secrets. Ordinary users on Windows may not make a symbolic link, and a kill would leave a copy behind.
func (w *workspace) ownFile(path string) string {
	if own, ok := w.own.Load(filepath.Clean(path)); ok {
		return own.(string)
	}
	return path
}

// lockChanges is each lock of a flow that has changed since the client last heard.
func (w *workspace) lockChanges(flow *spec.Flow) (changes []lockChange) {
	w.mu.Lock()
	defer w.mu.Unlock()
	for ; flow != nil; flow = flow.Session {
		path := flow.File + lockfile.Suffix
		now, err := os.ReadFile(path)
		if err != nil || bytes.Equal(now, w.locks[path]) {
			continue
		}
		if relative, err := filepath.Rel(w.root, flow.File); err == nil {
			changes = append(changes, lockChange{Flow: filepath.ToSlash(relative), Before: w.locks[path], After: now})
			w.locks[path] = now
		}
	}
	return changes
}

// encodeForClient writes the workspace's paths in a result as the client knows them.
func (w *workspace) encodeForClient(flow *result.Flow) ([]byte, error) {
	encoded, err := json.Marshal(flow)
	for _, prefix := range []string{filepath.Join(w.root, w.cwd) + string(filepath.Separator), w.root} {
		quoted, _ := json.Marshal(prefix)
		encoded = bytes.ReplaceAll(encoded, quoted[1:len(quoted)-1], nil)
	}
	return encoded, err
}
