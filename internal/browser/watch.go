package browser

import (
	"context"
	"slices"

	"github.com/mxschmitt/playwright-go"

	"github.com/rpa/rpa/internal/browser/driver"
	"github.com/rpa/rpa/internal/browser/page"
)

const reportBinding = "rpaReport"

// Watch hands the session to a person. The function start runs in every frame from now on, and each call that it makes of
// rpa.sendReport(text) resolves when report has returned. Calls come on goroutines of their own, in no certain order.
func (s *Session) Watch(ctx context.Context, start page.Function, report func(from Frame, text string)) error {
	s.update(func() { s.Dialogs.leftToPerson = true })
	err := s.do(ctx, func() error {
		return s.context.ExposeBinding(reportBinding, func(source *playwright.BindingSource, args ...any) any {
			if text, isText := append(args, nil)[0].(string); isText && source.Frame != nil {
				report(Frame{s, source.Frame}, text)
			}
			return nil
		})
	})
	if err != nil {
		return err
	}
	return s.addInitScripts(ctx, page.Relay(reportBinding), driver.Isolated+entryPoint+`.functionNamed("`+string(start)+`")()`)
}

// TabState is a tab as someone who watches the session sees it.
type TabState struct {
	// Number counts the session's tabs in the order that they opened. Opener is -1 for the first.
	Number, Opener int
	URL            string
	Closed         bool
}

// States lists every tab that the session has had. They are all closed once the browser has gone.
func (ts *Tabs) States() []TabState {
	return read(ts.session, func() []TabState {
		states := make([]TabState, len(ts.all))
		for i, tab := range ts.all {
			states[i] = TabState{Number: i, Opener: -1, URL: tab.page.URL(), Closed: tab.closed || ts.session.process.Crashed()}
			if tab.opener != nil {
				states[i].Opener = tab.opener.number
			}
		}
		return states
	})
}

// Attend makes the frame's tab the current one without activating it, and gives its number.
func (f Frame) Attend() int {
	s := f.session
	return read(s, func() int {
		if tab := s.Tabs.of(f.frame.Page()); tab != nil {
			s.Tabs.current = tab
		}
		return slices.Index(s.Tabs.all, s.Tabs.current)
	})
}
