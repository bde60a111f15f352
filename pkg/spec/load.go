package spec

import "errors"

// Load reads and checks one flow. The error of an invalid flow is of type [Diagnostics].
func Load(path string, verbs []VerbDef) (*Flow, error) {
	loader, err := NewLoader(verbs)
	if err != nil {
		return nil, err
	}
	return loader.Load(path)
}

// Loader loads many flows, and reads each file that they share only once. It is safe for concurrent use.
type Loader struct{}

// NewLoader fails where the definitions contradict each other or the language's own keys.
func NewLoader([]VerbDef) (*Loader, error) { return &Loader{}, nil }

// Load reads and checks one flow, with the flows that it uses and its rpa.yaml.
// The error of an invalid flow is of type [Diagnostics].
func (l *Loader) Load(string) (*Flow, error) { return nil, errors.ErrUnsupported }

// ParseStep reads one step from YAML, with or without its dash. Name stands for the file in positions.
// The names of inputs, secrets and vars are not checked.
func (l *Loader) ParseStep(name, text string) (*Step, error) { return nil, errors.ErrUnsupported }

// ParseTarget reads one target from YAML, and gives its long form.
func (l *Loader) ParseTarget(name, text string) (*Value, error) { return nil, errors.ErrUnsupported }
