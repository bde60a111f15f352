package browser

import (
	"context"
	"crypto/rand"
	"os"
	"path/filepath"
	"time"

	"github.com/mxschmitt/playwright-go"
)

// A long flow's trace takes a while to pack.
const savingLimit = time.Minute

// Recording is what a session records for its whole life.
type Recording struct {
	// Trace is the title of a trace for Playwright's viewer. Nothing can take secrets out of one.
	Trace string
	HAR   bool
}

func (s *Session) startRecording(ctx context.Context) error {
	record := s.settings.Record
	if record.Trace != "" {
		options := playwright.TracingStartOptions{Title: &record.Trace, Screenshots: new(true), Snapshots: new(true)}
		if err := s.do(ctx, func() error { return s.context.Tracing().Start(options) }); err != nil {
			return err
		}
	}
	if !record.HAR {
		return nil
	}
	// The pages and the request verb have a recorder each.
	s.harRecorders = map[string]playwright.Tracing{}
	for _, recorder := range []playwright.Tracing{s.context.Tracing(), s.context.Request().Tracing()} {
		path := filepath.Join(s.process.tempDir(), rand.Text()+".har")
		if err := s.do(ctx, func() error { return recorder.StartHar(path) }); err != nil {
			return err
		}
		s.harRecorders[path] = recorder
	}
	return nil
}

// Chapter gathers what the trace holds from now until end is called under one heading.
func (s *Session) Chapter(ctx context.Context, heading string) (end func()) {
	if s.settings.Record.Trace == "" || s.do(ctx, func() error { return s.context.Tracing().Group(heading) }) != nil {
		return func() {}
	}
	// A driver that has gone is noticed by the next step.
	return func() { _ = s.do(context.WithoutCancel(ctx), s.context.Tracing().GroupEnd) }
}

// SaveTrace ends the trace, and writes it to a zip file.
func (s *Session) SaveTrace(ctx context.Context, path string) error {
	path, err := filepath.Abs(path)
	if err == nil {
		_, err = callWithin(ctx, s, savingLimit, func() (any, error) { return nil, s.context.Tracing().Stop(path) })
	}
	return err
}

// TakeHAR ends the HTTP archives and gives them as recorded, secrets and all. The driver can only
// write them to files, which stand for a moment in the driver's own temporary folder.
func (s *Session) TakeHAR(ctx context.Context) (archives [][]byte, err error) {
	if err := os.MkdirAll(s.process.tempDir(), 0o700); err != nil {
		return nil, err
	}
	for path, recorder := range s.harRecorders {
		archive, err := callWithin(ctx, s, savingLimit, func() ([]byte, error) {
			defer os.Remove(path)
			if err := recorder.StopHar(); err != nil {
				return nil, err
			}
			return os.ReadFile(path)
		})
		if err != nil {
			return nil, err
		}
		archives = append(archives, archive)
	}
	return archives, nil
}
