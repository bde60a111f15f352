package browser

import (
	"context"
	"time"

	"github.com/mxschmitt/playwright-go"

	"github.com/rpa/rpa/internal/base/fault"
	"github.com/rpa/rpa/internal/browser/cdp"
	"github.com/rpa/rpa/internal/browser/driver"
)

// A large file may take far longer than a step's timeout, which is for the download to begin.
const transferLimit = 30 * time.Minute

// Downloads are the files that a session's pages have begun to send.
type Downloads struct {
	session *Session
	// started is guarded by the session's mutex.
	started []playwright.Download
}

// Download is a file that a page has begun to send.
type Download struct {
	// Name is the page's suggestion, and is not to be trusted as a path.
	Name     string
	session  *Session
	download playwright.Download
}

// Count is how many downloads have begun, in any tab.
func (d *Downloads) Count() int { return read(d.session, func() int { return len(d.started) }) }

// Await waits for the download with this number, from 0, to begin. It gives nil if none does.
func (d *Downloads) Await(ctx context.Context, number int, limit time.Duration) (*Download, error) {
	began, err := d.session.await(ctx, limit, func() bool { return len(d.started) > number })
	if !began {
		return nil, err
	}
	download := read(d.session, func() playwright.Download { return d.started[number] })
	return &Download{Name: download.SuggestedFilename(), session: d.session, download: download}, nil
}

// Start runs trigger, and waits for the download that it starts in any tab. It gives nil if none begins.
// A full browser, which would show a PDF, downloads it meanwhile as the headless shell does.
func (d *Downloads) Start(ctx context.Context, limit time.Duration, trigger func() error) (*Download, error) {
	s := d.session
	if !s.process.HeadlessShell {
		devtools, err := d.attachPDFs(ctx)
		if err != nil {
			return nil, err
		}
		defer s.do(context.WithoutCancel(ctx), devtools.Detach) //nolint:errcheck // It goes with its browser otherwise.
	}
	earlier := d.Count()
	if err := trigger(); err != nil {
		return nil, err
	}
	return d.Await(ctx, earlier, limit)
}

func (d *Downloads) attachPDFs(ctx context.Context) (playwright.CDPSession, error) {
	s := d.session
	tab, err := s.Tabs.active()
	if err != nil {
		return nil, err
	}
	return callOrDiscard(ctx, s, s.callTimeout(ctx), func() (playwright.CDPSession, error) {
		contextID, err := cdp.ContextID(tab.page)
		if err != nil {
			return nil, err
		}
		devtools, err := s.process.Browser.NewBrowserCDPSession()
		if err != nil {
			return nil, err
		}
		return devtools, cdp.AttachPDFs(devtools, contextID)
	}, func(late playwright.CDPSession) { _ = late.Detach() })
}

// SaveAs waits for the whole file, and writes it to an absolute path.
func (d *Download) SaveAs(ctx context.Context, path string) error {
	_, err := callWithin(ctx, d.session, transferLimit, func() (any, error) {
		if err := d.download.Failure(); err != nil {
			return nil, fault.Failed("the download of %s broke off: %s", d.Name, driver.FirstLine(err))
		}
		if err := d.download.SaveAs(path); err != nil {
			return nil, fault.Broken("the download could not be saved: %s", driver.FirstLine(err))
		}
		return nil, d.download.Delete()
	})
	return err
}
