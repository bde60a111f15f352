// Package browser drives Chromium through Playwright, with a Session for each flow.
//
// Playwright finds elements and carries input. Whether an element can take an action, and whether the input
// arrived, is decided by the scripts in page/, which run in every frame.
package browser

import (
	"context"
	"sync"
	"sync/atomic"

	"github.com/rpa/rpa/internal/base/fault"
	"github.com/rpa/rpa/internal/base/limits"
	"github.com/rpa/rpa/internal/browser/driver"
	"github.com/rpa/rpa/internal/browser/page"
)

// The driver's memory grows with every context that it has made.
const sessionsPerProcess = 125

// Options choose the browser.
type Options = driver.Options

// Host keeps one browser for many sessions. It starts on first use, and again after a crash or a failed start.
type Host struct {
	// Limits bind every session, and every engine that uses the host. They may be set before the first use.
	Limits *limits.Limits

	options Options
	// life ends when the host is closed.
	life context.Context
	end  context.CancelFunc

	mutex    sync.Mutex
	current  *process
	stopping sync.WaitGroup
}

// process is a driver with its browser, and who is using it.
type process struct {
	*driver.Process
	script func() string
	// hasScript is set once the driver knows the script, which is too large to send for each context.
	hasScript atomic.Bool
	guard     requestGuard

	// These are guarded by the host's mutex.
	users, sessions int
	retired         bool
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
	return process.Wait(ctx)
}

// Describe starts the browser, and says which one it is.
func (h *Host) Describe(ctx context.Context) (string, error) {
	process := h.acquire(0)
	defer h.release(process)
	if err := process.Wait(ctx); err != nil {
		return "", err
	}
	return process.Describe(h.options), nil
}

// DescribeDriver says which driver is installed where. It fetches nothing.
func DescribeDriver() (string, error) { return driver.Describe() }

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

// acquire gives a process that is starting or running.
func (h *Host) acquire(newSessions int) *process {
	h.mutex.Lock()
	defer h.mutex.Unlock()
	if old := h.current; old != nil && (old.Unusable() || old.sessions >= sessionsPerProcess) {
		h.current = nil
		if old.users == 0 {
			h.retire(old)
		}
	}
	if h.current == nil {
		started := driver.Start(h.life, h.options)
		h.current = &process{Process: started, script: sync.OnceValue(func() string { return driver.Isolated + page.Script(started.SelectorEngines) })}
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
		h.stopping.Go(p.Stop)
	}
}

var errCrashed = fault.Broken("the browser or its driver stopped unexpectedly").
	WithHint("this is often a lack of memory; try fewer --workers")
