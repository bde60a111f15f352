package browser

import (
	"context"
	"sync"
	"sync/atomic"
	"time"

	"github.com/mxschmitt/playwright-go"

	"github.com/rpa/rpa/internal/base/secret"
	"github.com/rpa/rpa/internal/browser/driver"
	"github.com/rpa/rpa/internal/browser/page"
)

// Session is one flow's browser context, with those of any other people in the flow. It finds elements and reads the current tab; each field does one other job.
// One goroutine drives it, though others may read its pages.
type Session struct {
	Tabs        Tabs
	Navigation  Navigation
	Network     Network
	Routes      Routes
	Traffic     Traffic
	PageLog     PageLog
	Dialogs     Dialogs
	Downloads   Downloads
	Input       Input
	Fields      Fields
	Effects     Effects
	Screen      Screen
	Outline     Outline
	Suggestions Suggestions
	HTTP        HTTP
	Capture     Capture
	headers     baseHeaders

	host     *Host
	process  *process
	settings Settings
	// contexts has one for each person, the flow's own first, and context is that of the current tab.
	contexts []playwright.BrowserContext
	context  playwright.BrowserContext
	// life ends when the session is closed.
	life context.Context
	end  context.CancelFunc

	// mutex guards all that the driver's events change.
	mutex sync.Mutex
	// changed is closed and replaced at each such change.
	changed chan struct{}
	// callsInFlight counts the calls that the driver has not answered, abandoned ones included.
	callsInFlight atomic.Int32
	notes         []string
}

// NewSession opens a fresh context with one empty tab.
func (h *Host) NewSession(ctx context.Context, settings Settings) (*Session, error) {
	if settings.Redactor == nil {
		settings.Redactor = &secret.Redactor{}
	}
	s := &Session{host: h, process: h.acquire(1), settings: settings, changed: make(chan struct{})}
	s.Navigation = Navigation{session: s, origins: map[string]bool{}}
	s.Network = Network{session: s, requests: map[playwright.Request]time.Time{}, opening: map[playwright.Request]bool{}, sending: map[playwright.Request]bool{}}
	s.Traffic = Traffic{session: s, stubbed: map[playwright.Request]bool{}}
	s.PageLog = PageLog{session: s, counts: map[string]int{}}
	s.life, s.end = context.WithCancel(s.process.Alive)
	s.Fields.session, s.Routes.session = s, s
	s.Tabs.session, s.Dialogs.session, s.Downloads.session, s.Capture.session = s, s, s, s
	s.Input, s.Screen, s.Outline, s.Suggestions, s.HTTP, s.headers = Input{s}, Screen{s}, Outline{s}, Suggestions{s}, HTTP{s}, baseHeaders{s}
	if err := s.openContext(ctx); err != nil {
		s.Close()
		return nil, err
	}
	return s, nil
}

// openContext opens a browser context with one empty tab, and makes that the current one.
func (s *Session) openContext(ctx context.Context) error {
	if err := s.process.Wait(ctx); err != nil {
		return err
	}
	if err := s.guardRequests(ctx); err != nil {
		return err
	}
	options, err := s.settings.contextOptions(s.process.Devices())
	if err != nil {
		return err
	}
	opened, err := callOrDiscard(ctx, s, s.callTimeout(ctx),
		func() (playwright.BrowserContext, error) { return s.process.Browser.NewContext(options) },
		func(late playwright.BrowserContext) { _ = late.Close() })
	if err != nil {
		return settingsRefused(err)
	}
	s.context, s.contexts = opened, append(s.contexts, opened)
	s.listen()
	scripts := []string{s.process.script()}
	if s.process.hasScript.Load() {
		scripts[0] = driver.SameAsBefore
	}
	if !s.settings.NoProbe {
		scripts = append(scripts, page.Probe())
	}
	if err := s.addInitScripts(ctx, scripts...); err != nil {
		return err
	}
	// A Playwright server has a driver of its own, which does not know SameAsBefore.
	s.process.hasScript.Store(s.host.options.Connect == "")
	if err := s.guardSockets(ctx); err != nil {
		return err
	}
	if err := s.Capture.start(ctx); err != nil {
		return err
	}
	if err := s.headers.route(ctx); err != nil {
		return err
	}
	if err := s.Routes.extendTo(ctx, opened); err != nil {
		return err
	}
	return settingsRefused(s.Tabs.create(ctx))
}

// addInitScripts has the scripts run, in this order, in every new document before the page's own.
func (s *Session) addInitScripts(ctx context.Context, scripts ...string) error {
	return s.do(ctx, func() error {
		for _, script := range scripts {
			if err := s.context.AddInitScript(playwright.Script{Content: &script}); err != nil {
				return err
			}
		}
		return nil
	})
}

// listen registers event handlers. They run on the driver's one goroutine, so a wait in one would stall every flow.
func (s *Session) listen() {
	s.context.OnPage(func(page playwright.Page) { s.Tabs.adopt(page) })
	s.context.OnRequest(s.Network.requestStarted)
	s.context.OnRequest(s.Fields.countPost)
	s.context.OnResponse(s.Network.responded)
	s.context.OnRequestFinished(s.Network.requestEnded)
	s.context.OnRequestFailed(s.Network.requestEnded)
	s.Traffic.listen(s.context)
	s.PageLog.listen(s.context)
	s.context.OnDialog(s.Dialogs.answer)
	s.context.On("download", func(download playwright.Download) {
		s.update(func() { s.Downloads.started = append(s.Downloads.started, download) })
	})
}

// Close ends the session. If the context does not close in time, the whole browser is replaced.
func (s *Session) Close() {
	defer s.host.release(s.process)
	defer s.end()
	ctx, cancel := context.WithTimeout(s.process.Alive, 3*driver.StopLimit)
	defer cancel()
	// The driver never answers some calls if their context closes under them, and each would leave a goroutine behind.
	limit := hungLimit
	if len(s.contexts) > 0 && read(s, func() bool { return s.Tabs.current == nil }) {
		limit = driver.StopLimit // The first tab is still opening.
	}
	_, _ = Poll(ctx, limit, func() (bool, error) { return s.callsInFlight.Load() == 0, nil })
	for _, opened := range s.contexts {
		_, _ = driver.Await(ctx, func() (any, error) { return nil, opened.Close() })
	}
	if len(s.contexts) > 0 && ctx.Err() != nil {
		s.process.Die()
	}
}

// Headed reports whether a person can see the browser.
func (s *Session) Headed() bool { return s.host.options.Headed }

// TakeNotes gives the notes since it was last called, such as one on a dismissed alert.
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
		case <-s.process.Alive.Done():
			return false, errCrashed
		case <-ctx.Done():
			return false, context.Cause(ctx)
		}
	}
}
