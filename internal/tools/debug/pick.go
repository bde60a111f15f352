package debug

import (
	"context"
	"embed"
	"errors"
	"time"

	"github.com/rpa/rpa/internal/base/fault"
	"github.com/rpa/rpa/internal/batch/wiring"
	"github.com/rpa/rpa/internal/browser"
	"github.com/rpa/rpa/internal/browser/page"
	"github.com/rpa/rpa/internal/healing/fingerprint"
	"github.com/rpa/rpa/internal/healing/locatorgen"
	"github.com/rpa/rpa/internal/tools/flowfile"
)

//go:embed page/*.js
var pageFiles embed.FS

var (
	pageModule  = page.Register("debug", pageFiles)
	lookForPick = pageModule.Function("lookForPick")
	stopPicking = pageModule.Function("stopPicking")
)

const pickPeriod = 100 * time.Millisecond

// pick gives the target of the element that the person clicks next. Enter gives up.
func (p *pause) pick(ctx context.Context) (string, error) {
	paused := wiring.PageOf(p.Page)
	session := paused.Session()
	defer func() {
		frames, _ := session.Frames() // A tab that is gone has nothing to stop.
		for _, frame := range frames {
			_ = frame.Call(context.WithoutCancel(ctx), stopPicking, nil)
		}
	}()
	// The person is told to click only when no click can reach the page.
	picked, err := pickedIn(ctx, session)
	if err != nil {
		return "", err
	}
	waiting, stop := context.WithCancel(ctx)
	gaveUp := make(chan struct{})
	go func() {
		defer close(gaveUp)
		p.readLine(waiting, "Click an element in the browser, or press Enter to go back. ")
		stop()
	}()
	for picked == nil && err == nil && browser.Pause(waiting, pickPeriod) == nil {
		picked, err = pickedIn(ctx, session)
	}
	stop()
	if <-gaveUp; picked == nil {
		return "nothing was picked", err
	}
	rules := locatorgen.Rules{Redactor: paused.Redactor(), AnyText: true, Whole: fingerprint.Acts(picked.Role, picked.Name)}
	found, err := locatorgen.For(ctx, picked, rules)
	if errors.Is(err, browser.ErrPageChanged) {
		return "", fault.Failed("the element left the page before a target was found for it")
	} else if err == nil && found.Nth != nil {
		return flowfile.Target(found) + " # only its position tells it from others", nil
	}
	return flowfile.Target(found), err
}

// pickedIn starts picking in each frame of the tab that has not begun, and gives the element that was clicked, or nil.
func pickedIn(ctx context.Context, session *browser.Session) (*browser.Element, error) {
	frames, err := session.Frames()
	for _, frame := range frames {
		var picked *browser.Summary
		if err := frame.Call(ctx, lookForPick, &picked); err != nil && !errors.Is(err, browser.ErrPageChanged) {
			return nil, err
		} else if picked != nil {
			return &browser.Element{Summary: *picked, Frame: frame}, nil
		}
	}
	return nil, err
}
