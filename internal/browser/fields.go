package browser

import (
	"context"
	"errors"
	"net/http"
	"slices"
	"sync/atomic"

	"github.com/mxschmitt/playwright-go"

	"github.com/rpa/rpa/internal/base/fault"
	"github.com/rpa/rpa/internal/browser/fieldtext"
	"github.com/rpa/rpa/internal/browser/page"
)

// Only this many of the latest entries are followed, since each action reads them all.
const mostEntries = 200

// errFieldRetyped means that a field was put right, and that the action that found it wrong can start again.
var errFieldRetyped = errors.New("a field was typed again")

// Fields follows the text that fill and type have entered, until an action sends it. The page reports a field
// that has changed, within the calls that an action makes anyway, and Fields judges whether it still means its text.
type Fields struct {
	session *Session
	entries []*entry
	// posts counts the requests that may have changed something on a server.
	posts atomic.Int64
}

func (f *Fields) countPost(request playwright.Request) {
	if method := request.Method(); method != http.MethodGet && method != http.MethodHead && request.ResourceType() != "ping" {
		f.posts.Add(1)
	}
}

func (f *Fields) add(n *entry) {
	f.entries = append(f.entries[max(len(f.entries)-mostEntries+1, 0):], n)
}

func (f *Fields) find(id int64) *entry {
	if at := slices.IndexFunc(f.entries, func(n *entry) bool { return n.start.Ref.ID == id }); at >= 0 {
		return f.entries[at]
	}
	return nil
}

// dropField ends the entry of a field that gets another, also where the page has drawn the field anew in between.
func (f *Fields) dropField(frame Frame, ref entryRef) {
	f.entries = slices.DeleteFunc(f.entries, func(n *entry) bool {
		old := n.start.Ref
		return n.element.Frame == frame && (old.ID == ref.ID || old.Key == ref.Key && old.Nth == ref.Nth)
	})
}

// Forget stops following the fields that have been filled so far.
func (f *Fields) Forget() { f.entries = nil }

func (f *Fields) refsIn(frame Frame) []entryRef {
	refs := []entryRef{}
	for _, n := range f.entries {
		if n.element.Frame == frame {
			refs = append(refs, n.start.Ref)
		}
	}
	return refs
}

// frames are those of the current tab that have entries, in the order of their latest ones.
func (f *Fields) frames() (frames []Frame) {
	tab, err := f.session.Tabs.active()
	for _, n := range f.entries {
		if frame := n.element.Frame; err == nil && frame.frame.Page() == tab.page && !frame.frame.IsDetached() {
			frames = append(slices.DeleteFunc(frames, func(known Frame) bool { return known == frame }), frame)
		}
	}
	return frames
}

func (f *Fields) latestFrame() (Frame, bool) {
	if frames := f.frames(); len(frames) > 0 {
		return frames[len(frames)-1], true
	}
	return Frame{}, false
}

// Confirm checks the fields that no action has sent, as they are once they have lost the focus.
func (f *Fields) Confirm(ctx context.Context) error {
	defer f.Forget()
	return f.review(ctx, Frame{}, true)
}

// beforeSending checks the fields before input that has no prepare, and that may do anything with them.
func (f *Fields) beforeSending(ctx context.Context) error {
	defer f.Forget()
	return f.review(ctx, Frame{}, false)
}

// review checks the entries of every frame but one. With leave, it takes the focus from them first.
func (f *Fields) review(ctx context.Context, except Frame, leave bool) error {
	for _, frame := range f.frames() {
		if frame == except {
			continue
		}
		var changed []fieldState
		err := frame.Call(ctx, page.Core("reviewEntries"), &changed, f.refsIn(frame), leave)
		if err == nil {
			err = f.judge(ctx, changed, true)
		}
		if ignorePageChange(err) != nil && !errors.Is(err, errFieldRetyped) {
			return err
		}
	}
	return nil
}

// untilUnchanged calls prepare again for as long as it reports changed fields that turn out to be right.
func (f *Fields) untilUnchanged(ctx context.Context, prepare func(*prepared) error) (aim prepared, err error) {
	for range 3 {
		aim = prepared{}
		if err := prepare(&aim); err != nil || len(aim.Changed) == 0 {
			return aim, err
		}
		if err := f.judge(ctx, aim.Changed, true); err != nil && !errors.Is(err, errFieldRetyped) {
			return aim, err
		}
	}
	return aim, &NotReady{fault.Failed("a field that was filled keeps changing")}
}

// judge fails unless each changed field still means its text. It gives errFieldRetyped if it had to put one right.
func (f *Fields) judge(ctx context.Context, changed []fieldState, mayRetype bool) (retyped error) {
	for _, state := range changed {
		n := f.find(state.ID)
		if n == nil {
			continue
		}
		if n.state = state; n.stillHolds() {
			continue
		}
		holds, err := false, error(nil)
		if mayRetype && n.mayRetype() {
			holds, err = n.retypeLater(ctx)
		}
		if !holds {
			// The next try would find no change to report, so this counts as an effect, which rules out a retry.
			f.session.Effects.Add()
			f.Forget()
			if n.state = state; ignorePageChange(err) != nil {
				return err
			}
			return n.failure(ctx, n.lateCause())
		}
		retyped = errFieldRetyped
	}
	return retyped
}

func (n *entry) stillHolds() bool {
	if n.state.Collector || n.state.Kind == fieldtext.Code {
		return n.state.Painted || fieldtext.ShowsPartOf(n.text, n.state.Content)
	}
	return n.holds()
}

// mayRetype is false for a field that the page has emptied of its own accord: it may have used the text.
func (n *entry) mayRetype() bool {
	emptied := fieldtext.IsEmpty(n.state.Content) && (!n.state.Committed || n.emptiedAndPosted())
	return !n.retyped && !emptied && n.state.Kind == fieldtext.Plain && !fieldtext.IsPicker(n.state.Type)
}

// retypeLater types the text again during a later step, and puts the focus back where that step expects it.
func (n *entry) retypeLater(ctx context.Context) (bool, error) {
	n.retyped = true
	focused, err := n.element.Frame.session.Input.Focused(ctx)
	if err != nil {
		return false, err
	}
	holds, err := n.retype(ctx, true)
	if holds && focused != nil {
		err = ignorePageChange(focused.Call(ctx, page.Core("restoreFocus"), nil))
	}
	return holds && err == nil, err
}
