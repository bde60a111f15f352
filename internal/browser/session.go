package browser

import (
	"context"
	"sync"
	"time"

	"github.com/mxschmitt/playwright-go"

	"github.com/rpa/rpa/internal/base/secret"
)

// Session is one flow's browser context: its cookies, storage and tabs. One goroutine drives it, though others may read its pages.
type Session struct {
	host     *Host
	process  *process
	context  playwright.BrowserContext
	settings Settings
	// harRecorders are known by the file that each will write.
	harRecorders map[string]playwright.Tracing

	// mutex guards what follows, which the driver's events change.
	mutex sync.Mutex
	// changed is closed and replaced at each such change.
	changed  chan struct{}
	patience time.Duration
	tabs     []*tab
	current  *tab
	requests map[playwright.Request]time.Time
	// opening are the requests of tabs that have no document yet.
	opening map[playwright.Request]bool
	// origins are those that the flow itself has opened.
	origins   map[string]bool
	downloads []playwright.Download
	dialogs   dialogs
	notes     []string

	input inputState
}

// NewSession opens a fresh context with one empty tab.
func (h *Host) NewSession(ctx context.Context, settings Settings) (*Session, error) {
	if settings.Redactor == nil {
		settings.Redactor = &secret.Redactor{}
	}
	s := &Session{
		host: h, process: h.acquire(1), settings: settings, changed: make(chan struct{}), patience: launchLimit,
		requests: map[playwright.Request]time.Time{}, opening: map[playwright.Request]bool{}, origins: map[string]bool{},
	}
	if err := s.open(ctx); err != nil {
		s.Close()
		return nil, err
	}
	return s, nil
}

func (s *Session) open(ctx context.Context) error {
	if err := s.process.wait(ctx); err != nil {
		return err
	}
	options, err := s.settings.contextOptions(s.process.driver.Devices)
	if err != nil {
		return err
	}
	s.context, err = call(ctx, s, func() (playwright.BrowserContext, error) { return s.process.browser.NewContext(options) })
	if err != nil {
		return settingsRefused(err)
	}
	s.listen()
	if err := s.do(ctx, func() error { return s.context.AddInitScript(playwright.Script{Content: &s.process.pageScript}) }); err != nil {
		return err
	}
	if err := s.startRecording(ctx); err != nil {
		return err
	}
	if err := s.routeHeaders(ctx); err != nil {
		return err
	}
	return settingsRefused(s.newTab(ctx))
}

// listen's handlers run on the driver's one goroutine, where any wait would stall every flow.
func (s *Session) listen() {
	s.context.OnPage(func(page playwright.Page) { s.adopt(page) })
	s.context.OnRequest(s.requestStarted)
	s.context.OnResponse(s.responded)
	s.context.OnRequestFinished(s.requestEnded)
	s.context.OnRequestFailed(s.requestEnded)
	s.context.OnDialog(s.answerDialog)
	s.context.On("download", func(download playwright.Download) {
		s.update(func() { s.downloads = append(s.downloads, download) })
	})
}

// Close ends the session. A context that will not close takes its browser with it.
func (s *Session) Close() {
	defer s.host.release(s.process)
	if s.context == nil {
		return
	}
	ctx, cancel := context.WithTimeout(s.process.alive, 3*stopLimit)
	defer cancel()
	_, _ = bounded(ctx, func() (any, error) { return nil, s.context.Close() })
	if ctx.Err() != nil {
		s.process.die()
	}
}

// SetPatience says how long any one call to the page may take from now on.
func (s *Session) SetPatience(limit time.Duration) {
	s.mutex.Lock()
	defer s.mutex.Unlock()
	s.patience = max(limit, minCallTimeout, s.host.options.MinCallTimeout)
}

// Patience is how long any one call to the page may take.
func (s *Session) Patience() time.Duration {
	return read(s, func() time.Duration { return s.patience })
}

// Headed reports whether a person can see the browser.
func (s *Session) Headed() bool { return s.host.options.Headed }

// TakeNotes gives what happened on the side since it was last called, such as a dismissed alert.
func (s *Session) TakeNotes() (notes []string) {
	s.update(func() { notes, s.notes = s.notes, nil })
	return notes
}

func (s *Session) update(change func()) {
	s.mutex.Lock()
	defer s.mutex.Unlock()
	change()
	close(s.changed)
	s.changed = make(chan struct{})
}

func read[T any](s *Session, get func() T) T {
	s.mutex.Lock()
	defer s.mutex.Unlock()
	return get()
}

// await waits for a condition on the guarded state, and reports whether it came to hold in time.
func (s *Session) await(ctx context.Context, limit time.Duration, holds func() bool) (bool, error) {
	timer := time.NewTimer(limit)
	defer timer.Stop()
	for {
		s.mutex.Lock()
		held, changed := holds(), s.changed
		s.mutex.Unlock()
		if held {
			return true, nil
		}
		select {
		case <-changed:
		case <-timer.C:
			return false, nil
		case <-s.process.alive.Done():
			return false, errCrashed
		case <-ctx.Done():
			return false, context.Cause(ctx)
		}
	}
}
