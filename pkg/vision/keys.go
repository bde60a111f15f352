package vision

import (
	"fmt"
	"regexp"
	"slices"
	"strings"
)

// keyNames maps the spellings that models use, X11's among them, to Playwright's.
// They are in lower case, without spaces, underscores and hyphens.
var keyNames = map[string]string{
	"control": "ControlOrMeta", "ctrl": "ControlOrMeta", "controlormeta": "ControlOrMeta",
	"command": "Meta", "cmd": "Meta", "meta": "Meta", "super": "Meta", "win": "Meta",
	"shift": "Shift", "alt": "Alt", "option": "Alt",
	"enter": "Enter", "return": "Enter", "kpenter": "Enter", "esc": "Escape", "escape": "Escape",
	"tab": "Tab", "space": "Space", "spacebar": "Space", "backspace": "Backspace",
	"delete": "Delete", "del": "Delete", "insert": "Insert", "home": "Home", "end": "End", "capslock": "CapsLock",
	"left": "ArrowLeft", "right": "ArrowRight", "up": "ArrowUp", "down": "ArrowDown",
	"arrowleft": "ArrowLeft", "arrowright": "ArrowRight", "arrowup": "ArrowUp", "arrowdown": "ArrowDown",
	"pageup": "PageUp", "prior": "PageUp", "pagedown": "PageDown", "next": "PageDown",
	"add": "NumpadAdd", "subtract": "NumpadSubtract", "multiply": "NumpadMultiply", "divide": "NumpadDivide",
	"semicolon": ";", "equals": "=", "equal": "=", "decimal": ".", "period": ".", "comma": ",",
	"plus": "+", "minus": "-", "slash": "/", "backslash": `\`,
}

var (
	functionKey = regexp.MustCompile(`^f([1-9]|1[0-2])$`)
	keySide     = regexp.MustCompile(`_[lr]$`)
	// chordPart lets "+" be a key as well as the joint, as in "Control++".
	chordPart = regexp.MustCompile(`(?s)(.[^+]*)\+?`)
	keyGaps   = strings.NewReplacer(" ", "", "_", "", "-", "")
)

// chord gives Playwright's names for keys that come as a list, joined by "+", or both.
func chord(spellings []string) ([]string, error) {
	var keys []string
	for _, spelling := range spellings {
		for _, part := range chordPart.FindAllStringSubmatch(spelling, -1) {
			key, ok := keyName(part[1])
			if !ok {
				return nil, fmt.Errorf("there is no key named %q", part[1])
			}
			keys = append(keys, key)
		}
	}
	if len(keys) == 0 {
		return nil, fmt.Errorf("there is no key named %q", "")
	}
	// The A of Control+A names a key, and not the capital letter.
	if last := len(keys) - 1; last > 0 && len(keys[last]) == 1 && !slices.Contains(keys, "Shift") {
		keys[last] = strings.ToLower(keys[last])
	}
	return keys, nil
}

func keyName(spelling string) (string, bool) {
	if spelling == " " {
		return "Space", true
	}
	spelling = strings.TrimSpace(spelling)
	if len(spelling) == 1 {
		return spelling, true
	}
	folded := keyGaps.Replace(keySide.ReplaceAllString(strings.ToLower(spelling), ""))
	if functionKey.MatchString(folded) {
		return strings.ToUpper(folded), true
	}
	name, ok := keyNames[folded]
	return name, ok
}
