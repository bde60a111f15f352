package importer

import (
	"cmp"
	"slices"
	"strings"

	"github.com/rpa/rpa/internal/base/lazy"
	"github.com/rpa/rpa/internal/lang/target"
	"github.com/rpa/rpa/internal/tools/flowfile"
)

var (
	keyCode = lazy.Regexp(`\$\{KEY_(\w+)\}`)
	// modifierChord is a modifier with the characters that are pressed while it is held.
	modifierChord = lazy.Regexp(`(\$\{KEY_(?:CONTROL|CTRL|ALT|META|COMMAND)\})[^$]*`)
)

// keyName turns Selenium's name for a key into Playwright's. Most differ only in spelling, as PAGE_UP and PageUp do.
func keyName(code string) string {
	spelled := ""
	for word := range strings.SplitSeq(code, "_") {
		spelled += word[:min(1, len(word))] + strings.ToLower(word[min(1, len(word)):])
	}
	return cmp.Or(map[string]string{
		"BackSpace": "Backspace", "Bksp": "Backspace", "Return": "Enter", "Esc": "Escape", "Del": "Delete", "Ctrl": "Control", "Command": "Meta",
		"Left": "ArrowLeft", "Up": "ArrowUp", "Right": "ArrowRight", "Down": "ArrowDown", "Pgup": "PageUp", "Pgdn": "PageDown", "Equals": "Equal",
		"Multiply": "NumpadMultiply", "Add": "NumpadAdd", "Subtract": "NumpadSubtract", "Decimal": "NumpadDecimal", "Divide": "NumpadDivide",
	}[spelled], spelled)
}

// sendKeys follows WebDriver: a modifier stays down until it comes again or KEY_NULL does, and keys go where the focus is.
func (d *sideDraft) sendKeys(command sideCommand, t target.Target) error {
	if isFile, err := d.uploadOf(command, t); isFile {
		return err
	}
	var held []string
	var steps []flowfile.Step
	press := func(key string) {
		steps = append(steps, flowfile.Action("press", t, "key: "+flowfile.Text(strings.Join(append(slices.Clip(held), key), "+"))))
		if key == "Tab" {
			t = target.Target{Selector: ":focus", Frame: t.Frame}
		}
	}
	written := unescape(command.Value)
	codes := keyCode().FindAllStringSubmatch(written, -1)
	for i, text := range keyCode().Split(written, -1) {
		switch {
		case text == "":
		case len(held) == 0:
			steps = append(steps, flowfile.Action("type", t, "value: "+flowfile.Scalar(d.filled(text))))
		case d.filled(text) != text:
			return errNoStep
		default:
			for _, character := range text {
				if slices.Equal(held, []string{"Shift"}) {
					press(strings.ToUpper(string(character)))
				} else {
					press(string(character))
				}
			}
		}
		if i == len(codes) {
			break
		}
		switch key := keyName(codes[i][1]); {
		case key == "Null":
			held = nil
		case slices.Contains(held, key):
			held = slices.DeleteFunc(held, func(other string) bool { return other == key })
		case slices.Contains([]string{"Alt", "Control", "Meta", "Shift"}, key):
			held = append(held, key)
		default:
			press(key)
		}
	}
	if len(steps) == 0 {
		return d.add(flowfile.Action("focus", t))
	}
	for _, step := range steps {
		if err := d.add(step); err != nil {
			return err
		}
	}
	return nil
}
