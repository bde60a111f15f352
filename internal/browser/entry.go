package browser

import (
	"context"
	"errors"
	"slices"

	"github.com/rpa/rpa/internal/base/fault"
	"github.com/rpa/rpa/internal/browser/fieldtext"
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
	// byKeys is a fill that began with keys. See needsKeys in field.js.
	byKeys bool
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
	n.byKeys = n.kind == Fill && aim.Input == "typing" && !aim.SelectByKey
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
		case n.byKeys && (n.secret || len(start.Boxes) > 0 || read(s, func() bool { return len(tab.frames) > 1 })):
			whole, err = e.Frame.typeKeys(ctx, tab, n.text)
			return err
		case n.byKeys:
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
	interrupted := !whole || ended.Verdict == "interrupted"
	switch {
	case interrupted && (!n.byKeys || ended.Leaving):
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
		if holds, err = n.insist(ctx, interrupted); errors.Is(err, ErrPageChanged) {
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
