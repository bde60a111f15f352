package browser

import (
	"context"
	"encoding/json"
	"errors"
	"slices"
	"time"

	"github.com/mxschmitt/playwright-go"

	"github.com/rpa/rpa/internal/base/fault"
)

// A large file may take far longer than a step's timeout, which is for the download to begin.
const transferLimit = 30 * time.Minute

// upload gives the files to an input, or to the chooser that a click on the element opens.
func (e *Element) upload(ctx context.Context, files []string) error {
	var input struct {
		ID                int64
		Multiple, Enabled bool
	}
	const describe = `(element, _, rpa) => { const input = rpa.controlOf(element);
		return input.matches("input[type=file]") ? {id: rpa.hold(input), multiple: input.multiple, enabled: rpa.isEnabled(input)} : {}; }`
	if err := e.Evaluate(ctx, describe, nil, &input); err != nil {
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
	return s.unaimed(ctx, func(*tab) error {
		return s.do(ctx, func() error {
			return field.withHandle(func(handle playwright.ElementHandle) error {
				//nolint:staticcheck // A locator could come to mean another element than the one that was vetted.
				return handle.SetInputFiles(files, playwright.ElementHandleSetInputFilesOptions{Timeout: milliseconds(s.Patience())})
			})
		})
	})
}

func (e *Element) uploadThroughChooser(ctx context.Context, files []string) error {
	s := e.Frame.session
	active, err := s.activeTab()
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
	opened, err := s.await(ctx, s.Patience(), func() bool { return active.chooser != nil })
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
	return s.unaimed(ctx, func(*tab) error { return s.do(ctx, func() error { return chooser.SetFiles(files) }) })
}

// Download is a file that a page has begun to send.
type Download struct {
	// Name is the page's suggestion, and is not to be trusted as a path.
	Name     string
	session  *Session
	download playwright.Download
}

// Downloads is how many downloads have begun, in any tab.
func (s *Session) Downloads() int { return read(s, func() int { return len(s.downloads) }) }

// AwaitDownload waits for the download with this number, from 0, to begin. It gives nil if none does.
func (s *Session) AwaitDownload(ctx context.Context, number int, limit time.Duration) (*Download, error) {
	began, err := s.await(ctx, limit, func() bool { return len(s.downloads) > number })
	if !began {
		return nil, err
	}
	download := read(s, func() playwright.Download { return s.downloads[number] })
	return &Download{Name: download.SuggestedFilename(), session: s, download: download}, nil
}

// SaveAs waits for the whole file, and writes it to an absolute path.
func (d *Download) SaveAs(ctx context.Context, path string) error {
	_, err := callWithin(ctx, d.session, transferLimit, func() (any, error) {
		if err := d.download.Failure(); err != nil {
			return nil, fault.Failed("the download of %s broke off: %s", d.Name, firstLine(err))
		}
		if err := d.download.SaveAs(path); err != nil {
			return nil, fault.Broken("the download could not be saved: %s", firstLine(err))
		}
		return nil, d.download.Delete()
	})
	return err
}

// CloseEmptyTabs does what a desktop browser does with a tab that opened for nothing but a download.
// It spares as many tabs as were open before.
func (s *Session) CloseEmptyTabs(ctx context.Context, before int) error {
	for i, opened := range read(s, s.openTabs) {
		if i < before || !slices.Contains([]string{"", ":", "about:blank"}, opened.page.URL()) {
			continue
		}
		if err := s.do(ctx, func() error { return opened.page.Close() }); err != nil && !errors.Is(err, ErrPageChanged) {
			return err
		}
		s.update(func() { opened.closed = true })
	}
	return nil
}

// PDF prints the current tab.
func (s *Session) PDF(ctx context.Context) ([]byte, error) {
	tab, err := s.activeTab()
	if err != nil {
		return nil, err
	}
	return call(ctx, s, func() ([]byte, error) { return tab.page.PDF(playwright.PagePdfOptions{PrintBackground: new(true)}) })
}

// State is the session's cookies and storage, in Playwright's JSON format.
func (s *Session) State(ctx context.Context) ([]byte, error) {
	state, err := call(ctx, s, func() (*playwright.StorageState, error) { return s.context.StorageState() })
	if err != nil {
		return nil, err
	}
	return json.MarshalIndent(state, "", "  ")
}
