// Package lockfile keeps what runs learn about a flow in the file beside it: fingerprints, heals and goals' saved steps.
// docs/lock-file.md describes the format, which every later release must read.
package lockfile

import (
	"cmp"
	"errors"
	"reflect"
	"slices"
	"strings"

	"gopkg.in/yaml.v3"

	"github.com/rpa/rpa/internal/base/origin"
	"github.com/rpa/rpa/internal/healing/fingerprint"
	"github.com/rpa/rpa/internal/lang/target"
	"github.com/rpa/rpa/pkg/result"
)

// Version is the newest format that this release reads. Unknown keys are refused, so a new key needs a new version.
const Version = 2

// Suffix makes a lock's path from its flow's.
const Suffix = ".lock"

type document struct {
	Version int      `yaml:"version"`
	Steps   []*Entry `yaml:"steps"`
}

// Entry is what is known about one step.
type Entry struct {
	// Step says which step this is to a reviewer. Nothing reads it.
	Step string `yaml:"step"`
	// In is the file of a step that was reached through use, from the flow's folder.
	In   string `yaml:"in,omitempty"`
	Key  string `yaml:"key"`
	Hash string `yaml:"hash"`
	// Targets are by the verb's field: target, or from and to.
	Targets map[string]*Element `yaml:"targets,omitempty"`
	Goals   map[Origin]*Goal    `yaml:"goals,omitempty"`
}

// Element is what is known about one target of a step.
type Element struct {
	Heals map[Origin]*Heal `yaml:"heals,omitempty"`
	// Rejected are heals that a person turned down. They hold for every origin.
	Rejected []Locator `yaml:"rejected,omitempty"`
	// Fingerprint is of the element that the author's own locator found.
	Fingerprint *fingerprint.Fingerprint `yaml:"fingerprint,omitempty"`
}

// Heal is a locator that replaces the author's. It is never changed once made.
type Heal struct {
	// To holds ${{ }} where the author's locator did.
	To     Locator     `yaml:"to"`
	By     result.Rung `yaml:"by"`
	Reason string      `yaml:"reason,omitempty"`
	// Fingerprint is of the healed element.
	Fingerprint fingerprint.Fingerprint `yaml:"fingerprint"`
}

// Goal is a goal's saved steps. It is never changed once made, and has Until or ConfirmingText.
type Goal struct {
	Steps []GoalStep `yaml:"steps"`
	// Until is the step's until when the steps were saved.
	Until string `yaml:"until,omitempty"`
	// ConfirmingText is text that the page showed after the goal and not before. It may hold ${{ }}.
	ConfirmingText string `yaml:"confirming_text,omitempty"`
}

// GoalStep is one ordinary step as YAML, without its dash.
type GoalStep string

// MarshalYAML writes the step as a flow would, and not as a string.
func (s GoalStep) MarshalYAML() (any, error) {
	var parsed yaml.Node
	if err := yaml.Unmarshal([]byte(s), &parsed); err != nil {
		return nil, err
	}
	if len(parsed.Content) == 0 {
		return nil, errors.New("a saved step is empty")
	}
	return parsed.Content[0], nil
}

// UnmarshalYAML keeps the step's spelling.
func (s *GoalStep) UnmarshalYAML(node *yaml.Node) error {
	text, err := yaml.Marshal(node)
	*s = GoalStep(strings.TrimSuffix(string(text), "\n"))
	return err
}

// Locator is a target that the lock writes on one line.
type Locator struct {
	target.Target `yaml:",inline"`
}

// MarshalYAML writes the locator in braces.
func (l Locator) MarshalYAML() (any, error) {
	var node yaml.Node
	err := node.Encode(l.Target)
	node.Style = yaml.FlowStyle
	return &node, err
}

// Origin is the site on which something was learned: BaseURL, or a scheme, host and port.
type Origin string

// BaseURL stands for the flow's base_url, so that what was learned there follows it to another host or port.
const BaseURL Origin = "base_url"

// OriginOf names the site of a page. The base URL may be empty.
func OriginOf(pageURL, baseURL string) Origin {
	origin := originOf(pageURL)
	if baseURL != "" && origin == originOf(baseURL) {
		return BaseURL
	}
	return origin
}

// originOf is only the scheme for a page that no server gave.
func originOf(address string) Origin {
	scheme, _, _ := strings.Cut(address, ":")
	return Origin(cmp.Or(origin.Of(address), scheme+":"))
}

// Rejects reports whether a person turned this locator down.
func (e *Element) Rejects(to Locator) bool {
	return slices.ContainsFunc(e.Rejected, func(rejected Locator) bool { return reflect.DeepEqual(rejected, to) })
}

func (e *Element) empty() bool {
	return e == nil || e.Fingerprint == nil && len(e.Heals) == 0 && len(e.Rejected) == 0
}

func (e *Entry) element(field string) *Element {
	if e.Targets[field] == nil {
		put(&e.Targets, field, &Element{})
	}
	return e.Targets[field]
}

func put[K comparable, V any](into *map[K]V, key K, value V) {
	if *into == nil {
		*into = map[K]V{}
	}
	(*into)[key] = value
}
