package browser

import (
	"context"
	"errors"
	"slices"
	"time"

	"github.com/rpa/rpa/internal/base/fault"
	"github.com/rpa/rpa/internal/browser/page"
)

// How long a click may take to open a list, before typing or a key is tried.
const openingLimit = 500 * time.Millisecond

// choice is a select on an ARIA combobox or listbox.
type choice struct {
	// Widget and OtherLists are the page's answer to choiceWidgetOf.
	Widget     *Element
	OtherLists []int64
	wanted     []string
	// chosen are the labels of the options that have been chosen so far.
	chosen []string
	// seen are the labels of all options that the list has shown.
	seen []string
}

// choiceState is the page's answer to choiceState.
type choiceState struct {
	// IsList is a listbox that is always open, and Searches that the focus is in a field that filters the options.
	IsList, Open, Multiple, Searches bool
	// Texts are what the widget shows of its choice, and Value what its field holds.
	Texts   []string
	Value   string
	Options []drawnOption
	Pieces  []drawnText
}

// drawnText is one of the widget's texts. Those of its chips, one for each chosen option, share a Class.
type drawnText struct{ Text, Class string }

type drawnOption struct {
	Summary
	Wanted, Selected, Disabled bool
}

// choose is Select for an element that is no <select>.
func (e *Element) choose(ctx context.Context, action Action) error {
	var c *choice
	if err := e.Call(ctx, page.Core("choiceWidgetOf"), &c); err != nil {
		return e.asNotReady(err)
	}
	if c == nil {
		return e.explainObstacle(obstacle{Obstacle: "not_select"}, action)
	}
	c.Widget.Frame, c.wanted = e.Frame, action.Options
	sent := e.Frame.session.Effects.Sent()
	err := c.run(ctx)
	if e.Frame.session.Effects.Sent() == sent {
		return e.asNotReady(err)
	}
	// After input, another try could undo the first.
	if notReady, is := errors.AsType[*NotReady](err); is {
		return notReady.Failure
	}
	if errors.Is(err, ErrPageChanged) {
		return fault.Failed("%s left the page before its option was chosen", e)
	}
	return err
}

func (c *choice) run(ctx context.Context) error {
	state, err := c.state(ctx, "")
	if err != nil {
		return err
	}
	if len(c.wanted) == 0 || state.IsList && !state.Multiple && len(c.wanted) > 1 {
		return c.Widget.explainObstacle(obstacle{Obstacle: "single_select"}, Action{})
	}
	for _, wanted := range c.wanted {
		if err := c.pick(ctx, wanted); err != nil {
			return err
		}
	}
	// A widget that the choice has removed, as an editor in a grid's cell, needs nothing more.
	if err := c.finish(ctx, state); !errors.Is(err, ErrPageChanged) {
		return err
	}
	return nil
}

func (c *choice) state(ctx context.Context, wanted string) (state choiceState, err error) {
	err = c.Widget.Call(ctx, page.Core("choiceState"), &state, c.OtherLists, wanted)
	return state, err
}

func (c *choice) element(of Summary) *Element { return &Element{Summary: of, Frame: c.Widget.Frame} }

// holds does not take aria-selected for the choice of a combobox, where it often marks the option under the pointer.
func (c *choice) holds(state choiceState, label string) bool {
	selected := slices.ContainsFunc(state.Options, func(option drawnOption) bool { return option.Selected && option.Name == label })
	return selected && (state.IsList || state.Multiple) || !state.IsList && slices.Contains(state.Texts, label)
}

func (c *choice) pick(ctx context.Context, wanted string) error {
	before, err := c.state(ctx, wanted)
	if err != nil {
		return err
	}
	// In some widgets a click on the chosen option takes the choice back.
	if c.holds(before, wanted) && len(c.wanted) == 1 && !before.Multiple && !before.IsList {
		c.chosen = append(c.chosen, wanted)
		return nil
	}
	if err := c.open(ctx, before); err != nil {
		return err
	}
	option, clicked, err := c.clickOption(ctx, wanted, true)
	if c.chosen = append(c.chosen, option.Name); err != nil || !clicked {
		return err
	}
	return c.confirm(ctx, before, option)
}

func (c *choice) open(ctx context.Context, state choiceState) error {
	if state.Open || state.IsList {
		return nil
	}
	var opener Summary
	if err := c.Widget.Call(ctx, page.Core("choiceOpener"), &opener); err != nil {
		return err
	}
	var enabled bool
	if err := c.Widget.Call(ctx, page.Core("isEnabled"), &enabled); err != nil {
		return err
	}
	if !enabled {
		return c.Widget.explainObstacle(obstacle{Obstacle: "disabled"}, Action{})
	}
	return c.element(opener).Perform(ctx, Action{Kind: Click})
}

// clickOption waits for the option, and searches or scrolls for it meanwhile. It is not clicked if it is chosen, or not, as asked.
func (c *choice) clickOption(ctx context.Context, wanted string, chosen bool) (option drawnOption, clicked bool, err error) {
	s, action := c.Widget.Frame.session, Action{Options: []string{wanted}}
	began, prompted := time.Now(), false
	var missed error
	done, err := Poll(ctx, s.callTimeout(ctx), func() (bool, error) {
		state, err := c.state(ctx, wanted)
		if err != nil {
			return false, err
		}
		for _, shown := range state.Options {
			if !slices.Contains(c.seen, shown.Name) {
				c.seen = append(c.seen, shown.Name)
			}
		}
		named := slices.DeleteFunc(slices.Clone(state.Options), func(option drawnOption) bool { return !option.Wanted })
		switch {
		case len(named) > 1:
			return false, fault.Failed("%s has several options named %q", c.Widget, wanted).WithHint("click it, and then click the option with nth")
		case len(named) == 1 && named[0].Disabled:
			missed = c.Widget.explainObstacle(obstacle{Obstacle: "disabled_option"}, action)
			return false, nil
		case len(named) == 1:
			if option = named[0]; c.holds(state, option.Name) == chosen {
				return true, nil
			}
			missed = c.element(option.Summary).Perform(ctx, Action{Kind: Click})
			if _, waits := errors.AsType[*NotReady](missed); waits {
				return false, nil
			}
			clicked = true
			return true, missed
		}
		missed = c.Widget.explainObstacle(obstacle{Obstacle: "no_option", Options: c.seen}, action)
		late := time.Since(began) > openingLimit
		if !prompted && (state.Searches && (state.Open || late) || !state.Open && !state.IsList && late) {
			prompted = true
			return false, c.prompt(ctx, state, wanted)
		}
		if len(state.Options) > 0 {
			return false, c.element(state.Options[0].Summary).Call(ctx, page.Core("scrollOptions"), nil)
		}
		return false, nil
	})
	if err == nil && !done {
		err = missed
	}
	return option, clicked, err
}

// prompt has the widget show more options: it types the label into its search field, or else presses the key that opens it.
func (c *choice) prompt(ctx context.Context, state choiceState, wanted string) error {
	s := c.Widget.Frame.session
	if !state.Searches {
		return c.Widget.Perform(ctx, Action{Kind: Press, Text: "ArrowDown"})
	}
	if err := s.Input.checkTyping(wanted, c.Widget.Frame); err != nil {
		return err
	}
	return s.Input.unguarded(ctx, func(tab *tab) error {
		if err := s.Input.press(ctx, tab, "ControlOrMeta+a"); err != nil {
			return err
		}
		// A line break would be the Enter key.
		return s.do(ctx, func() error { return tab.page.Keyboard().Type(fitLines(wanted, true)) })
	})
}

// confirm waits for the widget to show the option. It may show it in other words, such as +47 for Norway, but not as another option.
func (c *choice) confirm(ctx context.Context, before choiceState, option drawnOption) error {
	took, err := Poll(ctx, checkLimit, func() (bool, error) {
		state, err := c.state(ctx, option.Name)
		if errors.Is(err, ErrPageChanged) {
			return true, nil
		}
		if err != nil || c.holds(state, option.Name) {
			return true, err
		}
		if state.Open {
			return false, nil
		}
		shown := append(slices.Clip(state.Texts), state.Value)
		changed := !slices.Equal(shown, append(before.Texts, before.Value)) && (state.Value != "" || len(state.Texts) > 0)
		showsOther := slices.ContainsFunc(c.seen, func(other string) bool { return other != option.Name && other != "" && slices.Contains(shown, other) })
		return state.Value == option.Name || changed && !showsOther, nil
	})
	if err == nil && !took {
		return fault.Failed("the option %q was clicked, but %s does not show it", option.Name, c.Widget).
			WithHint("for a menu that only runs a command, click it and then click the option")
	}
	return err
}

// finish leaves a widget for several options with only the wanted ones, as a <select> would be, and closes its list.
func (c *choice) finish(ctx context.Context, before choiceState) error {
	state, err := c.state(ctx, "")
	if err == nil {
		state, err = c.clearOthers(ctx, before, state)
	}
	if err != nil {
		return err
	}
	for _, label := range c.chosen {
		// A virtual list may have scrolled a chosen option away.
		scrolledAway := state.Multiple && !slices.ContainsFunc(state.Options, func(option drawnOption) bool { return option.Name == label })
		if len(c.wanted) > 1 && !c.holds(state, label) && !scrolledAway {
			return fault.Failed("%s did not keep the option %q", c.Widget, label).WithHint("it may take only one option")
		}
	}
	if state.IsList {
		return nil
	}
	// Escape in a list that is closing already would close the dialog around it.
	closed, err := Poll(ctx, openingLimit, func() (bool, error) {
		state, err := c.state(ctx, "")
		return !state.Open, err
	})
	if closed || err != nil {
		return err
	}
	in := &c.Widget.Frame.session.Input
	return in.unguarded(ctx, func(tab *tab) error { return in.press(ctx, tab, "Escape") })
}

// other gives an option that is chosen and was not asked for. Many widgets do not say that they take several,
// and show it only by keeping an earlier chip beside the new one.
func (c *choice) other(before, state choiceState) (label string, found bool) {
	for _, option := range state.Options {
		if state.Multiple && option.Selected && !slices.Contains(c.chosen, option.Name) {
			return option.Name, true
		}
	}
	for _, piece := range state.Pieces {
		isChip := !state.IsList && piece.Class != "" && slices.ContainsFunc(c.chosen, func(label string) bool {
			return slices.Contains(state.Pieces, drawnText{label, piece.Class})
		})
		if isChip && slices.Contains(before.Pieces, piece) && !slices.Contains(c.chosen, piece.Text) {
			return piece.Text, true
		}
	}
	return "", false
}

func (c *choice) clearOthers(ctx context.Context, before, state choiceState) (_ choiceState, err error) {
	for label, found := c.other(before, state); found; label, found = c.other(before, state) {
		keeps := fault.Failed("%s keeps the option %q, which was not asked for", c.Widget, label).
			WithHint("list it too, or first click the button that removes it")
		if err := c.open(ctx, state); err != nil {
			return state, err
		}
		// Some lists leave out what is chosen.
		if _, _, err := c.clickOption(ctx, label, false); err != nil {
			if _, missing := errors.AsType[*NotReady](err); missing {
				return state, keeps
			}
			return state, err
		}
		cleared, err := Poll(ctx, checkLimit, func() (_ bool, err error) {
			state, err = c.state(ctx, "")
			return !c.holds(state, label), err
		})
		if err != nil {
			return state, err
		}
		if !cleared {
			return state, keeps
		}
	}
	return state, nil
}
