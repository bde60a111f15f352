package browser

import (
	"context"
	"errors"
	"slices"
	"strings"
	"time"
	"unicode/utf8"

	"github.com/rpa/rpa/internal/browser/fieldtext"
	"github.com/rpa/rpa/internal/browser/page"
)

const (
	// How long a field may take to show its text before another way to enter it is tried.
	showLimit = 200 * time.Millisecond
	// A longer text is not typed again key by key.
	mostRetyped = 1000
	selectAll   = "ControlOrMeta+a"
)

// insist does what a person would where the text is not simply there: wait a moment, and enter it in another way.
func (n *entry) insist(ctx context.Context, interrupted bool) (bool, error) {
	if interrupted {
		return n.insertInstead(ctx)
	}
	if n.kind == Fill && n.start.Kind != fieldtext.Plain {
		return n.insistInEditor(ctx)
	}
	holds, err := n.awaitText(ctx)
	if holds || err != nil || n.start.Kind != fieldtext.Plain || fieldtext.IsPicker(n.start.Type) {
		return holds, err
	}
	// The page has sent the text on, as it does with a code or a barcode. Typing it again would send it twice.
	if n.emptiedAndPosted() {
		if n.state.HeldWhole {
			n.state.Echoed = true
		}
		return n.state.HeldWhole, nil
	}
	if holds, err = n.retype(ctx, false); holds || err != nil || !n.byKeys || n.emptiedAndPosted() {
		return holds, err
	}
	return n.insertInstead(ctx)
}

// insertInstead serves a field that refuses keys and takes a paste. Only a blur shows whether it has noticed the text.
func (n *entry) insertInstead(ctx context.Context) (bool, error) {
	frame, typed := n.element.Frame, n.state
	err := n.withFocus(ctx, func(tab *tab) error {
		if err := frame.session.do(ctx, func() error { return tab.page.Keyboard().InsertText(n.text) }); err != nil {
			return err
		}
		return n.read(ctx, true)
	})
	if err != nil || !n.holds() {
		n.state = typed
		return false, err
	}
	return true, ignorePageChange(frame.Call(ctx, page.Core("refocusEntry"), nil))
}

func (n *entry) emptiedAndPosted() bool {
	return n.state.Content == "" && n.element.Frame.session.Fields.posts.Load() > n.posts
}

func (n *entry) awaitText(ctx context.Context) (bool, error) {
	for until := time.Now().Add(showLimit); ; {
		if err := n.read(ctx, false); err != nil {
			return false, err
		}
		if holds := n.holds(); holds || time.Now().After(until) {
			return holds, nil
		}
	}
}

// read looks at the field after the next frame, and first takes the focus from it if leave is set.
func (n *entry) read(ctx context.Context, leave bool) error {
	var state *fieldState
	if err := n.element.Frame.Call(ctx, page.Core("readEntry"), &state, leave); err != nil {
		return err
	}
	if state == nil {
		return ErrPageChanged
	}
	n.state = *state
	return nil
}

// retype enters the text with real keys, in each spelling that the field may want.
func (n *entry) retype(ctx context.Context, leave bool) (bool, error) {
	text, first := n.wanted[0], n.state
	if utf8.RuneCountInString(text) > mostRetyped {
		return false, nil
	}
	tried := map[string]bool{}
	// Each try can show more of the field's format.
	untried := func() (string, bool) {
		spellings := fieldtext.Spellings(text, n.field())
		at := slices.IndexFunc(spellings, func(keys string) bool { return !tried[keys] })
		return spellings[max(at, 0)], at >= 0 && len(tried) < 8
	}
	for keys, more := untried(); ; keys, more = untried() {
		tried[keys] = true
		// The last try types over the selection, for a field that puts a default in when it is cleared.
		err := n.withFocus(ctx, func(tab *tab) error { return n.typeAfresh(ctx, tab, keys, more, leave) })
		if err != nil || n.holds() && !fieldtext.Evades(text, keys, first.Content, n.field()) {
			return err == nil, err
		}
		if len(tried) == 1 && more && n.state.Content != "" {
			first = n.state
		}
		if !more || n.state.Gone || n.emptiedAndPosted() {
			// The message shows what came of the text as it was given.
			n.state = first
			return false, nil
		}
	}
}

func (n *entry) typeAfresh(ctx context.Context, tab *tab, keys string, clearFirst, leave bool) error {
	frame := n.element.Frame
	n.typedAgain = false
	if err := frame.session.Input.press(ctx, tab, selectAll); err != nil {
		return err
	}
	if clearFirst {
		if err := frame.session.Input.press(ctx, tab, "Backspace"); err != nil {
			return err
		}
		if err := n.read(ctx, false); err != nil {
			return err
		}
		n.blank = n.state.Content
	}
	whole, err := frame.typeKeys(ctx, tab, keys)
	if n.typedAgain = whole; err == nil && !whole {
		err = n.withSecretErased(ctx, n.element.lostFocus())
	}
	if err != nil {
		return err
	}
	return n.read(ctx, leave)
}

// withFocus gives the field the focus again, and guards the keys that work sends.
func (n *entry) withFocus(ctx context.Context, work func(*tab) error) error {
	frame := n.element.Frame
	tab, err := frame.session.Tabs.active()
	if err != nil {
		return err
	}
	if err := frame.session.Input.checkTyping(n.text, frame); err != nil {
		return err
	}
	mark := frame.session.Navigation.count(tab)
	var focused bool
	if err = frame.Call(ctx, page.Core("resumeEntry"), &focused, n.start.Ref.ID); err == nil && !focused {
		err = n.failure(ctx, "")
	} else if err == nil {
		err = work(tab)
	}
	var ended outcome
	disarmErr := frame.Call(ctx, page.Core("disarm"), &ended)
	if followErr := frame.session.Navigation.follow(ctx, tab, frame, mark, ended.Leaving); followErr != nil {
		return followErr
	}
	if err == nil {
		return disarmErr
	}
	return err
}

// replaceDocument empties an editor by its own keys, and enters the text at once.
func (n *entry) replaceDocument(ctx context.Context, tab *tab, paste bool) error {
	frame := n.element.Frame
	s := frame.session
	if err := errors.Join(s.Input.press(ctx, tab, selectAll), frame.Call(ctx, page.Core("twoFrames"), nil)); err != nil {
		return err
	}
	if err := s.Input.press(ctx, tab, "Backspace"); err != nil || n.text == "" {
		return err
	}
	var ready, pasted bool
	if err := frame.Call(ctx, page.Core("readyForKey"), &ready); err != nil {
		return err
	}
	if !ready {
		return n.element.lostFocus()
	}
	if paste {
		if err := frame.Call(ctx, page.Core("pasteIntoEntry"), &pasted, n.text); err != nil || pasted {
			return err
		}
	}
	return s.do(ctx, func() error { return tab.page.Keyboard().InsertText(n.text) })
}

// insistInEditor reads the whole document, and tries the other of pasting and inserting if that is not the text.
func (n *entry) insistInEditor(ctx context.Context) (holds bool, err error) {
	if !n.start.Collector {
		if holds, err = n.awaitText(ctx); holds || err != nil || !n.start.Whole {
			return holds, err
		}
	}
	err = n.withFocus(ctx, func(tab *tab) (err error) {
		if holds, err = n.readDocument(ctx, tab); holds || err != nil || n.emptiedAndPosted() {
			return err
		}
		if err := n.replaceDocument(ctx, tab, !n.start.Collector); err != nil {
			return err
		}
		holds, err = n.readDocument(ctx, tab)
		return err
	})
	return holds, err
}

// readDocument selects all of an editor's text, since it may draw only a part, and reports whether that is the entry's.
func (n *entry) readDocument(ctx context.Context, tab *tab) (bool, error) {
	frame := n.element.Frame
	var document string
	if err := errors.Join(n.read(ctx, false), frame.session.Input.press(ctx, tab, selectAll)); err != nil {
		return false, err
	}
	if err := frame.Call(ctx, page.Core("readSelectedDocument"), &document); err != nil {
		return false, err
	}
	if err := errors.Join(frame.session.Input.press(ctx, tab, "ArrowRight"), n.read(ctx, false)); err != nil {
		return false, err
	}
	// A textarea that the editor does not read would hold the text too.
	if !n.state.Painted && !fieldtext.ShowsPartOf(n.text, n.state.Content) {
		return false, nil
	}
	if strings.Trim(document, "\x01\n\u200b") == "" {
		document = ""
	}
	n.state.Content = document
	return n.holds(), nil
}
