package driver

import (
	"cmp"
	"context"
	"regexp"
	"slices"
	"strings"

	"github.com/mxschmitt/playwright-go"

	"github.com/rpa/rpa/internal/base/fault"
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

// shellTuning drops the network process and the second zygote, which serve no purpose without the sandbox.
// It is for the headless shell only: desktop Chrome can crash with its network service in the main process.
var shellTuning = []string{"--enable-features=NetworkServiceInProcess2", "--no-unsandboxed-zygote"}

// A headless browser gives scroll bars no room. With these a window does the same, so that a recorded point holds in both.
var overlayScrollBars = []string{"--enable-features=OverlayScrollbar"}

func switches(executable string, options Options) []string {
	if options.Headed {
		return slices.Concat(tuning, overlayScrollBars)
	}
	if options.Sandbox || !isHeadlessShell(executable, options.Headed) {
		return tuning
	}
	return slices.Concat(tuning, shellTuning)
}

// launchFirst launches the first of the installed browsers that starts, or else Playwright's own, which it fetches where none is installed.
func (p *Process) launchFirst(ctx context.Context, driverDir string, installed []string, options Options) (playwright.Browser, error) {
	candidates := installed
	if options.Path == "" {
		candidates = append(slices.Clip(installed), "")
	}
	var firstFailure error
	for i, executable := range candidates {
		browser, err := p.launch(executable, options)
		if err == nil && i > 0 {
			options.Note(installed[0] + " did not start, so rpa uses " + cmp.Or(executable, "Playwright's Chromium"))
		}
		if err == nil || ctx.Err() != nil {
			return browser, err
		}
		firstFailure = cmp.Or(firstFailure, err)
	}
	if len(installed) > 0 {
		return nil, firstFailure
	}
	if err := downloadBrowser(ctx, driverDir, options); err != nil {
		return nil, err
	}
	return p.launch("", options)
}

func (p *Process) launch(executable string, options Options) (playwright.Browser, error) {
	// The command handles signals itself, so that finally still has a page.
	launch := playwright.BrowserTypeLaunchOptions{
		Headless: new(!options.Headed), Timeout: Milliseconds(LaunchLimit), Args: switches(executable, options), ChromiumSandbox: &options.Sandbox,
		HandleSIGINT: new(false), HandleSIGTERM: new(false), HandleSIGHUP: new(false),
	}
	if executable != "" {
		launch.ExecutablePath = &executable
	}
	browser, err := p.driver.Chromium.Launch(launch)
	if err == nil {
		p.executable, p.HeadlessShell = executable, isHeadlessShell(executable, options.Headed)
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

// launchCause prefers the browser's own last error to the driver's.
func launchCause(err error) string {
	if at := strings.LastIndex(err.Error(), "[err] "); at >= 0 {
		line, _, _ := strings.Cut(err.Error()[at+len("[err] "):], "\n")
		return line
	}
	return FirstLine(err)
}

// The address of a hosted browser often holds a token.
var quotedAddress = regexp.MustCompile(`(http|ws)s?://\S+`)

// connect tries both protocols at a WebSocket address, which does not say what it serves. The DevTools protocol comes first:
// a Playwright server refuses it at once, while Chrome leaves Playwright's protocol unanswered.
func (p *Process) connect(address string) (playwright.Browser, error) {
	limit := Milliseconds(LaunchLimit / 2)
	browser, err := p.driver.Chromium.ConnectOverCDP(address, playwright.BrowserTypeConnectOverCDPOptions{Timeout: limit})
	if err != nil && strings.HasPrefix(address, "ws") && !strings.Contains(address, "/devtools/") {
		browser, err = p.driver.Chromium.Connect(address, playwright.BrowserTypeConnectOptions{Timeout: limit})
	}
	if err != nil {
		return nil, fault.Broken("no browser answered at the --connect address").With("cause", quotedAddress.ReplaceAllString(FirstLine(err), "it")).
			WithHint("give the http:// address of Chrome's --remote-debugging-port, a ws:// or wss:// DevTools address, or that of a Playwright %s server", version)
	}
	return browser, nil
}
