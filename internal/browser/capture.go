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

// CaptureOptions say what a session captures for its whole life.
type CaptureOptions struct {
	// Trace is the title of a trace for Playwright's viewer. Nothing can take secrets out of one.
	Trace string
	HAR   bool
}

// Capture keeps a session's trace and HTTP archive.
type Capture struct {
	session *Session
	// harRecorders are keyed by the file that each will write.
	harRecorders map[string]playwright.Tracing
}

// tracing is the first context's: a trace holds only one.
func (c *Capture) tracing() playwright.Tracing { return c.session.contexts[0].Tracing() }

// start is called for each new context.
func (c *Capture) start(ctx context.Context) error {
	wanted := c.session.settings.Capture
	if wanted.Trace != "" && len(c.session.contexts) == 1 {
		options := playwright.TracingStartOptions{Title: &wanted.Trace, Screenshots: new(true), Snapshots: new(true)}
		if err := c.session.do(ctx, func() error { return c.tracing().Start(options) }); err != nil {
			return err
		}
	}
	if !wanted.HAR {
		return nil
	}
	if c.harRecorders == nil {
		c.harRecorders = map[string]playwright.Tracing{}
	}
	// The pages and the request verb have a recorder each.
	for _, recorder := range []playwright.Tracing{c.session.context.Tracing(), c.session.context.Request().Tracing()} {
		path := filepath.Join(c.session.process.TempDir(), rand.Text()+".har")
		if err := c.session.do(ctx, func() error { return recorder.StartHar(path) }); err != nil {
			return err
		}
		c.harRecorders[path] = recorder
	}
	return nil
}

// Group gathers what the trace holds from now until end is called under one heading.
func (c *Capture) Group(ctx context.Context, heading string) (end func()) {
	if c.session.settings.Capture.Trace == "" || c.session.do(ctx, func() error { return c.tracing().Group(heading) }) != nil {
		return func() {}
	}
	// A driver that has gone is noticed by the next step.
	return func() { _ = c.session.do(context.WithoutCancel(ctx), c.tracing().GroupEnd) }
}

// SaveTrace ends the trace, and writes it to a zip file.
func (c *Capture) SaveTrace(ctx context.Context, path string) error {
	path, err := filepath.Abs(path)
	if err == nil {
		_, err = callWithin(ctx, c.session, savingLimit, func() (any, error) { return nil, c.tracing().Stop(path) })
	}
	if err != nil {
		return err
	}
	return os.Chmod(path, 0o600) // A trace holds cookies.
}

// TakeHAR ends the HTTP archives and gives them as recorded, secrets and all. The driver can only
// write them to files, which stand for a moment in the driver's own temporary folder.
func (c *Capture) TakeHAR(ctx context.Context) (archives [][]byte, err error) {
	if err := os.MkdirAll(c.session.process.TempDir(), 0o700); err != nil {
		return nil, err
	}
	for path, recorder := range c.harRecorders {
		archive, err := callWithin(ctx, c.session, savingLimit, func() ([]byte, error) {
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
