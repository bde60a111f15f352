// Package driver installs and starts Playwright's driver, and launches or connects to the browser.
package driver

import (
	"context"
	"os"
	"time"

	"github.com/mxschmitt/playwright-go"
)

const (
	// LaunchLimit is how long the driver or the browser may take to start.
	LaunchLimit = 60 * time.Second
	// StopLimit is how long the driver may take to exit before it is killed.
	StopLimit = 5 * time.Second
)

// Options choose the browser.
type Options struct {
	// Path is the browser's executable. Without one, PATH is searched, and then Playwright's own build is fetched.
	Path   string
	Headed bool
	// Connect is the address of a running Chrome or of a Playwright server, to use instead of launching.
	Connect string
	// Sandbox turns on Chromium's sandbox, which does not work as root or in most containers.
	Sandbox bool
	// NoDownload makes a missing browser an error.
	NoDownload bool
	// MinCallTimeout gives each call to a page this long, however short its step's timeout.
	MinCallTimeout time.Duration
	// Note is told of slow set-up work. It may be nil.
	Note func(message string)
}

// Process is one driver with its browser.
type Process struct {
	// Browser and SelectorEngines are set once Wait has succeeded.
	Browser playwright.Browser
	// SelectorEngines is the source of Playwright's selector engines, for page.Script.
	SelectorEngines string
	// HeadlessShell is false for a full browser, and for one that was connected to.
	HeadlessShell bool
	// Alive ends when the browser or the driver has gone, or Die is called.
	Alive context.Context
	Die   context.CancelFunc

	ready  chan struct{}
	driver *playwright.Playwright
	err    error
	// executable is empty for Playwright's own build.
	executable string
}

// Start begins to start a driver and its browser, and returns at once. Ending ctx abandons the start.
func Start(ctx context.Context, options Options) *Process {
	p := &Process{ready: make(chan struct{})}
	p.Alive, p.Die = context.WithCancel(context.Background())
	go func() {
		defer close(p.ready)
		p.err = p.start(ctx, options)
	}()
	return p
}

func (p *Process) start(ctx context.Context, options Options) (err error) {
	var installed []string
	if options.Connect == "" {
		if installed, err = findExecutables(options.Path, options.Headed); err != nil {
			return err
		}
	}
	dir, err := ensureDriver(ctx, options.Note)
	if err != nil {
		return err
	}
	if p.SelectorEngines, err = selectorEngines(dir); err != nil {
		return err
	}
	if p.driver, err = startDriver(ctx, dir); err != nil {
		return err
	}
	p.Browser, err = Await(ctx, func() (playwright.Browser, error) {
		if options.Connect != "" {
			return p.connect(options.Connect)
		}
		return p.launchFirst(ctx, dir, installed, options)
	})
	if err == nil {
		p.Browser.OnDisconnected(func(playwright.Browser) { p.Die() })
	}
	return err
}

// Wait returns once the browser runs, or says why it did not start.
func (p *Process) Wait(ctx context.Context) error {
	select {
	case <-p.ready:
		return p.err
	case <-ctx.Done():
		return context.Cause(ctx)
	}
}

// Crashed reports whether the browser or the driver has gone.
func (p *Process) Crashed() bool { return p.Alive.Err() != nil }

// Unusable reports whether it has crashed or failed to start.
func (p *Process) Unusable() bool {
	select {
	case <-p.ready:
		return p.err != nil || p.Crashed()
	default:
		return false
	}
}

// Devices are Playwright's presets for phones and tablets, by name.
func (p *Process) Devices() map[string]*playwright.DeviceDescriptor { return p.driver.Devices }

// Stop closes the driver's pipe, on which it closes the browser and removes its profile.
func (p *Process) Stop() {
	<-p.ready
	defer p.Die()
	if p.driver == nil {
		return
	}
	defer p.removeTemp()
	ctx, cancel := context.WithTimeout(context.Background(), StopLimit)
	defer cancel()
	_, _ = Await(ctx, func() (any, error) { return nil, p.driver.Stop() })
	if ctx.Err() != nil {
		if stuck, err := os.FindProcess(p.driver.Pid()); err == nil {
			_ = stuck.Kill()
		}
	}
}
