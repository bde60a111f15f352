// Package browser is the only door to Playwright: the driver, the browser, and a Session for each flow.
//
// Playwright finds elements and carries input. Whether an element can take an action, and whether the input
// arrived, is decided by the scripts in page/, which run in every frame.
package browser

import (
	"context"
	"sync"
	"time"

	"github.com/rpa/rpa/internal/base/fault"
)

// The driver's memory grows with every context that it has made.
const sessionsPerProcess = 125

// Options choose the browser.
type Options struct {
	// Path is the browser's executable. Without one, PATH is searched, and then Playwright's own build is fetched.
	Path   string
	Headed bool
	// Connect is the address of a running Chrome or of a Playwright server, to use instead of launching.
	Connect string
	// NoDownload makes a missing browser an error.
	NoDownload bool
	// MinCallTimeout gives each call to a page this long, however short its step's timeout.
	MinCallTimeout time.Duration
	// Note is told of slow set-up work. It may be nil.
	Note func(message string)
}

// Host keeps one browser for many sessions. It starts on first use, and again after a crash.
type Host struct {
	options Options
	// life ends when the host is closed.
	life context.Context
	end  context.CancelFunc

	mutex    sync.Mutex
	current  *process
	stopping sync.WaitGroup
}

// NewHost starts nothing yet.
func NewHost(options Options) *Host {
	if options.Note == nil {
		options.Note = func(string) {}
	}
	life, end := context.WithCancel(context.Background())
	return &Host{options: options, life: life, end: end}
}

// Ready waits until the browser runs, and says why if it cannot.
func (h *Host) Ready(ctx context.Context) error {
	process := h.acquire(0)
	defer h.release(process)
	return process.wait(ctx)
}

// Close stops the browser and the driver. Sessions that are still open fail.
func (h *Host) Close() {
	h.end()
	h.mutex.Lock()
	if h.current != nil {
		h.retire(h.current)
		h.current = nil
	}
	h.mutex.Unlock()
	h.stopping.Wait()
}

// acquire gives a process that is starting or running. One that never started is not tried again.
func (h *Host) acquire(newSessions int) *process {
	h.mutex.Lock()
	defer h.mutex.Unlock()
	if old := h.current; old != nil && (old.crashed() || old.sessions >= sessionsPerProcess) {
		h.current = nil
		if old.users == 0 {
			h.retire(old)
		}
	}
	if h.current == nil {
		h.current = startProcess(h.life, h.options)
	}
	h.current.users++
	h.current.sessions += newSessions
	return h.current
}

func (h *Host) release(p *process) {
	h.mutex.Lock()
	defer h.mutex.Unlock()
	if p.users--; p.users == 0 && p != h.current {
		h.retire(p)
	}
}

func (h *Host) retire(p *process) {
	if !p.retired {
		p.retired = true
		h.stopping.Go(p.stop)
	}
}

var errCrashed = fault.Broken("the browser or its driver stopped unexpectedly").
	WithHint("this is often a lack of memory; try fewer --workers")
