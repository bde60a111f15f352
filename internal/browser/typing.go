package browser

import (
	"context"
	"errors"
	"slices"
	"strings"

	"github.com/rpa/rpa/internal/base/fault"
	"github.com/rpa/rpa/internal/browser/page"
)

var lineEnds = strings.NewReplacer("\r\n", "\n", "\r", "\n")

// fitLines treats line breaks as a paste would. Sent to a field of one line, a break could submit its form.
func fitLines(text string, oneLine bool) string {
	if text = lineEnds.Replace(text); oneLine {
		return strings.ReplaceAll(strings.TrimRight(text, "\n"), "\n", " ")
	}
	return text
}

// TypeText types key by key into the focused element, which Focused gave. It stops if the page takes the focus away.
func (e *Element) TypeText(ctx context.Context, text string) error {
	s := e.Frame.session
	if err := s.Input.checkTyping(text, e.Frame); err != nil {
		return err
	}
	// A line break presses Enter, as a model expects.
	line, rest, broken := strings.Cut(lineEnds.Replace(text), "\n")
	if err := e.Call(ctx, page.Core("beginTyping"), nil); err != nil {
		return err
	}
	var whole bool
	err := s.Input.unguarded(ctx, func(tab *tab) (err error) {
		if whole, err = e.Frame.typeKeys(ctx, tab, line); err != nil {
			return err
		}
		var verdict string
		err = e.Frame.Call(ctx, page.Core("endTyping"), &verdict)
		whole = whole && verdict != "blocked" && verdict != "interrupted"
		return err
	})
	if err == nil && !whole {
		return e.lostFocus()
	}
	if err != nil || !broken {
		return err
	}
	if err := s.Input.PressKey(ctx, "Enter"); err != nil || rest == "" {
		return err
	}
	return e.TypeText(ctx, rest)
}

func (e *Element) lostFocus() *fault.Error {
	return fault.Failed("%s lost the focus, and the rest of the text was not typed", e).WithHint("wait for the page to be ready first, or use fill")
}

// typeKeys types into the entry that the frame has begun, and reports whether it kept the focus to the last key.
// The guard cancels a stray key in this frame. It cannot see one that goes to another, so those refuse all keys meanwhile.
func (f Frame) typeKeys(ctx context.Context, tab *tab, text string) (whole bool, err error) {
	s, keyboard := f.session, tab.page.Keyboard()
	var refusing []Frame
	defer func() {
		for _, other := range refusing {
			var ended outcome
			if other.Call(context.WithoutCancel(ctx), page.Core("disarm"), &ended) == nil && ended.Verdict == "blocked" {
				whole = false
			}
		}
	}()
	for _, key := range text {
		frames, err := s.Frames()
		if err != nil {
			return false, err
		}
		for _, other := range frames {
			if other != f && !slices.Contains(refusing, other) {
				refusing = append(refusing, other)
				if err := other.Call(ctx, page.Core("refuseKeys"), nil); err != nil && !errors.Is(err, ErrPageChanged) {
					return false, err
				}
			}
		}
		var ready bool
		if err := f.Call(ctx, page.Core("readyForKey"), &ready); err != nil || !ready {
			return false, ignorePageChange(err)
		}
		err = s.do(ctx, func() error {
			if key == '\n' {
				// Enter would send many a message.
				return keyboard.InsertText("\n")
			}
			return keyboard.Type(string(key))
		})
		if ignorePageChange(err) != nil {
			return false, err
		}
	}
	return true, nil
}

func ignorePageChange(err error) error {
	if errors.Is(err, ErrPageChanged) {
		return nil
	}
	return err
}
