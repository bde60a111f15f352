// Package fingerprint describes an element so that it can be found again, and decides whether another element
// is that one. It would rather refuse than guess. It knows no browser: callers evaluate its scripts.
package fingerprint

import (
	"strings"

	"gopkg.in/yaml.v3"
)

// Fingerprint is what the lock file keeps of an element. What the page's author wrote on the element is
// readable. Everything else may be someone's data, and is stored as hashed words.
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
	// Values says where each value of a templated locator stood.
	Values []string `yaml:"values,omitempty,flow"`

	Aliases []string `yaml:"aliases,omitempty,flow"`
	Caption string   `yaml:"caption,omitempty"`
	Shape   string   `yaml:"shape,omitempty"`
	Refs    string   `yaml:"refs,omitempty"`
	Near    string   `yaml:"near,omitempty"`
	Heading string   `yaml:"heading,omitempty"`
	Area    string   `yaml:"area,omitempty"`
	Scope   string   `yaml:"scope,omitempty"`
	// Cells are the whole texts of its row or card, less those that all its twins had too.
	Cells string `yaml:"cells,omitempty"`

	LookAlikes []LookAlike `yaml:"look_alikes,omitempty"`
}

// LookAlike is a control that stood on the same page and could be taken for the element. All its words are
// hashed, and a field that equals the element's holds "same".
type LookAlike struct {
	Name    string `yaml:"name,omitempty"`
	Tag     string `yaml:"tag,omitempty"`
	Type    string `yaml:"type,omitempty"`
	Icon    string `yaml:"icon,omitempty"`
	ID      string `yaml:"id,omitempty"`
	Class   string `yaml:"class,omitempty"`
	At      [2]int `yaml:"at"`
	Caption string `yaml:"caption,omitempty"`
	Shape   string `yaml:"shape,omitempty"`
	Refs    string `yaml:"refs,omitempty"`
	Near    string `yaml:"near,omitempty"`
	Heading string `yaml:"heading,omitempty"`
	Area    string `yaml:"area,omitempty"`
	Scope   string `yaml:"scope,omitempty"`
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

// New takes the fingerprint of a sighted element.
func New(seen Sighting, run Run) Fingerprint {
	control := run.clean(seen.Control)
	own := traitsOf(control)
	f := Fingerprint{
		Role: control.Role, Name: control.Name, Tag: control.Tag, Type: control.Type,
		Icon: plainWords(control.Icon), ID: plainWords(control.IDs), Class: plainWords(control.Classes),
		At: own.at, Disabled: control.Disabled, Listed: control.Listed,
		Values: run.places(seen.Control),
		Cells:  ownCells(control, seen.Others, run).String(), Shape: own.shape.String(),
		Caption: own.caption.String(), Refs: own.refs.String(), Near: own.near.String(),
		Heading: own.heading.String(), Area: own.area.String(), Scope: own.scope.String(),
	}
	for _, alias := range own.aliases {
		f.Aliases = append(f.Aliases, alias.String())
	}
	for _, other := range seen.Others {
		if other.Family() == own.family {
			f.LookAlikes = append(f.LookAlikes, lookAlikeOf(traitsOf(run.clean(other)), own))
		}
	}
	return f
}

func lookAlikeOf(other, own traits) LookAlike {
	store := func(words, owns set) string {
		if words.equals(owns) {
			return same
		}
		return words.String()
	}
	return LookAlike{
		Name: store(other.name, own.name), Tag: other.tag, Type: other.inputType, At: other.at,
		Icon: store(other.icon, own.icon), ID: store(other.ids, own.ids), Class: store(other.classes, own.classes),
		Shape: store(other.shape, own.shape), Caption: store(other.caption, own.caption), Refs: store(other.refs, own.refs), Near: store(other.near, own.near),
		Heading: store(other.heading, own.heading), Area: store(other.area, own.area), Scope: store(other.scope, own.scope),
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
		family: own.family, name: read(l.Name, own.name), tag: l.Tag, inputType: l.Type, at: l.At,
		icon: read(l.Icon, own.icon), ids: read(l.ID, own.ids), classes: read(l.Class, own.classes),
		shape: read(l.Shape, own.shape), caption: read(l.Caption, own.caption), refs: read(l.Refs, own.refs), near: read(l.Near, own.near),
		heading: read(l.Heading, own.heading), area: read(l.Area, own.area), scope: read(l.Scope, own.scope),
	}
}

func (f Fingerprint) traits() traits {
	t := traits{
		family: familyOf(f.Role), name: setOf(bareName(f.Name)), tag: f.Tag, inputType: f.Type, at: f.At,
		icon: setOf(f.Icon), ids: setOf(f.ID), classes: setOf(f.Class),
		shape: parseSet(f.Shape), caption: parseSet(f.Caption), refs: parseSet(f.Refs), near: parseSet(f.Near),
		heading: parseSet(f.Heading), area: parseSet(f.Area), scope: parseSet(f.Scope),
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
