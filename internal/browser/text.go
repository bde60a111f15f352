package browser

import (
	"context"
	"strconv"
	"strings"
	"unicode"
	"unicode/utf16"

	"github.com/rpa/rpa/internal/base/fault"
)

var lineEnds = strings.NewReplacer("\r\n", "\n", "\r", "\n")

// fitLines treats line breaks as a paste would. Sent to a field of one line, a break could submit its form.
func fitLines(text string, oneLine bool) string {
	if text = lineEnds.Replace(text); oneLine {
		return strings.ReplaceAll(strings.TrimRight(text, "\n"), "\n", " ")
	}
	return text
}

// typeLines enters line breaks as text, since Enter sends many a message.
func (in *Input) typeLines(ctx context.Context, tab *tab, text string) error {
	for line := range strings.Lines(text) {
		keys, broken := strings.CutSuffix(line, "\n")
		err := in.typeKeys(ctx, tab, keys)
		if err == nil && broken {
			err = in.session.do(ctx, func() error { return tab.page.Keyboard().InsertText("\n") })
		}
		if err != nil {
			return err
		}
	}
	return nil
}

// confirmFill lets a field format its text, as phone and card fields do, but not lose it.
func (e *Element) confirmFill(text string, ended outcome) error {
	content, unchanged := ended.Value, ended.Value == ended.Before
	switch {
	case text == "" && content != "" && (ended.Verdict != "landed" || unchanged && strings.Trim(significant(content), "0") != ""):
		return fault.Failed("%s still holds text", e).WithHint("the page may put it back, or want single keys; try press with Backspace")
	case text == "":
		return nil
	case content == "" && ended.Type == "number":
		return fault.Failed("%s was left empty: it takes numbers only", e).WithHint("write the number with a point, and without separators")
	case content == "" && strings.TrimSpace(text) != "":
		return fault.Failed("%s was left empty", e).WithHint("the page may want single keys; try type instead of fill")
	case ended.Verdict != "landed":
		return fault.Failed("the text did not go into %s", e).WithHint("the page moved the focus; wait for it to be ready first")
	case ended.Type == "number" && !sameNumber(text, content):
		return fault.Failed("%s now holds another number than was given", e).
			WithHint("write the number with a point, without separators, and within the field's limits")
	case ended.cutShort(text):
		return e.tooLong(ended)
	case unchanged && !holdsInOrder(significant(content), significant(text)):
		return fault.Failed("%s kept its old text", e).WithHint("the page refused the new one, or wants single keys; try type instead of fill")
	}
	return nil
}

func (o outcome) cutShort(wanted string) bool {
	return o.MaxLength > 0 && len(utf16.Encode([]rune(wanted))) > o.MaxLength && strings.HasPrefix(wanted, o.Value)
}

func (e *Element) tooLong(ended outcome) error {
	return fault.Failed("%s takes %d characters at most, and cut the text short", e, ended.MaxLength)
}

// sameNumber notices the browser dropping what it cannot read: it takes 1,5 for 15.
func sameNumber(text, content string) bool {
	given, err := strconv.ParseFloat(strings.TrimSpace(text), 64)
	if err != nil {
		// Under some locales the comma is read rightly.
		given, err = strconv.ParseFloat(strings.Replace(strings.TrimSpace(text), ",", ".", 1), 64)
	}
	held, _ := strconv.ParseFloat(content, 64)
	return err == nil && given == held
}

// significant is what no formatting takes away: letters and digits, in lower case.
func significant(text string) string {
	return strings.Map(func(r rune) rune {
		if unicode.IsLetter(r) || unicode.IsDigit(r) {
			return unicode.ToLower(r)
		}
		return -1
	}, text)
}

func holdsInOrder(content, text string) bool {
	for _, r := range text {
		var found bool
		if _, content, found = strings.Cut(content, string(r)); !found {
			return false
		}
	}
	return true
}
