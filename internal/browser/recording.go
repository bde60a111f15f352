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
	s.rawHAR = filepath.Join(s.process.tempDir(), rand.Text()+".har")
	return s.do(ctx, func() error { return s.context.Tracing().StartHar(s.rawHAR) })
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

// TakeHAR ends the HTTP archive and gives it as recorded, secrets and all. The driver can only
// write it to a file, which stands for a moment in the driver's own temporary folder.
func (s *Session) TakeHAR(ctx context.Context) ([]byte, error) {
	if err := os.MkdirAll(filepath.Dir(s.rawHAR), 0o700); err != nil {
		return nil, err
	}
	defer os.Remove(s.rawHAR)
	if _, err := callWithin(ctx, s, savingLimit, func() (any, error) { return nil, s.context.Tracing().StopHar() }); err != nil {
		return nil, err
	}
	return os.ReadFile(s.rawHAR)
}
