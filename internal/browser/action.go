package browser

import (
	"context"
	"errors"
	"math"
	"slices"

	"github.com/rpa/rpa/internal/base/fault"
	"github.com/rpa/rpa/internal/browser/page"
)

// Kind is what an action does to its element.
type Kind string

// The kinds of action. Drag and Drop name the two ends of a drag.
const (
	Click    Kind = "click"
	Hover    Kind = "hover"
	Check    Kind = "check"
	Uncheck  Kind = "uncheck"
	Focus    Kind = "focus"
	Fill     Kind = "fill"
	Type     Kind = "type"
	Select   Kind = "select"
	Press    Kind = "press"
	Upload   Kind = "upload"
	ScrollTo Kind = "scroll"
	Drag     Kind = "drag"
	Drop     Kind = "drop"
)

// Action is something to do to one element.
type Action struct {
	Kind Kind
	// Text is what Fill and Type enter, or the key for Press.
	Text    string
	Options []string
	Files   []string
	// Button is left where empty, and Count is 1 where 0.
	Button    string
	Count     int
	Modifiers []string
	// Position is from the element's top left, inside its border. For ScrollTo it is how far to scroll the element's content.
	Position *Point
	// Onto is where a Drag ends, and OntoPosition the point in it.
	Onto         *Element
	OntoPosition *Point
}

// prepared is the page's answer to prepare and aimThrough.
type prepared struct {
	obstacle
	Point Point
	// Input is the kind of event that the guard is armed for, if any.
	Input string
	// Done means that the element is already as the action would leave it.
	Done bool
	// Sends means that the page may send or clear its fields in answer to the input.
	Sends bool
	// Changed are the fields that no longer show what they did when their text was checked.
	Changed []fieldState
	// Field is what Fill or Type is about to change.
	Field fieldState
	// OneLine is a field that cannot hold a line break.
	OneLine bool
	// SelectByKey is an editor whose whole text only a key can select.
	SelectByKey bool

	// guarded are the outer frames, whose guards are armed too.
	guarded []Frame
}

// outcome is the page's answer to finish.
type outcome struct {
	Verdict string
	Leaving bool
	// Changed are the fields that had changed when the input was about to send them.
	Changed []fieldState
	Field   *fieldState
	Checked *bool
}

// Perform carries out the action once, if the element can take it now. A *NotReady error means that nothing was
// sent and that a later try may work. It waits for a navigation that the action starts.
func (e *Element) Perform(ctx context.Context, action Action) error {
	switch action.Kind {
	case ScrollTo:
		if action.Position != nil {
			return e.scrollContentTo(ctx, *action.Position)
		}
		return e.asNotReady(e.Reveal(ctx))
	case Upload:
		return e.upload(ctx, action.Files)
	case Drag:
		return e.drag(ctx, action)
	case Fill, Type:
		if err := e.Frame.session.Input.checkTyping(action.Text, e.Frame); err != nil {
			return err
		}
	}
	if slices.Contains([]Kind{Click, Check, Uncheck, Select, Press}, action.Kind) {
		if err := e.Frame.session.Fields.review(ctx, e.Frame, true); err != nil {
			return err
		}
	}
	aim, err := e.prepare(ctx, action)
	if aim.Obstacle == "not_select" {
		return e.choose(ctx, action)
	}
	if err != nil || aim.Done || action.Kind == Focus {
		return err
	}
	if action.Kind == Fill || action.Kind == Type {
		action.Text = fitLines(action.Text, aim.OneLine)
		return e.enter(ctx, aim, action)
	}
	err = e.deliver(ctx, aim, action, func(tab *tab) error { return e.dispatch(ctx, tab, aim, action) })
	if errors.Is(err, errFieldRetyped) {
		return e.Perform(ctx, action)
	}
	return err
}

// prepare runs the checks in the element's frame and in each one around it, and gives the point for the mouse.
func (e *Element) prepare(ctx context.Context, action Action) (prepared, error) {
	fields := &e.Frame.session.Fields
	aim, err := fields.untilUnchanged(ctx, func(aim *prepared) error {
		if early := e.takeEarly(action); early != nil {
			*aim = *early
			return nil
		}
		return e.Frame.Call(ctx, page.Core("prepare"), aim, e.ID, e.Frame.intent(action))
	})
	if err != nil {
		return aim, e.asNotReady(err)
	}
	frame := e.Frame
	for aim.Obstacle == "" && !aim.Done {
		owner, err := frame.Owner(ctx)
		if err != nil {
			return aim, e.asNotReady(err)
		}
		if owner == nil {
			aim.Point, err = frame.toMouse(ctx, aim.Point)
			return aim, e.asNotReady(err)
		}
		inner := map[string]any{"point": aim.Point, "input": aim.Input}
		if err := owner.Call(ctx, page.Core("aimThrough"), &aim, inner); err != nil {
			return aim, e.asNotReady(err)
		}
		frame = owner.Frame
		aim.guarded = append(aim.guarded, frame)
	}
	if aim.Obstacle == "" {
		return aim, nil
	}
	if len(aim.guarded) > 0 {
		_, _ = e.finish(ctx, aim)
	}
	return aim, e.explainObstacle(aim.obstacle, action)
}

// intent is the action as the page's prepare takes it.
func (f Frame) intent(action Action) map[string]any {
	return map[string]any{
		"kind": action.Kind, "position": action.Position, "text": lineEnds.Replace(action.Text), "options": action.Options,
		"entries": f.session.Fields.refsIn(f),
		// A browser that we did not launch drops input until a page has been drawn.
		"alwaysWatch": f.session.host.options.Connect != "",
	}
}

// deliver sends input that prepare has armed the guards for, and confirms it.
func (e *Element) deliver(ctx context.Context, aim prepared, action Action, input func(*tab) error) error {
	return e.send(ctx, aim, action, input, func(ended outcome) error {
		if ended.Leaving {
			return nil
		}
		return e.confirm(ctx, action, ended)
	})
}

// send sends input, has confirm judge what became of it, and waits for a navigation that it starts.
func (e *Element) send(ctx context.Context, aim prepared, action Action, input func(*tab) error, confirm func(outcome) error) error {
	s := e.Frame.session
	tab, err := s.Tabs.active()
	if err != nil {
		return err
	}
	mark, sentBefore, posts := s.Navigation.count(tab), s.Effects.Sent(), s.Fields.posts.Load()
	finish := func() (outcome, error) { return e.finish(ctx, aim) }
	err = s.Effects.Send(ctx, func() (err error) {
		finish, err = e.sendAndFinish(ctx, aim, action, func() error { return input(tab) })
		return err
	})
	if _, unsent := errors.AsType[*NotReady](err); unsent {
		s.Effects.sent = sentBefore
	}
	// Input that closes its tab or replaces its document has arrived.
	if err != nil && !errors.Is(err, ErrPageChanged) {
		return err
	}
	ended, err := finish()
	if err == nil && len(ended.Changed) > 0 {
		// If something has been sent already, sending again would do it twice.
		mayRetype := ended.Verdict == "held" && !ended.Leaving && s.Fields.posts.Load() == posts
		if err := s.Fields.judge(ctx, ended.Changed, mayRetype); err != nil {
			if errors.Is(err, errFieldRetyped) {
				s.Effects.sent = sentBefore
			}
			return err
		}
		if ended.Verdict == "held" {
			ended, err = e.sendRest(ctx, func() error { return input(tab) })
		}
	}
	left := errors.Is(err, ErrPageChanged) || err == nil && ended.Verdict == "unknown"
	switch {
	case err != nil && !left:
		return err
	case ended.Verdict == "blocked":
		s.Effects.sent = sentBefore
		return e.explainObstacle(obstacle{Obstacle: "intercepted"}, action)
	case aim.Sends:
		s.Fields.Forget()
	}
	if !left {
		if err := confirm(ended); err != nil {
			return err
		}
	}
	return s.Navigation.follow(ctx, tab, e.Frame, mark, ended.Leaving)
}

// sendRest completes input that the guard held back for a field that had only been formatted.
func (e *Element) sendRest(ctx context.Context, input func() error) (outcome, error) {
	if err := e.Frame.Call(ctx, page.Core("armForRest"), nil); err != nil {
		return outcome{}, err
	}
	if err := input(); err != nil {
		return outcome{}, err
	}
	return e.finish(ctx, prepared{})
}

// finish disarms the guards, and sums up what they saw.
func (e *Element) finish(ctx context.Context, aim prepared) (outcome, error) {
	var ended outcome
	err := e.Frame.Call(ctx, page.Core("finish"), &ended, e.ID)
	for _, frame := range aim.guarded {
		var outer outcome
		if frame.Call(ctx, page.Core("disarm"), &outer) != nil {
			continue
		}
		ended.Leaving = ended.Leaving || outer.Leaving
		if ended.Verdict == "pending" && outer.Verdict == "blocked" {
			ended.Verdict = "blocked"
		}
	}
	return ended, err
}

// Reveal scrolls the element to the middle of the view.
func (e *Element) Reveal(ctx context.Context) error {
	return e.Call(ctx, page.Core("reveal"), nil, "center")
}

// Content scrolls this much less far where the browser hides its scroll bars.
const scrollBarWidth = 20

func (e *Element) scrollContentTo(ctx context.Context, offset Point) error {
	var reached Point
	if err := e.Call(ctx, page.Core("scrollContentTo"), &reached, offset); err != nil {
		return e.asNotReady(err)
	}
	if math.Abs(reached.X-offset.X) > scrollBarWidth || math.Abs(reached.Y-offset.Y) > scrollBarWidth {
		return &NotReady{fault.Failed("%s scrolls only as far as {x: %.0f, y: %.0f}", e, reached.X, reached.Y).WithHint("aim at the element that has the scroll bar")}
	}
	return nil
}
