// Package fingerprint describes an element so that it can be found again, and decides whether another element
// is that one. When in doubt it refuses. It never calls a browser: its callers run its page scripts.
package fingerprint

import (
	"strings"

	"gopkg.in/yaml.v3"
)

// version is raised when fingerprints gain fields. The first ones had none, which reads as 0.
const version = 2

// Fingerprint is what the lock file keeps of an element. What the page's author wrote on the element is
// readable. Everything else may be someone's data, and is stored as hashed words. Control and Description explain the fields.
type Fingerprint struct {
	Role     string `yaml:"role"`
	Name     string `yaml:"name,omitempty"`
	Tag      string `yaml:"tag,omitempty"`
	Type     string `yaml:"type,omitempty"`
	Icon     string `yaml:"icon,omitempty"`
	ID       string `yaml:"id,omitempty"`
	Class    string `yaml:"class,omitempty"`
	At       [2]int `yaml:"at,flow"`
	Disabled bool   `yaml:"disabled,omitempty"`
	Listed   bool   `yaml:"listed,omitempty"`
	Part     bool   `yaml:"part,omitempty"`
	InDialog bool   `yaml:"in_dialog,omitempty"`
	Namesake bool   `yaml:"namesake,omitempty"`
	// Values says where each value of a templated locator stood.
	Values  []string `yaml:"values,omitempty,flow"`
	Version int      `yaml:"version,omitempty"`

	Aliases  []string `yaml:"aliases,omitempty,flow"`
	MainText string   `yaml:"main_text,omitempty"`
	Caption  string   `yaml:"caption,omitempty"`
	Shape    string   `yaml:"shape,omitempty"`
	Keys     string   `yaml:"keys,omitempty"`
	Refs     string   `yaml:"refs,omitempty"`
	// Holder is the first text of the control around a part.
	Holder     string `yaml:"holder,omitempty"`
	Near       string `yaml:"near,omitempty"`
	Neighbours string `yaml:"neighbours,omitempty"`
	Heading    string `yaml:"heading,omitempty"`
	Column     string `yaml:"column,omitempty"`
	Dialog     string `yaml:"dialog,omitempty"`
	Area       string `yaml:"area,omitempty"`
	Scope      string `yaml:"scope,omitempty"`
	// Cells are the whole texts of its row or card, without those that all its twins had too.
	Cells string `yaml:"cells,omitempty"`
	// Times are the Cells that hold a time or date, if the other cells are enough to identify the row.
	Times string `yaml:"times,omitempty"`

	LookAlikes []LookAlike `yaml:"look_alikes,omitempty"`
}

// LookAlike is a control that stood on the same page and could be mistaken for the element. All its words are
// hashed, and a field that equals the element's holds "same".
type LookAlike struct {
	Name     string `yaml:"name,omitempty"`
	Tag      string `yaml:"tag,omitempty"`
	Type     string `yaml:"type,omitempty"`
	Icon     string `yaml:"icon,omitempty"`
	ID       string `yaml:"id,omitempty"`
	Class    string `yaml:"class,omitempty"`
	At       [2]int `yaml:"at"`
	InDialog bool   `yaml:"in_dialog,omitempty"`
	Caption  string `yaml:"caption,omitempty"`
	Shape    string `yaml:"shape,omitempty"`
	Keys     string `yaml:"keys,omitempty"`
	Refs     string `yaml:"refs,omitempty"`
	Near     string `yaml:"near,omitempty"`
	Heading  string `yaml:"heading,omitempty"`
	Column   string `yaml:"column,omitempty"`
	Area     string `yaml:"area,omitempty"`
	Scope    string `yaml:"scope,omitempty"`
	// Cells and Times are the texts of its row, kept only if the element has Times. Here Cells leaves the times out.
	Cells string `yaml:"cells,omitempty"`
	Times string `yaml:"times,omitempty"`
}

// MarshalYAML puts a look-alike on one line, which a reviewer can pass over.
func (l LookAlike) MarshalYAML() (any, error) {
	type plain LookAlike
	var node yaml.Node
	err := node.Encode(plain(l))
	node.Style = yaml.FlowStyle
	return &node, err
}

const same = "same"

// New takes the fingerprint of a described element.
func New(described Description, run Run) Fingerprint {
	clean := run.cleaner()
	control := clean.control(described.Control)
	own := traitsOf(control)
	f := Fingerprint{
		Role: control.Role, Name: control.Name, Tag: control.Tag, Type: control.Type,
		Icon: plainWords(control.Icon), ID: plainWords(control.IDs), Class: plainWords(control.Classes),
		At: own.at, Disabled: control.Disabled, Listed: control.Listed, Part: control.Part, InDialog: control.InDialog,
		Namesake: described.Namesake, Values: run.places(described.Control), Version: version,
		MainText: own.mainText.String(), Caption: own.caption.String(), Shape: own.shape.String(),
		Keys: own.keys.String(), Refs: own.refs.String(), Holder: holderOf(control).String(),
		Near: own.near.String(), Neighbours: neighbourWords(clean.texts(described.Neighbours)).String(),
		Heading: own.heading.String(), Column: own.column.String(), Dialog: own.dialog.String(),
		Area: own.area.String(), Scope: own.scope.String(),
	}
	for _, alias := range own.aliases {
		f.Aliases = append(f.Aliases, alias.String())
	}
	var others []Control
	for _, other := range described.Others {
		if other.Family() == own.family {
			others = append(others, clean.control(other))
		}
	}
	if len(run.values()) == 0 {
		cells, times := identifyingCells(control, others)
		f.Cells, f.Times = cells.String(), times.String()
	}
	for _, other := range others {
		stored := lookAlikeOf(traitsOf(other), own)
		if f.Times != "" {
			steady, times := splitCells(itemTexts(other))
			stored.Cells, stored.Times = steady.String(), times.String()
		}
		f.LookAlikes = append(f.LookAlikes, stored)
	}
	return f
}

// Outdated reports whether an earlier release took the fingerprint, so that it is worth taking again.
func (f Fingerprint) Outdated() bool { return f.Version < version }

func lookAlikeOf(other, own traits) LookAlike {
	store := func(words, owns set) string {
		if words.equals(owns) {
			return same
		}
		return words.String()
	}
	return LookAlike{
		Name: store(other.name, own.name), Tag: other.tag, Type: other.inputType, At: other.at, InDialog: other.inDialog,
		Icon: store(other.icon, own.icon), ID: store(other.ids, own.ids), Class: store(other.classes, own.classes),
		Shape: store(other.shape, own.shape), Caption: store(other.caption, own.caption),
		Keys: store(other.keys, own.keys), Refs: store(other.refs, own.refs), Near: store(other.near, own.near),
		Heading: store(other.heading, own.heading), Column: store(other.column, own.column),
		Area: store(other.area, own.area), Scope: store(other.scope, own.scope),
	}
}

func (l LookAlike) traits(own traits) traits {
	read := func(stored string, owns set) set {
		if stored == same {
			return owns
		}
		return parseSet(stored)
	}
	return traits{
		family: own.family, name: read(l.Name, own.name), tag: l.Tag, inputType: l.Type, at: l.At, inDialog: l.InDialog,
		icon: read(l.Icon, own.icon), ids: read(l.ID, own.ids), classes: read(l.Class, own.classes),
		shape: read(l.Shape, own.shape), caption: read(l.Caption, own.caption),
		keys: read(l.Keys, own.keys), refs: read(l.Refs, own.refs), near: read(l.Near, own.near),
		heading: read(l.Heading, own.heading), column: read(l.Column, own.column),
		area: read(l.Area, own.area), scope: read(l.Scope, own.scope),
	}
}

func (f Fingerprint) traits() traits {
	t := traits{
		family: familyOf(f.Role), name: setOf(coreName(f.Name)), tag: f.Tag, inputType: f.Type, at: f.At, inDialog: f.InDialog,
		icon: setOf(f.Icon), ids: setOf(f.ID), classes: setOf(f.Class),
		mainText: parseSet(f.MainText), caption: parseSet(f.Caption), shape: parseSet(f.Shape),
		keys: parseSet(f.Keys), refs: parseSet(f.Refs), near: parseSet(f.Near),
		heading: parseSet(f.Heading), column: parseSet(f.Column), dialog: parseSet(f.Dialog),
		area: parseSet(f.Area), scope: parseSet(f.Scope),
	}
	for _, alias := range f.Aliases {
		t.aliases = append(t.aliases, parseSet(alias))
	}
	return t
}

// String is the fingerprint in words, such as `button "Sign up"`, for messages and for the model.
func (f Fingerprint) String() string {
	return inWords(f.Role, strings.TrimSpace(f.Name), f.Icon, f.ID)
}
