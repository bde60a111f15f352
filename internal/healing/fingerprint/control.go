package fingerprint

import (
	"cmp"
	"encoding/json"
	"errors"
	"fmt"
	"strconv"
	"strings"
)

// Control is an element as the page shows it now. It holds the page's own words, so no lock file stores it.
type Control struct {
	ID        int      `json:"id,omitempty"` // The page script's handle for the element. Only ListScript sets it.
	Role      string   `json:"role"`         // An ARIA role, "file", or "element" where there is none.
	Tag       string   `json:"tag,omitempty"`
	Type      string   `json:"type,omitempty"`
	Name      string   `json:"name,omitempty"`
	Aliases   []string `json:"aliases,omitempty"`   // Its other names, such as a placeholder or a tooltip.
	MainText  string   `json:"mainText,omitempty"`  // Name without a hint, count or shortcut that is styled as one.
	ShowsText bool     `json:"showsText,omitempty"` // Name is text inside the element, not a label or an attribute.
	Caption   string   `json:"caption,omitempty"`   // The text beside a field that has no label.
	Icon      string   `json:"icon,omitempty"`
	Shape     string   `json:"shape,omitempty"`   // The start of an SVG icon's first path, for fingerprints of version 1.
	Drawing   string   `json:"drawing,omitempty"` // A checksum of all its lines, which later ones hold as their shape.
	IDs       string   `json:"ids,omitempty"`     // Its id, name and test id.
	Keys      []string `json:"keys,omitempty"`    // The same, one by one.
	Refs      string   `json:"refs,omitempty"`    // The end of its href, and its data attributes.
	Address   string   `json:"address,omitempty"` // A link's whole href.
	Classes   string   `json:"classes,omitempty"`
	Part      bool     `json:"part,omitempty"`   // It is inside a control, as the × of a tab is.
	Holder    []string `json:"holder,omitempty"` // The other texts of that control.
	Near      []string `json:"near,omitempty"`
	Scope     []string `json:"scope,omitempty"` // The texts of the widest ancestor that holds none of its twins.
	Heading   string   `json:"heading,omitempty"`
	Title     string   `json:"title,omitempty"` // The next heading of a higher level.
	// AnyHeading is what version 1 took for Heading and Title, where that differs: it looked outside dialogs too.
	AnyHeading string `json:"anyHeading,omitempty"`
	InDialog   bool   `json:"inDialog,omitempty"`
	Dialog     string `json:"dialog,omitempty"` // The dialog's title.
	Column     string `json:"column,omitempty"`
	Area       string `json:"area,omitempty"`   // Its ancestors' ids.
	Row        bool   `json:"row,omitempty"`    // Near is the rest of its row in a table or list.
	Listed     bool   `json:"listed,omitempty"` // It is in a list that is not a menu.
	Twin       bool   `json:"twin,omitempty"`   // Another control has the same name.
	Disabled   bool   `json:"disabled,omitempty"`
	X          int    `json:"x,omitempty"` // Its centre, from the top left of its document.
	Y          int    `json:"y,omitempty"`
}

// Description is what a page says about one element.
type Description struct {
	Control Control `json:"control"`
	// Whole is the control around a part.
	Whole *Control `json:"whole,omitempty"`
	// Others are the controls of its frame that are most like it.
	Others []Control `json:"others,omitempty"`
	// Namesake says that a control of another family has the same name.
	Namesake bool `json:"namesake,omitempty"`
	// Neighbours are the names of the controls just before and after it.
	Neighbours []string `json:"neighbours,omitempty"`
}

// ParseDescription reads the answer of DescribeScript or DescribeAloneScript.
func ParseDescription(answer string) (Description, error) {
	var parsed struct {
		Description
		Error string
	}
	err := json.Unmarshal([]byte(answer), &parsed)
	if err != nil || parsed.Control.Role == "" {
		return Description{}, fmt.Errorf("the element could not be described: %w", cmp.Or(err, errors.New(parsed.Error)))
	}
	return parsed.Description, nil
}

// ParseControls reads the answer of ListScript.
func ParseControls(answer string) ([]Control, error) {
	var parsed struct {
		Controls []Control
		Error    string
	}
	err := json.Unmarshal([]byte(answer), &parsed)
	if err != nil || parsed.Error != "" {
		return nil, fmt.Errorf("the page's controls could not be listed: %w", cmp.Or(err, errors.New(parsed.Error)))
	}
	return parsed.Controls, nil
}

// Family groups the roles that are used in the same way.
type Family string

// The families. Press is everything that is only clicked.
const (
	Press    Family = "press"
	Text     Family = "text"
	Checkbox Family = "checkbox"
	Radio    Family = "radio"
	Select   Family = "select"
	File     Family = "file"
	Range    Family = "range"
)

// Family says how the control is used.
func (c Control) Family() Family { return familyOf(c.Role) }

func familyOf(role string) Family {
	switch role {
	case "textbox", "searchbox", "spinbutton":
		return Text
	case "checkbox", "switch", "menuitemcheckbox":
		return Checkbox
	case "radio", "menuitemradio":
		return Radio
	case "combobox":
		return Select
	case "file":
		return File
	case "slider":
		return Range
	}
	return Press
}

// leadsWhere reports whether two links do the same, so that it does not matter which is clicked.
func (c Control) leadsWhere(other Control) bool {
	return c.Address != "" && c.Address == other.Address && c.Refs == other.Refs
}

// String is the control in words, such as `button "Sign up"`.
func (c Control) String() string {
	if c.Name == "" && c.Caption != "" {
		return roleInWords(c.Role) + " beside " + strconv.Quote(shorten(c.Caption))
	}
	return inWords(c.Role, c.Name, plainWords(c.Icon), plainWords(c.IDs))
}

func inWords(role, name, icon, ids string) string {
	role = roleInWords(role)
	switch {
	case strings.Trim(name, "\u200b") != "": // An editor keeps an empty line open with a zero-width space.
		return role + " " + strconv.Quote(shorten(name))
	case icon != "":
		return role + " with the icon " + strconv.Quote(icon)
	case ids != "":
		return role + " with the id " + strconv.Quote(ids)
	}
	return role + " with no name"
}

func roleInWords(role string) string {
	if role == "file" {
		return "file field"
	}
	return role
}

const maxNameLength = 80

func shorten(text string) string {
	if runes := []rune(text); len(runes) > maxNameLength {
		return string(runes[:maxNameLength]) + "…"
	}
	return text
}
