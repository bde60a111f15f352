package browser

import (
	"context"
	"reflect"
	"slices"

	"github.com/rpa/rpa/internal/browser/page"
)

// Early asks Find to run an action's checks on a sole match in the same call, which saves Perform a round trip.
// The checks scroll and focus, so they run only if the element's name equals each of Names: the caller must
// not expect to refuse such an element.
type Early struct {
	Action Action
	Names  []string
}

// earlyForPage is nil where Perform has more to do before the checks, or more than one frame to check.
func (f Frame) earlyForPage(early *Early) map[string]any {
	s := f.session
	if early == nil || f.frame.ParentFrame() != nil || slices.Contains([]Kind{ScrollTo, Upload, Drag, Drop}, early.Action.Kind) ||
		slices.ContainsFunc(s.Fields.frames(), func(other Frame) bool { return other != f }) || s.Input.checkTyping(early.Action.Text, f) != nil {
		return nil
	}
	return map[string]any{"intent": f.intent(early.Action), "names": append([]string{}, early.Names...)}
}

// takeEarly gives the answer of the early checks, once, if they were for this action.
func (e *Element) takeEarly(action Action) *prepared {
	aim := e.Prepared
	if e.Prepared = nil; aim == nil || !reflect.DeepEqual(e.preparedFor, action) {
		return nil
	}
	return aim
}

// Abandon disarms the guard if early checks armed it for an action that was not performed.
func (m *Matches) Abandon(ctx context.Context) {
	for ; m != nil; m = m.Otherwise {
		for _, element := range m.Elements {
			if element.Prepared != nil {
				element.Prepared = nil
				_ = element.Frame.Call(ctx, page.Core("disarm"), nil) // The guard ends with its document too.
			}
		}
	}
}
