package goal

import (
	"context"
	"errors"
	"unicode/utf8"

	"github.com/rpa/rpa/internal/browser"
	"github.com/rpa/rpa/internal/browser/page"
	"github.com/rpa/rpa/pkg/vision"
)

func (h *hands) typeText(ctx context.Context, action vision.Action) error {
	pieces, err := h.words.secrets.split(action.Text)
	if err != nil {
		return err
	}
	if action.At != nil {
		if err := h.click(ctx, vision.Action{Kind: vision.Click, At: action.At, Button: "left", Count: 1}); err != nil {
			return err
		}
	}
	field, err := h.focus(ctx)
	if err != nil {
		return err
	}
	step := h.recorder.typingStep(ctx, field, action.Clear)
	step.typing(pieces)
	// Outside a field, select all and delete could wipe out a whole drawing.
	if action.Clear && field.takesText {
		if err := errors.Join(h.Page.Input.PressKey(ctx, "ControlOrMeta+a"), h.Page.Input.PressKey(ctx, "Delete")); err != nil {
			return err
		}
	}
	if err := h.typePieces(ctx, pieces); err != nil {
		return err
	}
	if step.done(); action.Enter {
		return h.pressKey(ctx, "Enter")
	}
	return nil
}

// typePieces looks for the focus before each piece: typing can move it, even into another site's frame.
func (h *hands) typePieces(ctx context.Context, pieces []piece) error {
	for _, piece := range pieces {
		field, err := h.focus(ctx)
		if err != nil {
			return err
		}
		text, err := h.words.secrets.reveal(ctx, field.Element, piece)
		if err != nil {
			return err
		}
		if piece.expr != "" && !field.takesText {
			return errors.New("a secret is typed only into a text field, and none has the focus; click one first")
		}
		if err := field.TypeText(ctx, text); err != nil {
			return err
		}
		h.Events.Acted("type "+field.String(), utf8.RuneCountInString(text))
	}
	return nil
}

type focused struct {
	*browser.Element
	takesText bool
}

func (h *hands) focus(ctx context.Context) (field focused, err error) {
	if field.Element, err = h.Page.Input.Focused(ctx); err != nil {
		return field, err
	}
	if field.Element == nil {
		return field, errors.New("nothing has the focus; click a field first")
	}
	err = field.Call(ctx, page.Core("takesText"), &field.takesText)
	return field, err
}
