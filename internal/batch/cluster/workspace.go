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
	"github.com/rpa/rpa/internal/batch/job"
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

func (s *jobWorker) enter(o jobRequest) (*workspace, error) {
	if o.Version > wireVersion {
		return nil, fault.Broken("the job is of format %d, and this worker reads up to %d", o.Version, wireVersion).WithHint("update rpa on the workers")
	}
	if !filepath.IsLocal(o.Run) || !filepath.IsLocal(o.Dir) || !filepath.IsLocal(o.Flow) {
		return nil, fault.Broken("the job names a path outside the worker's folders")
	}
	s.mu.Lock()
	defer s.mu.Unlock()
	w := s.runs[o.Run]
	if w == nil {
		w = &workspace{id: o.Run, cwd: o.Cwd, server: s.server, flows: map[string]*spec.Flow{}, locks: map[string][]byte{}}
		var err error
		if w.loader, err = spec.NewLoader(s.Verbs); err != nil {
			return nil, err
		}
		if w.root, err = os.MkdirTemp(s.scratch, ""); err != nil {
			return nil, err
		}
		if w.runner, err = s.NewRunner(o.Settings, filepath.Join(s.Out, o.Run)); err != nil {
			return nil, errors.Join(err, os.Remove(w.root))
		}
		w.expiry, s.runs[o.Run] = time.AfterFunc(idleTimeout, func() { s.expire(w) }), w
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

func (w *workspace) run(ctx context.Context, o jobRequest, onOnce func(context.Context, string) error) (result.Flow, []lockChange, error) {
	j := job.Job{Row: o.Row, Key: o.Key, Dir: o.Dir, OnOnce: onOnce}
	if o.Try > 1 {
		j.Dir += fmt.Sprintf(".try-%d", o.Try) // Workers may share their folders.
	}
	err := errors.Join(jsonvalue.Unmarshal(o.Inputs, &j.Inputs), jsonvalue.Unmarshal(o.SessionInputs, &j.SessionInputs))
	if err == nil {
		j.Flow, err = w.unpack(ctx, o)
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
func (w *workspace) unpack(ctx context.Context, o jobRequest) (*spec.Flow, error) {
	w.mu.Lock()
	defer w.mu.Unlock()
	for _, f := range o.Files {
		if err := w.place(ctx, f); err != nil {
			return nil, fault.Broken("the worker cannot take in %s: %w", filepath.Base(f.Path), err)
		}
	}
	if flow := w.flows[o.Flow]; flow != nil {
		return flow, nil
	}
	flow, err := w.loader.Load(filepath.Join(w.root, o.Flow))
	if err != nil {
		return nil, fault.Broken("the worker cannot load the flow: %w", err).WithHint("use the same release of rpa on the client and the workers")
	}
	if err := w.runner.Prepare(flow); err != nil {
		return nil, err
	}
	w.flows[o.Flow] = flow
	return flow, nil
}

func (w *workspace) place(ctx context.Context, f file) error {
	if !filepath.IsLocal(f.Path) {
		return errors.New("its path leads outside the worker's folders")
	}
	path := filepath.Join(w.root, f.Path)
	if _, err := os.Lstat(path); err == nil {
		return nil
	}
	if err := os.MkdirAll(filepath.Dir(path), 0o700); err != nil {
		return err
	}
	if f.Own != "" {
		own, err := filepath.Abs(f.Own)
		return errors.Join(err, os.Symlink(own, path))
	}
	data, err := f.content(ctx, w.server)
	if err != nil {
		return err
	}
	if filepath.Ext(path) == lockfile.Suffix {
		w.locks[path] = data
	}
	if err = os.WriteFile(path, data, 0o600); err != nil {
		_ = os.Remove(path) // Half a file must not be used by the next job.
	}
	return err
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

// asOnClient rewrites the workspace's paths in an encoded result as the client knows them.
func (w *workspace) asOnClient(encoded []byte) []byte {
	for _, prefix := range []string{filepath.Join(w.root, w.cwd) + string(filepath.Separator), w.root} {
		quoted, _ := json.Marshal(prefix)
		encoded = bytes.ReplaceAll(encoded, quoted[1:len(quoted)-1], nil)
	}
	return encoded
}
