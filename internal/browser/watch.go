package browser

import (
	"context"
	"slices"

	"github.com/mxschmitt/playwright-go"
)

// reportBinding is the function through which a watching script reports. internal/tools/recorder's script knows the name.
const reportBinding = "rpaReport"

// Watch hands the session to a person. The script runs in every frame from now on, and each call that it makes of
// rpaReport(text) resolves when report has returned. Calls come on goroutines of their own, in no certain order.
func (s *Session) Watch(ctx context.Context, script string, report func(from Frame, text string)) error {
	s.update(func() { s.dialogs.leftToPerson = true })
	return s.do(ctx, func() error {
		err := s.context.ExposeBinding(reportBinding, func(source *playwright.BindingSource, args ...any) any {
			if text, isText := append(args, nil)[0].(string); isText && source.Frame != nil {
				report(Frame{s, source.Frame}, text)
			}
			return nil
		})
		if err != nil {
			return err
		}
		return s.context.AddInitScript(playwright.Script{Content: &script})
	})
}

// TabState is a tab as someone who watches the session sees it.
type TabState struct {
	// Number counts the session's tabs in the order that they opened. Opener is -1 for the first.
	Number, Opener int
	URL            string
	Closed         bool
}

// TabStates lists every tab that the session has had. They are all closed once the browser has gone.
func (s *Session) TabStates() []TabState {
	return read(s, func() []TabState {
		states := make([]TabState, len(s.tabs))
		for i, tab := range s.tabs {
			states[i] = TabState{Number: i, Opener: -1, URL: tab.page.URL(), Closed: tab.closed || s.process.crashed()}
			if tab.opener != nil {
				states[i].Opener = tab.opener.number
			}
		}
		return states
	})
}

// Attend makes the frame's tab the current one without bringing it forward, and gives its number.
func (f Frame) Attend() int {
	s := f.session
	return read(s, func() int {
		if tab := s.tabOf(f.frame.Page()); tab != nil {
			s.current = tab
		}
		return slices.Index(s.tabs, s.current)
	})
}
