package browser

import (
	"context"
	"fmt"
	"strings"
	"unicode/utf16"

	"github.com/rpa/rpa/internal/base/fault"
	"github.com/rpa/rpa/internal/base/secret"
	"github.com/rpa/rpa/internal/browser/fieldtext"
	"github.com/rpa/rpa/internal/browser/page"
)

// A message shows this many characters of a text.
const longestShown = 120

func (n *entry) lateCause() string {
	if n.state.Committed {
		return " when it lost the focus or got Enter"
	}
	return " after it was filled"
}

// failure says how the field differs from its text. When is empty within the step that entered it.
func (n *entry) failure(ctx context.Context, when string) error {
	e, state, text := n.element, n.state, n.wanted[0]
	var failure *fault.Error
	switch tooLong := state.MaxLength > 0 && len(utf16.Encode([]rune(text))) > state.MaxLength && len(state.Boxes) == 0; {
	case when != "" && state.Content == "":
		failure = fault.Failed("%s was emptied%s", e, when).WithHint("the page may refuse the text, or not have been ready; wait for it before entering text")
	case when != "":
		failure = fault.Failed("%s changed%s", e, when).WithHint("check the value against the field's limits and format")
	case text == "":
		failure = fault.Failed("%s still holds text", e).WithHint("the page puts it back")
	case state.Type == "number" && state.Content == "":
		failure = fault.Failed("%s was left empty: it takes numbers only", e).WithHint("write the number with a point, and without separators")
	case state.Type == "number":
		failure = fault.Failed("%s now holds another number than was given", e).WithHint("write the number with a point, without separators, and within the field's limits")
	case fieldtext.IsPicker(state.Type):
		failure = fault.Failed("%s holds another value than was given", e).WithHint("write it as in %s", pickerExamples[state.Type])
	case state.Content == "":
		failure = fault.Failed("%s was left empty", e).WithHint("the field refuses this text; check its format")
	case tooLong:
		failure = fault.Failed("%s takes %d characters at most, and cut the text short", e, state.MaxLength)
	case state.Content == n.start.Content:
		failure = fault.Failed("%s kept its old text", e).WithHint("the field refuses the new one; check its format")
	default:
		failure = fault.Failed("%s holds another text than was given", e).WithHint("check the text against the field's limits and format")
	}
	held := state.Content
	if len(state.Boxes) > 0 && len(held) < len(text) {
		held = strings.Join(state.Boxes, " ")
	}
	return n.withSecretErased(ctx, failure.With("asked", n.show(text)).With("holds", n.show(held)))
}

// show hides all of a secret entry, since the redactor would not know a cut or reordered secret.
func (n *entry) show(text string) string {
	if text != "" && (n.secret || n.state.Type == "password") {
		return secret.Mask
	}
	shown := []rune(n.element.Frame.session.settings.Redactor.Text(text))
	if len(shown) > longestShown {
		return fmt.Sprintf("%q and %d more characters", string(shown[:longestShown]), len(shown)-longestShown)
	}
	return fmt.Sprintf("%q", string(shown))
}

// withSecretErased keeps what became of a secret out of the failure's screenshot.
func (n *entry) withSecretErased(ctx context.Context, failure error) error {
	if n.secret && n.start.Type != "password" {
		_ = n.element.Frame.Call(ctx, page.Core("eraseEntry"), nil, n.start.Ref.ID) // The failure matters more.
	}
	return failure
}
