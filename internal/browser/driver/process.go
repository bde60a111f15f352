// Package driver installs and starts Playwright's driver, and launches or connects to the browser.
package driver

import (
	"context"
	"os"
	"regexp"
	"slices"
	"strings"
	"time"

	"github.com/mxschmitt/playwright-go"

	"github.com/rpa/rpa/internal/base/fault"
)

const (
	// LaunchLimit is how long the driver or the browser may take to start.
	LaunchLimit = 60 * time.Second
	// StopLimit is how long the driver may take to exit before it is killed.
	StopLimit = 5 * time.Second
)

// tuning turns off work that only makes Chromium feel smoother, or that is wasted when each flow gets a new context.
// launcher.js joins the lists of features to Playwright's.
var tuning = []string{
	// After input the browser would hold back every task until it has drawn a frame.
	"--disable-features=DeferRendererTasksAfterInput",
	// A spare renderer belongs to one context, and is thrown away with it.
	"--disable-features=SpareRendererForSitePerProcess",
	// Each navigation would build its frame anew.
	"--disable-features=RenderDocument",
}

// unsandboxedTuning drops the network process and the second zygote, which exist only to be sandboxed.
var unsandboxedTuning = []string{"--enable-features=NetworkServiceInProcess2", "--no-unsandboxed-zygote"}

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
	// Alive ends when the browser or the driver has gone, or Die is called.
	Alive context.Context
	Die   context.CancelFunc

	ready  chan struct{}
	driver *playwright.Playwright
	err    error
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
	var executable string
	if options.Connect == "" {
		if executable, err = findExecutable(options.Path, options.Headed); err != nil {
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
		browser, err := p.launch(executable, options)
		if err == nil || executable != "" {
			return browser, err
		}
		if err := downloadBrowser(ctx, dir, options); err != nil {
			return nil, err
		}
		return p.launch("", options)
	})
	if err == nil {
		p.Browser.OnDisconnected(func(playwright.Browser) { p.Die() })
	}
	return err
}

func (p *Process) launch(executable string, options Options) (playwright.Browser, error) {
	// The command handles signals itself, so that finally still has a page.
	launch := playwright.BrowserTypeLaunchOptions{
		Headless: new(!options.Headed), Timeout: Milliseconds(LaunchLimit), Args: tuning, ChromiumSandbox: &options.Sandbox,
		HandleSIGINT: new(false), HandleSIGTERM: new(false), HandleSIGHUP: new(false),
	}
	if !options.Sandbox {
		launch.Args = slices.Concat(tuning, unsandboxedTuning)
	}
	if executable != "" {
		launch.ExecutablePath = &executable
	}
	browser, err := p.driver.Chromium.Launch(launch)
	if err == nil {
		return browser, nil
	}
	failure := fault.Broken("the browser did not start").With("browser", executable).With("cause", launchCause(err))
	switch {
	case options.Sandbox && strings.Contains(strings.ToLower(err.Error()), "sandbox"):
		return nil, failure.WithHint("--sandbox needs a user other than root, and a system that allows user namespaces")
	case options.Headed:
		return nil, failure.WithHint("--headed needs a display and a full Chrome or Chromium")
	}
	return nil, failure.WithHint("%s, or name another with --browser-path", installAdvice(options.Headed))
}

// launchCause prefers the browser's own last complaint to the driver's.
func launchCause(err error) string {
	if at := strings.LastIndex(err.Error(), "[err] "); at >= 0 {
		line, _, _ := strings.Cut(err.Error()[at+len("[err] "):], "\n")
		return line
	}
	return FirstLine(err)
}

// The address of a hosted browser often holds a token.
var quotedAddress = regexp.MustCompile(`(http|ws)s?://\S+`)

func (p *Process) connect(address string) (browser playwright.Browser, err error) {
	limit := Milliseconds(LaunchLimit / 2)
	if strings.HasPrefix(address, "ws") && !strings.Contains(address, "/devtools/") {
		browser, err = p.driver.Chromium.Connect(address, playwright.BrowserTypeConnectOptions{Timeout: limit})
	} else {
		browser, err = p.driver.Chromium.ConnectOverCDP(address, playwright.BrowserTypeConnectOverCDPOptions{Timeout: limit})
	}
	if err != nil {
		return nil, fault.Broken("no browser answered at the --connect address").With("cause", quotedAddress.ReplaceAllString(FirstLine(err), "it")).
			WithHint("give the http:// address of Chrome's --remote-debugging-port, or the ws:// address of a Playwright %s server", version)
	}
	return browser, nil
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
