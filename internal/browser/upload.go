package browser

import (
	"context"

	"github.com/mxschmitt/playwright-go"

	"github.com/rpa/rpa/internal/base/fault"
	"github.com/rpa/rpa/internal/browser/driver"
	"github.com/rpa/rpa/internal/browser/page"
)

// upload gives the files to an input, or to the chooser that a click on the element opens.
func (e *Element) upload(ctx context.Context, files []string) error {
	var input struct {
		ID                int64
		Multiple, Enabled bool
	}
	if err := e.Call(ctx, page.Core("fileInputOf"), &input); err != nil {
		return e.asNotReady(err)
	}
	switch {
	case input.ID == 0:
		return e.uploadThroughChooser(ctx, files)
	case !input.Enabled:
		return e.explainObstacle(obstacle{Obstacle: "disabled"}, Action{})
	case len(files) > 1 && !input.Multiple:
		return fault.Failed("%s takes one file, not %d", e, len(files))
	}
	s, field := e.Frame.session, Element{Summary: Summary{ID: input.ID}, Frame: e.Frame}
	return s.Input.unguarded(ctx, func(*tab) error {
		return s.do(ctx, func() error {
			return field.withHandle(func(handle playwright.ElementHandle) error {
				//nolint:staticcheck // A locator could come to mean another element than the one that was checked.
				return handle.SetInputFiles(files, playwright.ElementHandleSetInputFilesOptions{Timeout: driver.Milliseconds(s.callTimeout(ctx))})
			})
		})
	})
}

func (e *Element) uploadThroughChooser(ctx context.Context, files []string) error {
	s := e.Frame.session
	active, err := s.Tabs.active()
	if err != nil {
		return err
	}
	if !active.listensForChoosers {
		active.listensForChoosers = true
		active.page.OnFileChooser(func(chooser playwright.FileChooser) { s.update(func() { active.chooser = chooser }) })
	}
	s.update(func() { active.chooser = nil })
	if err := e.Perform(ctx, Action{Kind: Click}); err != nil {
		return err
	}
	opened, err := s.await(ctx, s.callTimeout(ctx), func() bool { return active.chooser != nil })
	if err != nil {
		return err
	}
	if !opened {
		return fault.Failed("%s was clicked, but no file chooser opened", e).WithHint("aim at the page's input[type=file], which may be hidden")
	}
	chooser := read(s, func() playwright.FileChooser { return active.chooser })
	if len(files) > 1 && !chooser.IsMultiple() {
		return fault.Failed("the chooser takes one file, not %d", len(files))
	}
	return s.Input.unguarded(ctx, func(*tab) error { return s.do(ctx, func() error { return chooser.SetFiles(files) }) })
}
