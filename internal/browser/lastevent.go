package browser

import (
	"context"
	"crypto/rand"
	"time"

	"github.com/rpa/rpa/internal/browser/page"
)

// How long after the input has been sent its last event may take to be reported. Blocked input has none.
const lastEventLimit = 20 * time.Millisecond

// lastEvent is the event that ends this input, or nothing where that is not simple to say.
func lastEvent(aim prepared, action Action) string {
	plainClick := action.Kind != Drag && action.Count <= 1 && len(action.Modifiers) == 0 && (action.Button == "" || action.Button == "left")
	switch {
	case len(aim.guarded) > 0:
		return ""
	case aim.Input == "press" && plainClick:
		return "click"
	case aim.Input == "text":
		return "beforeinput"
	case aim.Input == "" && action.Kind == Select:
		return "change"
	}
	return ""
}

// sendAndFinish sends the input, and gives the function that fetches its outcome. Where the input has a known last
// event, the outcome is requested at the same time, and the page answers when that event has been handled.
func (e *Element) sendAndFinish(ctx context.Context, aim prepared, action Action, input func() error) (finish func() (outcome, error), err error) {
	event := lastEvent(aim, action)
	if event == "" {
		return func() (outcome, error) { return e.finish(ctx, aim) }, input()
	}
	var ended outcome
	// The ticket keeps a late stopAwaitingInput from ending the wait of a later action.
	ticket := rand.Text()
	answered := make(chan error, 1)
	go func() { answered <- e.Frame.Call(ctx, page.Core("finishAfter"), &ended, e.ID, event, ticket) }()
	err = input()
	for wait := lastEventLimit; ; {
		select {
		case finishErr := <-answered:
			return func() (outcome, error) { return ended, finishErr }, err
		case <-time.After(wait):
			// Not awaited: on a hung page it would add a timeout of its own to that of the other call.
			go func() { _ = e.Frame.Call(ctx, page.Core("stopAwaitingInput"), nil, ticket) }()
			wait *= 2
		}
	}
}
