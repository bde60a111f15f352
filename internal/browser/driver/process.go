package browser

import (
	"context"
	"os"
	"regexp"
	"strings"
	"time"

	"github.com/mxschmitt/playwright-go"

	"github.com/rpa/rpa/internal/base/fault"
)

const (
	launchLimit = 60 * time.Second
	stopLimit   = 5 * time.Second
)

// tuning leaves out work that serves only a person's eye, or that a fresh context for each flow would waste.
// launcher.js joins the lists of features to Playwright's.
var tuning = []string{
	// After input the browser would hold back every task until it has drawn a frame.
	"--disable-features=DeferRendererTasksAfterInput",
	// A spare renderer belongs to one context, and is thrown away with it.
	"--disable-features=SpareRendererForSitePerProcess",
	// Each navigation would build its frame anew.
	"--disable-features=RenderDocument",
	// A network process and a second zygote serve a sandbox, which Playwright turns off. The first zygote starts renderers sooner.
	"--enable-features=NetworkServiceInProcess2", "--no-unsandboxed-zygote",
}

// process is one driver with its browser.
type process struct {
	// driver, browser, pageScript and err are set before ready is closed.
	ready      chan struct{}
	driver     *playwright.Playwright
	browser    playwright.Browser
	pageScript string
	err        error
	// alive ends when the browser or the driver has gone.
	alive context.Context
	die   context.CancelFunc

	// These belong to the host's mutex.
	users, sessions int
	retired         bool
}

func startProcess(ctx context.Context, options Options) *process {
	p := &process{ready: make(chan struct{})}
	p.alive, p.die = context.WithCancel(context.Background())
	go func() {
		defer close(p.ready)
		p.err = p.start(ctx, options)
	}()
	return p
}

func (p *process) start(ctx context.Context, options Options) (err error) {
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
	if p.pageScript, err = buildPageScript(dir); err != nil {
		return err
	}
	if p.driver, err = bounded(ctx, func() (*playwright.Playwright, error) { return startDriver(dir) }); err != nil {
		return err
	}
	p.browser, err = bounded(ctx, func() (playwright.Browser, error) {
		if options.Connect != "" {
			return p.connect(options.Connect)
		}
		browser, err := p.launch(executable, options.Headed)
		if err == nil || executable != "" {
			return browser, err
		}
		if err := downloadBrowser(ctx, dir, options); err != nil {
			return nil, err
		}
		return p.launch("", options.Headed)
	})
	if err == nil {
		p.browser.OnDisconnected(func(playwright.Browser) { p.die() })
	}
	return err
}

func (p *process) launch(executable string, headed bool) (playwright.Browser, error) {
	// The command handles signals itself, so that finally still has a page.
	options := playwright.BrowserTypeLaunchOptions{
		Headless: new(!headed), Timeout: milliseconds(launchLimit), Args: tuning,
		HandleSIGINT: new(false), HandleSIGTERM: new(false), HandleSIGHUP: new(false),
	}
	if executable != "" {
		options.ExecutablePath = &executable
	}
	browser, err := p.driver.Chromium.Launch(options)
	if err == nil {
		return browser, nil
	}
	failure := fault.Broken("the browser did not start").With("browser", executable).With("cause", launchCause(err))
	if headed {
		return nil, failure.WithHint("--headed needs a display and a full Chrome or Chromium")
	}
	return nil, failure.WithHint("%s, or name another with --browser-path", installAdvice(headed))
}

// launchCause prefers the browser's own last complaint to the driver's.
func launchCause(err error) string {
	if at := strings.LastIndex(err.Error(), "[err] "); at >= 0 {
		line, _, _ := strings.Cut(err.Error()[at+len("[err] "):], "\n")
		return line
	}
	return firstLine(err)
}

// The address of a hosted browser often holds a token.
var quotedAddress = regexp.MustCompile(`(http|ws)s?://\S+`)

func (p *process) connect(address string) (browser playwright.Browser, err error) {
	limit := milliseconds(launchLimit / 2)
	if strings.HasPrefix(address, "ws") && !strings.Contains(address, "/devtools/") {
		browser, err = p.driver.Chromium.Connect(address, playwright.BrowserTypeConnectOptions{Timeout: limit})
	} else {
		browser, err = p.driver.Chromium.ConnectOverCDP(address, playwright.BrowserTypeConnectOverCDPOptions{Timeout: limit})
	}
	if err != nil {
		return nil, fault.Broken("no browser answered at the --connect address").With("cause", quotedAddress.ReplaceAllString(firstLine(err), "it")).
			WithHint("give the http:// address of Chrome's --remote-debugging-port, or the ws:// address of a Playwright %s server", driverVersion)
	}
	return browser, nil
}

func (p *process) wait(ctx context.Context) error {
	select {
	case <-p.ready:
		return p.err
	case <-ctx.Done():
		return context.Cause(ctx)
	}
}

func (p *process) crashed() bool { return p.alive.Err() != nil }

// stop closes the driver's pipe, on which it closes the browser and removes its profile.
func (p *process) stop() {
	<-p.ready
	defer p.die()
	if p.driver == nil {
		return
	}
	defer p.removeTemp()
	ctx, cancel := context.WithTimeout(context.Background(), stopLimit)
	defer cancel()
	_, _ = bounded(ctx, func() (any, error) { return nil, p.driver.Stop() })
	if ctx.Err() != nil {
		if stuck, err := os.FindProcess(p.driver.Pid()); err == nil {
			_ = stuck.Kill()
		}
	}
}
