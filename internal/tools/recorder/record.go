// Package recorder writes what a person does in a browser as a flow.
package recorder

import (
	"context"
	"embed"
	"slices"
	"time"

	"github.com/rpa/rpa/internal/base/origin"
	"github.com/rpa/rpa/internal/batch/wiring"
	"github.com/rpa/rpa/internal/browser"
	"github.com/rpa/rpa/internal/browser/page"
	"github.com/rpa/rpa/internal/tools/flowfile"
	"github.com/rpa/rpa/pkg/runner"
	"github.com/rpa/rpa/pkg/spec"
)

//go:embed page/*.js
var pageFiles embed.FS

var (
	pageModule    = page.Register("recorder", pageFiles)
	startWatching = pageModule.Function("startWatching")
	stopWatching  = pageModule.Function("stopWatching")
)

const (
	// No page reports downloads or closing tabs, so the recorder polls for them.
	lookPeriod = 50 * time.Millisecond
	// A page that is stuck, or shows a dialog, holds up the end of a recording for no longer than this.
	stopLimit = 10 * time.Second
)

// Options say what to record, and where to.
type Options struct {
	URL, Path string
	Verbs     []spec.VerbDef
	// OnReady is called once the first page is there, and OnSave with the steps each time that they change.
	OnReady func()
	OnSave  func(steps []string)
}

// Summary says what the flow needs in order to run.
type Summary struct {
	// Variables are those that its secrets are read from, and Typed has their values.
	Variables []string
	Typed     map[string]string
	// Files are the copies of what it uploads.
	Files []string
	// Missing are the actions that could not be recorded. The flow fails at each.
	Missing []string
}

// Run records until ctx ends or the last tab is closed. The file is a valid flow at every moment.
func Run(ctx context.Context, browserOwner *runner.Runner, options Options) (Summary, error) {
	if err := flowfile.MustBeNew(options.Path); err != nil {
		return Summary{}, err
	}
	opened, err := browserOwner.Open(ctx, runner.Request{})
	if err != nil {
		return Summary{}, err
	}
	defer opened.Close()
	page := wiring.SessionOf(opened)
	r := &recorder{
		page: page, inbox: newInbox(), elements: map[int64]*named{}, leaving: map[int]bool{0: true}, arrivals: map[int]int{},
		file: &flowFile{path: options.Path, base: origin.Of(options.URL), verbs: options.Verbs, onSave: options.OnSave},
	}
	defer r.inbox.close()
	if err := page.Watch(ctx, startWatching, r.inbox.receive); err != nil {
		return Summary{}, err
	}
	if err := page.Navigation.Goto(ctx, options.URL); err != nil {
		return Summary{}, err
	}
	r.add(&step{verb: "goto", text: options.URL})
	if err := r.file.save(r.steps, false); err != nil {
		return Summary{}, err
	}
	options.OnReady()
	err = r.follow(ctx)
	return r.file.summary, err
}

// follow goes on for a moment after ctx has ended, since the last reports may still be on their way.
func (r *recorder) follow(ctx context.Context) error {
	working, stop := context.WithCancel(context.WithoutCancel(ctx))
	defer stop()
	defer context.AfterFunc(ctx, func() { time.AfterFunc(stopLimit, stop) })()
	ticker := time.NewTicker(lookPeriod)
	defer ticker.Stop()
	for interrupted := ctx.Done(); ; {
		select {
		case <-r.inbox.arrived:
		case <-ticker.C:
		case <-working.Done():
		case <-interrupted:
			interrupted = nil
			frames, _ := r.page.Frames() // With no tab left, there is nothing to wait for.
			go func() {
				defer stop()
				for _, frame := range frames {
					_ = frame.Call(working, stopWatching, nil) // A frame that has gone has no more to report.
				}
			}()
		}
		over := working.Err() != nil || !slices.ContainsFunc(r.page.Tabs.States(), func(tab browser.TabState) bool { return !tab.Closed })
		reports := r.inbox.take()
		if over {
			reports = append(reports, r.inbox.takeStranded()...)
		}
		for _, report := range reports {
			r.handle(working, report)
			close(report.handled)
		}
		r.noticeDownloads()
		if over {
			r.awaitLoad()
		}
		if err := r.file.save(r.steps, over); err != nil || over {
			return err
		}
	}
}
