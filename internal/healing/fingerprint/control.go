package fingerprint

import (
	"encoding/json"
	"fmt"
	"strconv"
)

// Control is an element as the page shows it now. It holds the page's own words, so it is never stored.
type Control struct {
	ID       int      `json:"id"`   // What the page helper holds the element by. Only ListScript sets it.
	Role     string   `json:"role"` // An ARIA role, "file", or "element" where there is none.
	Tag      string   `json:"tag"`
	Type     string   `json:"type"`
	Name     string   `json:"name"`
	Aliases  []string `json:"aliases"` // Its other names, such as a placeholder or a tooltip.
	Caption  string   `json:"caption"` // The text beside a field that has no label.
	Icon     string   `json:"icon"`
	Shape    string   `json:"shape"` // The outline of a drawn icon.
	IDs      string   `json:"ids"`   // Its id, name and test id.
	Refs     string   `json:"refs"`  // The end of its href, and its data attributes.
	Classes  string   `json:"classes"`
	Near     []string `json:"near"`
	Scope    []string `json:"scope"` // The texts of the widest ancestor that holds none of its twins.
	Heading  string   `json:"heading"`
	Title    string   `json:"title"` // The closest heading above that one, of a higher level.
	Column   string   `json:"column"`
	Area     string   `json:"area"`   // Its ancestors' ids.
	Row      bool     `json:"row"`    // Near is the rest of its row in a table or list.
	Listed   bool     `json:"listed"` // It is in a list that is no menu.
	Twin     bool     `json:"twin"`   // Another control has the same name.
	Disabled bool     `json:"disabled"`
	X        int      `json:"x"` // Its centre, from the top left of its document.
	Y        int      `json:"y"`
}

// Sighting is one control with those of its frame that are most like it.
type Sighting struct {
	Control Control   `json:"control"`
	Others  []Control `json:"others"`
}

// ParseSighting reads the answer of DescribeScript or GlanceScript.
func ParseSighting(answer string) (Sighting, error) {
	var sighting Sighting
	if err := json.Unmarshal([]byte(answer), &sighting); err != nil {
		return Sighting{}, fmt.Errorf("read the element's description: %w", err)
	}
	return sighting, nil
}

// ParseControls reads the answer of ListScript.
func ParseControls(answer string) ([]Control, error) {
	var controls []Control
	if err := json.Unmarshal([]byte(answer), &controls); err != nil {
		return nil, fmt.Errorf("read the page's controls: %w", err)
	}
	return controls, nil
}

// Family groups the roles that are worked in the same way.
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

// Family says how the control is worked.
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
	case name != "":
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
