package browser

import (
	"context"
	"errors"
	"slices"
	"strings"
	"time"
	"unicode/utf8"

	"github.com/rpa/rpa/internal/base/fault"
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

// fieldState is what the page reports of a field. See field.js and entry.js.
type fieldState struct {
	fieldtext.Field
	ID  int64
	Ref entryRef
	// Head and Tail are the content before and after the selection, as the step begins.
	Head, Tail string
	MaxLength  int
	// Collector only collects keys for an editor, and Painted is one whose editor draws on a canvas.
	Collector, Painted bool
	// Transient is a search box or the like, which pages clear once they have used its text.
	Transient bool
	// Whole is false for a part of an editor, such as one paragraph.
	Whole bool
	// Echoed means that the text has appeared elsewhere on the page.
	Echoed bool
	// HeldWhole means that the field has held the whole text, if only for a moment.
	HeldWhole bool
	// Committed means that the field changed only as it lost the focus or got Enter.
	Committed bool
	Gone      bool
}

// entryRef names a field to the page, also after the page has drawn it anew.
type entryRef struct {
	ID      int64  `json:"id"`
	Key     string `json:"key"`
	Nth     int    `json:"nth"`
	Address string `json:"address"`
}

// entry is the text that one fill or type step puts into a field.
type entry struct {
	element *Element
	kind    Kind
	text    string
	// wanted are the texts that the field may mean afterwards. The first is the one to aim for.
	wanted []string
	// start and state are the field before the step and at the latest look.
	start, state fieldState
	// blank is what stayed in the field when it was cleared.
	blank string
	// posts is Fields.posts as the step began.
	posts  int64
	secret bool
	// typedAgain is set while the latest try has got to its last key.
	typedAgain bool
	// retyped is set once a later step has had to enter the text again.
	retyped bool
}

// enter carries out Fill or Type.
func (e *Element) enter(ctx context.Context, aim prepared, action Action) error {
	s, start := e.Frame.session, aim.Field
	n := &entry{element: e, kind: action.Kind, text: action.Text, wanted: []string{action.Text}, start: start, posts: s.Fields.posts.Load()}
	if n.kind == Type && start.Kind == fieldtext.Plain && aim.Input != "" && !fieldtext.IsPicker(start.Type) {
		n.wanted = fieldtext.AfterTyping(start.Head, n.text, start.Tail, start.Field)
	}
	earlier := s.Fields.find(start.Ref.ID)
	n.secret = start.Type == "password" || earlier != nil && earlier.secret || len(s.settings.Redactor.Spans(n.text+"\n"+start.Content)) > 0

	whole, confirmed := true, false
	input := func(tab *tab) (err error) {
		switch {
		case aim.Input == "":
			return e.assign(ctx, action)
		case n.kind == Type:
			whole, err = e.Frame.typeKeys(ctx, tab, n.text)
			return err
		case aim.SelectByKey:
			return n.replaceDocument(ctx, tab, start.Collector)
		case aim.Input == "typing" && (n.secret || len(start.Boxes) > 0 || read(s, func() bool { return len(tab.frames) > 1 })):
			whole, err = e.Frame.typeKeys(ctx, tab, n.text)
			return err
		case aim.Input == "typing":
			// The guard alone can keep these keys from straying, so they go in one call.
			return s.do(ctx, func() error { return tab.page.Keyboard().Type(n.text) })
		case n.text == "":
			return s.Input.press(ctx, tab, "Delete")
		}
		return s.do(ctx, func() error { return tab.page.Keyboard().InsertText(n.text) })
	}
	err := e.send(ctx, aim, action, input, func(ended outcome) error {
		confirmed = true
		s.Fields.dropField(e.Frame, start.Ref)
		return n.confirm(ctx, ended, whole)
	})
	if err == nil && !confirmed && !whole {
		return fault.Failed("the page went away before all of the text was typed into %s", e)
	}
	return err
}

// confirm makes sure that the field means the text, and has Fields follow it from then on.
func (n *entry) confirm(ctx context.Context, ended outcome, whole bool) error {
	e := n.element
	switch {
	case !whole || ended.Verdict == "interrupted":
		return n.withSecretErased(ctx, e.lostFocus())
	case ended.Field == nil || n.kind == Type && n.text == "":
		return nil
	}
	n.state = *ended.Field
	// A terminal shows what its program likes, and a button or a list has no text to compare.
	if n.kind == Type && (n.start.Collector || n.start.Kind == "") {
		return e.confirm(ctx, Action{Kind: Type}, ended)
	}
	if ended.Leaving || n.state.Gone {
		if n.holds() || n.state.Content == "" {
			return nil
		}
		return n.failure(ctx, "")
	}
	holds := n.holds()
	if !holds || n.start.Collector {
		var err error
		if holds, err = n.insist(ctx); errors.Is(err, ErrPageChanged) {
			// A code that is complete may send itself.
			if n.typedAgain && len(n.start.Boxes) > 0 || n.state.Content == "" && n.state.HeldWhole {
				return nil
			}
		} else if err != nil {
			return err
		}
	}
	if !holds {
		return n.failure(ctx, "")
	}
	if !n.handedOn() {
		e.Frame.session.Fields.add(n)
	}
	return nil
}

// field is the latest state, with what only Go remembers.
func (n *entry) field() fieldtext.Field {
	field := n.state.Field
	field.Before, field.Blank = n.start.Content, n.blank
	return field
}

func (n *entry) holds() bool {
	field := n.field()
	if n.kind == Type && field.Kind != fieldtext.Plain {
		return fieldtext.HasTyped(n.text, field) || n.handedOn()
	}
	return n.handedOn() || slices.ContainsFunc(n.wanted, func(text string) bool { return fieldtext.Means(text, field) })
}

// handedOn reports whether the field took the text, and cleared itself because the page has used it.
func (n *entry) handedOn() bool {
	return n.state.Content == "" && n.text != "" && n.state.HeldWhole && (n.state.Echoed || n.state.Transient)
}

// insist does what a person would where the text is not simply there: wait a moment, and enter it in another way.
func (n *entry) insist(ctx context.Context) (bool, error) {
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
	return n.retype(ctx, false)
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
		if err != nil || n.holds() {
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
