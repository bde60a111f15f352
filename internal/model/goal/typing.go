package goal

import (
	"context"
	"errors"
	"unicode/utf8"

	"github.com/rpa/rpa/internal/browser"
	"github.com/rpa/rpa/internal/browser/page"
	"github.com/rpa/rpa/pkg/vision"
)

func (p *pointer) typeText(ctx context.Context, action vision.Action) error {
	pieces, err := p.goal.words.secrets.split(action.Text)
	if err != nil {
		return err
	}
	if action.At != nil {
		if err := p.click(ctx, vision.Action{Kind: vision.Click, At: action.At, Button: "left", Count: 1}); err != nil {
			return err
		}
	}
	field, err := p.focus(ctx)
	if err != nil {
		return err
	}
	step := p.goal.saver.typingStep(ctx, field, action.Clear)
	step.typing(pieces)
	// Outside a field, select all and delete could wipe out a whole drawing.
	if action.Clear && field.takesText {
		if err := errors.Join(p.page.Input.PressKey(ctx, "ControlOrMeta+a"), p.page.Input.PressKey(ctx, "Delete")); err != nil {
			return err
		}
	}
	if err := p.typePieces(ctx, pieces); err != nil {
		return err
	}
	if step.done(); action.Enter {
		return p.goal.pressKey(ctx, "Enter")
	}
	return nil
}

// typePieces looks for the focus before each piece: typing can move it, even into another site's frame.
func (p *pointer) typePieces(ctx context.Context, pieces []piece) error {
	for _, piece := range pieces {
		field, err := p.focus(ctx)
		if err != nil {
			return err
		}
		text, err := p.goal.words.secrets.reveal(ctx, field.element, piece)
		if err != nil {
			return err
		}
		if piece.expr != "" && !field.takesText {
			return errors.New("a secret is typed only into a text field, and none has the focus; click one first")
		}
		if err := field.element.TypeText(ctx, text); err != nil {
			return err
		}
		p.step.Events.Acted("type "+field.element.String(), utf8.RuneCountInString(text))
	}
	return nil
}

type focused struct {
	element   *browser.Element
	takesText bool
}

func (p *pointer) focus(ctx context.Context) (field focused, err error) {
	if field.element, err = p.page.Input.Focused(ctx); err != nil {
		return field, err
	}
	if field.element == nil {
		return field, errors.New("nothing has the focus; click a field first")
	}
	err = field.element.Call(ctx, page.Core("takesText"), &field.takesText)
	return field, err
}
