package spec

import (
	"fmt"
	"regexp"
	"slices"
	"strings"

	"github.com/rpa/rpa/internal/base/suggest"
)

// keyNames are those of Playwright's keyboard, but for the numbered families in keyFamilies.
var keyNames = strings.Fields(`Enter Tab Escape Space Backspace Delete Insert Home End PageUp PageDown
	ArrowLeft ArrowUp ArrowRight ArrowDown Control Shift Alt Meta ControlOrMeta AltGraph ContextMenu
	ControlLeft ControlRight ShiftLeft ShiftRight AltLeft AltRight MetaLeft MetaRight CapsLock NumLock ScrollLock
	PrintScreen Pause Backquote Minus Equal Backslash BracketLeft BracketRight Semicolon Quote Comma Period Slash
	NumpadDivide NumpadMultiply NumpadSubtract NumpadAdd NumpadDecimal NumpadEnter
	AudioVolumeMute AudioVolumeDown AudioVolumeUp MediaTrackNext MediaTrackPrevious MediaPlayPause`)

var (
	keyFamilies = regexp.MustCompile(`^([ -~\n\r]|F([1-9]|1[0-2])|Key[A-Z]|Digit\d|Numpad\d)$`)
	// keyInChord takes a + that follows another, or stands alone, for the key of that name.
	keyInChord      = regexp.MustCompile(`(?s)(.[^+]*)\+?`)
	keyboardAliases = map[string]string{
		"ctrl": "Control", "cmd": "Meta", "command": "Meta", "win": "Meta", "option": "Alt", "esc": "Escape", "return": "Enter", "del": "Delete",
		"up": "ArrowUp", "down": "ArrowDown", "left": "ArrowLeft", "right": "ArrowRight", "spacebar": "Space", "pgup": "PageUp", "pgdn": "PageDown",
	}
)

func checkKey(chord string) (message, hint string) {
	var corrected []string
	for _, match := range keyInChord.FindAllStringSubmatch(shorten(chord), -1) {
		key := match[1]
		if !keyFamilies.MatchString(key) && !slices.Contains(keyNames, key) {
			if message == "" {
				message = fmt.Sprintf("the keyboard has no key %q", key)
			}
			if key = meantKey(strings.TrimSpace(key)); key == "" {
				return message, "keys have names such as Enter, Tab, ArrowDown and Control+A; to enter text, use type or fill"
			}
		}
		corrected = append(corrected, key)
	}
	return message, "did you mean " + strings.Join(corrected, "+") + "?"
}

func meantKey(key string) string {
	if meant := keyboardAliases[strings.ToLower(key)]; meant != "" {
		return meant
	}
	if upper := strings.ToUpper(key); keyFamilies.MatchString(upper) {
		return upper
	}
	return suggest.Closest(key, keyNames)
}
