package browser

import (
	"context"
	"encoding/json"
	"errors"
	"slices"
	"time"

	"github.com/mxschmitt/playwright-go"

	"github.com/rpa/rpa/internal/base/origin"
)

// How long a tab that the browser has made may take to load its first document.
const newTabLimit = 5 * time.Second

// Fence keeps a session's tabs on some origins. A request for a page elsewhere is never sent.
//
// Playwright's routes miss redirects, and a tab's own Fetch domain misses the first request of a tab that it opens.
// The browser's Fetch domain pauses every hop of both, though for all sessions, so requests are sorted by context.
type Fence struct {
	session   *Session
	origins   []string
	devtools  playwright.CDPSession
	contextID string
	// knownTabs is how many tabs had opened when NewTab last looked.
	knownTabs int
	// stopped belongs to the session's mutex.
	stopped string
}

type targetInfo struct{ Type, Subtype, BrowserContextID string }

func devtoolsCall(devtools playwright.CDPSession, method string, params map[string]any, out any) error {
	answer, err := devtools.Send(method, params)
	if err != nil {
		return err
	}
	encoded, err := json.Marshal(answer)
	if err != nil {
		return err
	}
	return json.Unmarshal(encoded, out)
}

// Fence holds until it is closed.
func (s *Session) Fence(ctx context.Context, origins []string) (*Fence, error) {
	tab, err := s.activeTab()
	if err != nil {
		return nil, err
	}
	fence := &Fence{session: s, origins: origins, knownTabs: read(s, func() int { return len(s.tabs) })}
	raised := make(chan struct{})
	err = s.do(ctx, func() error {
		defer close(raised)
		return fence.raise(tab.page)
	})
	if err != nil {
		// Abandoned work may yet raise it, and it would then pause the pages of later flows.
		go func() {
			select {
			case <-raised:
				fence.Close()
			case <-time.After(launchLimit):
			}
		}()
		return nil, err
	}
	return fence, nil
}

func (f *Fence) raise(page playwright.Page) error {
	own, err := f.session.context.NewCDPSession(page)
	if err != nil {
		return err
	}
	var about struct{ TargetInfo targetInfo }
	if err := errors.Join(devtoolsCall(own, "Target.getTargetInfo", map[string]any{}, &about), own.Detach()); err != nil {
		return err
	}
	f.contextID = about.TargetInfo.BrowserContextID
	if f.devtools, err = f.session.process.browser.NewBrowserCDPSession(); err != nil {
		return err
	}
	f.devtools.On("Fetch.requestPaused", func(paused map[string]any) { go f.decide(paused) })
	_, err = f.devtools.Send("Fetch.enable", map[string]any{"patterns": []any{map[string]any{"resourceType": "Document"}}})
	return err
}

func (f *Fence) decide(paused map[string]any) {
	request, _ := paused["request"].(map[string]any)
	address, _ := request["url"].(string)
	method, params := "Fetch.continueRequest", map[string]any{"requestId": paused["requestId"]}
	if !f.Allows(address) && f.ownsTab(paused["frameId"]) {
		f.session.update(func() { f.stopped = address })
		// An aborted navigation leaves the page as it was.
		method, params["errorReason"] = "Fetch.failRequest", "Aborted"
	}
	// An error means that the request or the fence has gone.
	_, _ = f.devtools.Send(method, params)
}

// ownsTab goes by a top frame having its tab's id. What a page embeds in other frames is its own business.
func (f *Fence) ownsTab(frameID any) bool {
	var about struct{ TargetInfo targetInfo }
	return devtoolsCall(f.devtools, "Target.getTargetInfo", map[string]any{"targetId": frameID}, &about) == nil && f.owns(about.TargetInfo)
}

func (f *Fence) owns(target targetInfo) bool {
	return target.Type == "page" && target.Subtype == "" && target.BrowserContextID == f.contextID
}

// Allows reports whether an address is http(s) on one of the origins.
func (f *Fence) Allows(address string) bool {
	own := origin.Of(address)
	return own != "" && slices.Contains(f.origins, own)
}

// Stopped is the last address that a tab was kept from, or nothing.
func (f *Fence) Stopped() string { return read(f.session, func() string { return f.stopped }) }

// NewTab switches to a tab that has opened since it was last called, if one has.
// Playwright tells of a tab only once it has a document, so the browser is asked whether one is on its way.
func (f *Fence) NewTab(ctx context.Context) (switched bool, err error) {
	s := f.session
	_, err = Poll(ctx, newTabLimit, func() (bool, error) {
		var all struct{ TargetInfos []targetInfo }
		err := s.do(ctx, func() error { return devtoolsCall(f.devtools, "Target.getTargets", map[string]any{}, &all) })
		own := slices.DeleteFunc(all.TargetInfos, func(target targetInfo) bool { return !f.owns(target) })
		return len(own) <= s.TabCount() || f.Stopped() != "", err
	})
	newest := read(s, func() *tab {
		opened := s.tabs[f.knownTabs:]
		f.knownTabs = len(s.tabs)
		for _, tab := range slices.Backward(opened) {
			if !tab.closed {
				return tab
			}
		}
		return nil
	})
	if err != nil || newest == nil || f.Stopped() != "" {
		return false, err
	}
	return true, s.switchTo(ctx, newest)
}

// Close takes the fence down, also after an interrupt.
func (f *Fence) Close() {
	if f.devtools == nil {
		return
	}
	ctx, cancel := context.WithTimeout(f.session.process.alive, stopLimit)
	defer cancel()
	_, _ = bounded(ctx, func() (any, error) { return nil, f.devtools.Detach() })
}
