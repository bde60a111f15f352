package recorder_test

import (
	"cmp"
	"context"
	"fmt"
	"io"
	"net"
	"os"
	"os/exec"
	"path/filepath"
	"regexp"
	"slices"
	"strings"
	"sync"
	"testing"
	"time"

	"github.com/mxschmitt/playwright-go"

	"github.com/rpa/rpa/internal/browser"
	"github.com/rpa/rpa/internal/testing/flowtest"
	"github.com/rpa/rpa/internal/tools/recorder"
	"github.com/rpa/rpa/pkg/runner"
	"github.com/rpa/rpa/pkg/steps"
)

func TestMain(m *testing.M) {
	flowtest.Main(m)
	if client != nil {
		_ = client.Stop()
	}
}

// client is the Playwright client of every person. The first test that needs it starts it.
var (
	client      *playwright.Playwright
	startClient sync.Once
)

// person uses the recorder's page with trusted input, through a second Playwright client.
type person struct {
	playwright.Page
	t       *testing.T
	project *flowtest.Project
	stop    func() recorder.Summary
}

func startRecording(t *testing.T, address string) *person {
	t.Helper()
	p := &person{t: t, project: flowtest.NewProject(t, nil)}
	chrome, endpoint := launch(t)
	host := must(runner.New(runner.Config{Connect: endpoint}))
	ctx, cancel := context.WithCancel(t.Context())
	ready, ended := make(chan struct{}), make(chan error, 1)
	var summary recorder.Summary
	go func() {
		var err error
		summary, err = recorder.Run(ctx, host, recorder.Options{
			URL: address, Path: filepath.Join(p.project.Dir, "flow.yaml"), Verbs: steps.Defs(steps.Builtins()),
			OnReady: func() { close(ready) }, OnSave: func([]string) {},
		})
		ended <- err
	}()
	select {
	case <-ready:
	case err := <-ended:
		t.Fatal(err)
	}
	p.stop = sync.OnceValue(func() recorder.Summary {
		cancel()
		if err := <-ended; err != nil {
			t.Error(err)
		}
		host.Close()
		return summary
	})
	t.Cleanup(func() { p.stop() })
	connected := must(chrome.ConnectOverCDP(endpoint))
	for _, page := range connected.Contexts()[0].Pages() {
		if strings.HasPrefix(page.URL(), "http") {
			p.Page = page
		}
	}
	return p
}

// launch starts a browser with a debugging port on loopback.
func launch(t *testing.T) (playwright.BrowserType, string) {
	t.Helper()
	if err := flowtest.Host.Ready(t.Context()); err != nil {
		t.Fatal(err)
	}
	startClient.Do(func() {
		// The cache may hold the drivers of other builds too.
		_, installed, _ := strings.Cut(must(browser.DescribeDriver()), " in ")
		client = must(playwright.Run(&playwright.RunOptions{DriverDirectory: installed, Stdout: io.Discard}))
	})
	listener := must(net.Listen("tcp", "127.0.0.1:0"))
	port := listener.Addr().(*net.TCPAddr).Port
	listener.Close()
	options := playwright.BrowserTypeLaunchOptions{Args: []string{fmt.Sprint("--remote-debugging-port=", port)}}
	for _, name := range []string{os.Getenv("RPA_BROWSER_PATH"), "chromium-headless-shell", "chromium", "google-chrome"} {
		if path, err := exec.LookPath(name); err == nil && options.ExecutablePath == nil {
			options.ExecutablePath = &path
		}
	}
	chrome := must(client.Chromium.Launch(options))
	t.Cleanup(func() { _ = chrome.Close() })
	return client.Chromium, fmt.Sprint("http://127.0.0.1:", port)
}

func must[T any](value T, err error) T {
	if err != nil {
		panic(err)
	}
	return value
}

func (p *person) does(actions ...error) {
	p.t.Helper()
	if err := cmp.Or(actions...); err != nil {
		p.t.Fatal(err)
	}
}

func (p *person) clicks(selector string) { p.t.Helper(); p.does(p.Locator(selector).Click()) }

func (p *person) types(selector, text string) {
	p.t.Helper()
	p.does(p.Locator(selector).Click(), p.Keyboard().Type(text))
}

func (p *person) asserts(selector string) {
	p.t.Helper()
	p.does(p.Locator(selector).Hover(), p.Keyboard().Press("Alt+a"))
}

// awaits waits for the file to hold a text, as it must after every action.
func (p *person) awaits(text string) {
	p.t.Helper()
	found, _ := browser.Poll(p.t.Context(), time.Minute, func() (bool, error) { return strings.Contains(p.project.Read("flow.yaml"), text), nil })
	if !found {
		p.t.Fatalf("the flow never held %q:\n%s", text, p.project.Read("flow.yaml"))
	}
}

// awaitsHit waits for a click that may have been held back to reach the page.
func (p *person) awaitsHit(site *flowtest.Site, hit string) {
	p.t.Helper()
	if found, _ := browser.Poll(p.t.Context(), time.Minute, func() (bool, error) { return slices.Contains(site.Hits(), hit), nil }); !found {
		p.t.Fatalf("the page never saw %q, only %q", hit, site.Hits())
	}
}

// recorded ends the recording, and compares its steps with a golden file.
func (p *person) recorded(golden string) string {
	p.t.Helper()
	p.stop()
	flow := p.project.Read("flow.yaml")
	_, steps, _ := strings.Cut(withoutWaits(flow), "\n")
	if golden = filepath.Join("testdata", golden); os.Getenv("UPDATE_GOLDEN") != "" {
		p.does(os.WriteFile(golden, []byte(steps), 0o644))
	}
	if want := string(must(os.ReadFile(golden))); steps != want {
		p.t.Errorf("recorded:\n%s\nwant:\n%s", steps, want)
	}
	return flow
}

// pointsAt moves the pointer along a path to a point of the element, given in parts of its size.
func (p *person) pointsAt(selector string, across, down float64) {
	p.t.Helper()
	p.does(p.Locator(selector).WaitFor())
	box := must(p.Locator(selector).BoundingBox())
	p.does(p.Mouse().Move(box.X+across*box.Width, box.Y+down*box.Height, playwright.MouseMoveOptions{Steps: new(6)}))
}

// goesTo clicks at the end of such a path.
func (p *person) goesTo(selector string) {
	p.t.Helper()
	p.pointsAt(selector, 0.5, 0.5)
	p.does(p.Mouse().Down(), p.Mouse().Up())
}

func (p *person) drags(from, to string, across float64) {
	p.t.Helper()
	p.pointsAt(from, 0.5, 0.5)
	p.does(p.Mouse().Down())
	p.pointsAt(to, across, 0.5)
	p.does(p.Mouse().Up())
}

func (p *person) presses(keys ...string) {
	p.t.Helper()
	for _, key := range keys {
		p.does(p.Keyboard().Press(key))
	}
}

// replays ends the recording, and checks that the page saw these hits from the person and again from the flow.
// It gives the flow's verbs too, so that a test can rule out needless steps.
func (p *person) replays(site *flowtest.Site, hits ...string) (flow, verbs string) {
	p.t.Helper()
	p.awaitsHit(site, hits[len(hits)-1])
	p.stop()
	flow = p.project.Read("flow.yaml")
	p.t.Log(flow)
	p.project.Options.Fallback = "off"
	p.project.Run(flow).Passes()
	site.ExpectHits(p.t, slices.Concat(hits, hits)...)
	for _, found := range regexp.MustCompile(`(?m)^  - (\w+)`).FindAllStringSubmatch(withoutWaits(flow), -1) {
		verbs += found[1] + " "
	}
	return flow, strings.TrimSpace(verbs)
}

// withoutWaits leaves out the waits that a page's calls of hit bring, as any request does.
func withoutWaits(flow string) string {
	return strings.ReplaceAll(flow, "  - wait: {idle: true}\n", "")
}
