package vision

import (
	"time"

	"github.com/rpa/rpa/pkg/result"
)

// Kind is what an Action does. Later releases may add kinds.
type Kind string

// The kinds of action, each with the fields that it uses.
const (
	Click     Kind = "click"      // At, Button, Count
	Move      Kind = "move"       // At
	MouseDown Kind = "mouse_down" // At
	MouseUp   Kind = "mouse_up"   // At
	Drag      Kind = "drag"       // At, To
	Scroll    Kind = "scroll"     // DX, DY, and At unless the whole page is meant
	Type      Kind = "type"       // Text, Clear, Enter, and At where a click comes first
	Press     Kind = "press"      // Keys, as one chord
	KeyDown   Kind = "key_down"   // Keys
	KeyUp     Kind = "key_up"     // Keys
	Wait      Kind = "wait"       // Delay, which is 0 where the model only wants a new picture
	Navigate  Kind = "navigate"   // Text, the address
	Search    Kind = "search"
	Back      Kind = "back"
	Forward   Kind = "forward"
	Select    Kind = "select"    // At, Values
	Upload    Kind = "upload"    // At, Values
	Dialog    Kind = "dialog"    // Accept, Text: the answer to the next dialog
	NotFound  Kind = "not_found" // Text, the reason
	Invalid   Kind = "invalid"   // Text, what is wrong with the call
)

// Action is one mouse or keyboard action, whichever provider and vocabulary it came from.
type Action struct {
	Kind Kind
	// Intent is the model's reason, where it gave one.
	Intent string
	// At and To, like DX and DY, are in the viewport's CSS pixels.
	At, To *result.Point
	DX, DY float64
	// Button is left, middle or right.
	Button string
	Count  int
	Text   string
	// Keys have Playwright's names.
	Keys   []string
	Values []string
	Delay  time.Duration

	Clear, Enter, Accept bool
	// Confirmed is an action that Gemini flagged and a person allowed.
	Confirmed bool
	// Replayable says that the choice rested on neither the date, an order nor the page's data.
	Replayable bool
	// Ref names an element of the view's outline, in place of At. Only a model that PointsByRef gives one.
	Ref string
}
